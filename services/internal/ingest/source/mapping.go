package source

import (
	"cmp"
	"errors"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
)

// mapping turns a source's records into events.
type mapping struct {
	format format
	// An expression that the config does not give is nil.
	filter, tenant, eventType, id, time *expression
	searchKeys                          keyExpressions
	data                                path
}

// Skipped is the error for a record that is ignored on purpose. It does not become a dead letter.
type Skipped string

// Why a record is skipped.
const (
	Filtered  Skipped = "filtered"
	Tombstone Skipped = "tombstone"
)

func (s Skipped) Error() string { return "the record is skipped: " + string(s) }

func (s *mapping) read(record *kgo.Record, maxBytes int) (*hookferryv1.Event, error) {
	// A CloudEvent in binary mode may have no data.
	if record.Value == nil && (!s.format.hasEnvelope || !messageOf(record).IsBinary()) {
		return nil, Tombstone
	}
	in := &input{record: record, format: &s.format}
	e, err := s.mapInput(in, maxBytes)
	// Unwrapping the value instead would change the data of a source that passes it on whole.
	if invalid, ok := errors.AsType[*event.FieldError](err); ok && in.root != nil && event.IsEncodedTwice(in.root.Raw()) {
		err = &event.FieldError{Field: invalid.Field, Cause: invalid.Cause +
			". The value is JSON inside a string, which a mapping cannot look into; have the producer encode it only once"}
	}
	return e, err
}

func (s *mapping) mapInput(in *input, maxBytes int) (*hookferryv1.Event, error) {
	if wanted, err := s.filter.matches(in); err != nil || !wanted {
		return nil, cmp.Or(err, error(Filtered))
	}
	e, err := s.format.decode(s, in, maxBytes)
	if err != nil {
		return nil, err
	}
	err = cmp.Or(
		s.setTenant(&e.Tenant, in), s.eventType.setName(&e.Type, in), s.id.setName(&e.Id, in),
		s.time.setTime(&e.OccurredAt, in), s.searchKeys.set(&e.SearchKeys, in),
	)
	if err != nil {
		return nil, err
	}
	// A source's producer cannot be asked to change its types and ids, so invalid ones are rewritten.
	// An invalid tenant is rejected instead, because rewriting it would name a different tenant.
	e.Id = eventrule.FitID(e.GetId())
	e.Type, err = event.FitType(e.GetType())
	if err := cmp.Or(err, eventrule.CheckNames(e), event.CheckSize(len(e.GetData()), maxBytes)); err != nil {
		return nil, err
	}
	return e, nil
}

// setTenant removes padding, such as a CHAR column's.
func (s *mapping) setTenant(tenant *string, in *input) (err error) {
	if err = s.tenant.setName(tenant, in); err == nil {
		*tenant, err = event.PlainText("tenant", *tenant)
	}
	return err
}

// namesOf maps each of a record's names by itself, so that one fault does not hide the others.
func (s *mapping) namesOf(record *kgo.Record) (names Names) {
	in := &input{record: record, format: &s.format}
	if errors.Join(s.setTenant(&names.Tenant, in), eventrule.CheckTenant(names.Tenant)) != nil {
		names.Tenant = ""
	}
	id, _, _ := s.id.name(in)
	names.ID = eventrule.FitID(id)
	eventType, _, _ := s.eventType.name(in)
	names.Type, _ = event.FitType(eventType)
	return names
}
