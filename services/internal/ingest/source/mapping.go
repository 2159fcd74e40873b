package source

import (
	"cmp"
	"errors"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/ingest/omit"
	"github.com/hookferry/hookferry/services/internal/ingest/registry"
)

// mapping turns a source's records into events.
type mapping struct {
	format   format
	keys     keyFormat
	identity replicaIdentity
	// registry is nil if the config file names none.
	registry *registry.Client

	// An expression that the config does not give is nil.
	filter, eventType, id, time, payloadVersion *expression
	orderingKey                                 *expression
	tenant                                      tenantExpressions
	searchKeys                                  keyExpressions
	data                                        *dataExpression
	omit                                        []omit.Path
	forwardHeaders                              forwardedHeaders
	// texts has every expression as it was written.
	texts []string
}

// Skipped is the error for a record that is ignored on purpose. It does not become a dead letter.
type Skipped string

// Why a record is skipped.
const (
	Filtered  Skipped = "filtered"
	Tombstone Skipped = "tombstone"
)

func (s Skipped) Error() string { return "the record is skipped: " + string(s) }

// UsesRegistry reports whether the source's records may need a schema from the registry.
func (s *mapping) UsesRegistry() bool {
	return s.format.name == registryFormat || s.keys == registryKeys
}

// HasBinaryValues reports whether the format is other than text.
func (s *mapping) HasBinaryValues() bool { return s.format.name == registryFormat }

func (s *mapping) omits() bool { return len(s.omit) > 0 }

func (s *mapping) read(record *kgo.Record, maxBytes int) (*hookferryv1.Event, error) {
	// A CloudEvent in binary mode may have no data.
	if record.Value == nil && (s.format.toEvent == nil || !messageOf(record).IsBinary()) {
		return nil, Tombstone
	}
	in := &input{record: record, mapping: s}
	e, _, err := s.mapInput(in, maxBytes)
	if in.missing != nil {
		return nil, in.missing
	}
	if invalid, ok := errors.AsType[*event.FieldError](err); ok {
		if advice := s.adviceFor(invalid, in); advice != "" {
			err = &event.FieldError{Field: invalid.Field, Cause: invalid.Cause + ". " + advice}
		}
	}
	return e, err
}

// mapInput also returns what omit has removed.
func (s *mapping) mapInput(in *input, maxBytes int) (e *hookferryv1.Event, removed []omit.Removal, err error) {
	if wanted, err := s.filter.matches(in); err != nil || !wanted {
		return nil, nil, cmp.Or(err, error(Filtered))
	}
	e = &hookferryv1.Event{}
	if s.format.toEvent != nil {
		if e, err = s.format.toEvent(in.record, s.roomBeforeOmit(maxBytes)); err != nil {
			return nil, nil, err
		}
	}
	if removed, err = s.setData(e, in, maxBytes); err != nil {
		return nil, nil, err
	}
	err = cmp.Or(
		s.tenant.set(e, in), s.eventType.setName(&e.Type, in), s.id.setName(&e.Id, in), s.time.setTime(&e.OccurredAt, in),
		s.payloadVersion.setName(&e.PayloadVersion, in), s.searchKeys.set(&e.SearchKeys, in), s.forwardHeaders.set(&e.ForwardedHeaders, in),
		s.orderingKey.setName(&e.OrderingKey, in),
	)
	if err != nil {
		return nil, nil, err
	}
	// A source's producer cannot be asked to change its types, ids and keys, so invalid ones are rewritten.
	// An invalid tenant is rejected instead, because rewriting it would name a different tenant.
	e.Id, e.OrderingKey = eventrule.FitID(e.GetId()), eventrule.FitOrderingKey(e.GetOrderingKey())
	e.Type, err = event.FitType(e.GetType())
	if err := cmp.Or(err, eventrule.CheckNames(e), event.CheckSize(len(e.GetData()), maxBytes)); err != nil {
		return nil, nil, err
	}
	return e, removed, nil
}

// namesOf maps each of a record's names by itself, so that one fault does not hide the others.
func (s *mapping) namesOf(record *kgo.Record) (names Names) {
	in := &input{record: record, mapping: s}
	names.Tenant = s.tenant.validOnes(in)
	id, _, _ := s.id.name(in)
	names.ID = eventrule.FitID(id)
	eventType, _, _ := s.eventType.name(in)
	names.Type, _ = event.FitType(eventType)
	return names
}
