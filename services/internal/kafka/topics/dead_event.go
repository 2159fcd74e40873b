package topics

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// These name the event of a source's dead letter, as tenantHeader does.
const (
	eventIDHeader   = "hookferry-dead-event-id"
	eventTypeHeader = "hookferry-dead-event-type"
)

// DeadEvent is the event that a dead letter holds, with the names that the log would give it. One that cannot be read is empty.
type DeadEvent struct {
	Tenants  []string
	ID, Type string
	// Ref is the event's ref if it had one. If not, it is a ref from the time at which the record first arrived.
	Ref string
}

// WithEvent adds an event's id and type, where known, to a dead letter's headers, so that removal and retention find it.
func WithEvent(headers []kgo.RecordHeader, id, eventType string) []kgo.RecordHeader {
	headers = slices.DeleteFunc(slices.Clone(headers), func(h kgo.RecordHeader) bool { return h.Key == eventIDHeader || h.Key == eventTypeHeader })
	if id != "" {
		headers = append(headers, kgo.RecordHeader{Key: eventIDHeader, Value: []byte(id)})
	}
	if eventType != "" {
		headers = append(headers, kgo.RecordHeader{Key: eventTypeHeader, Value: []byte(eventType)})
	}
	return headers
}

// ID is the same each time that the same record fails for the same source.
func (d DeadLetter) ID() string {
	parts := []string{d.Topic, strconv.Itoa(int(d.Partition))}
	if label := SourceLabel(d.Headers); label != "" {
		parts = append(parts, label)
	}
	return ids.Ref.Derive(d.Timestamp, d.Offset, parts...)
}

// Event reads as much as it can of a record that is faulty in some way.
func (d DeadLetter) Event() DeadEvent {
	if ref, e := d.internalEvent(); e != nil {
		return DeadEvent{Tenants: []string{e.GetTenant()}, ID: eventrule.FitID(e.GetId()), Type: eventrule.FitType(e.GetType()), Ref: ref}
	}
	held := DeadEvent{Tenants: d.Tenants(), Ref: d.ID()}
	if first, known := FirstArrival(d.Headers); known {
		held.Ref = min(held.Ref, ids.Ref.Floor(first))
	}
	id, eventType := d.writtenNames()
	held.ID = eventrule.FitID(cmp.Or(Header(d.Headers, eventIDHeader), id))
	held.Type = eventrule.FitType(cmp.Or(Header(d.Headers, eventTypeHeader), eventType))
	return held
}

// internalEvent returns the event of a log entry or a delivery, or else nil. Unmarshal keeps what it read before an error.
func (d DeadLetter) internalEvent() (ref string, e *hookferryv1.Event) {
	type holder interface {
		proto.Message
		GetEventRef() string
		GetEvent() *hookferryv1.Event
	}
	for _, record := range []holder{&hookferryv1.LogEntry{}, &hookferryv1.Delivery{}} {
		_ = proto.Unmarshal(d.Value, record)
		if ids.Ref.Valid(record.GetEventRef()) && eventrule.CheckTenant(record.GetEvent().GetTenant()) == nil {
			return record.GetEventRef(), record.GetEvent()
		}
	}
	return "", nil
}

// writtenNames looks for the id and the type where Tenants looks for the tenant.
func (d DeadLetter) writtenNames() (id, eventType string) {
	binaryMode := func(prefix string) (id, eventType string) {
		attribute := func(name string) string {
			text, _ := event.PlainText("", Header(d.Headers, prefix+name))
			return text
		}
		return eventrule.ScopeID(attribute("id"), attribute("source")), attribute("type")
	}
	if Header(d.Headers, "ce_specversion") != "" {
		return binaryMode("ce_")
	}
	value, _ := event.Unframe(d.Value)
	if meant := event.Normalize(value); meant != nil {
		value = meant
	}
	if tenantInJSON(value) == "" && Header(d.Headers, "ce-specversion") != "" {
		return binaryMode("ce-")
	}
	if id, eventType = memberInJSON(value, "id"), memberInJSON(value, "type"); id != "" || eventType != "" {
		if memberInJSON(value, "specversion") != "" {
			id = eventrule.ScopeID(id, memberInJSON(value, "source"))
		}
		return id, eventType
	}
	var e hookferryv1.Event
	if _ = proto.Unmarshal(d.Value, &e); eventrule.CheckTenant(e.GetTenant()) != nil && !eventrule.IsShared(&e) {
		return "", ""
	}
	return e.GetId(), e.GetType()
}

// quotation matches from where a reason first quotes the record: a text in quotes, or a number that a schema refuses.
var quotation = regexp.MustCompile("(?s)(^|[^\\pL\\pN])(['\"`]|got [-\\d]).*")

// WithoutQuotations returns no more of a dead letter's reason than comes before a quotation.
func WithoutQuotations(reason string) string { return quotation.ReplaceAllString(reason, "$1…") }

// WithoutPayload returns d without its record, and without what its reason quotes.
func (d DeadLetter) WithoutPayload() DeadLetter {
	d.Key, d.Value, d.Headers, d.Truncated = nil, nil, nil, false
	d.Reason = WithoutQuotations(d.Reason)
	return d
}
