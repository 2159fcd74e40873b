package topics

import (
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/event"
)

// EventRecord has no key, so that a busy tenant does not make a busy partition.
func (p Prefix) EventRecord(e *hookferryv1.Event) *kgo.Record {
	return &kgo.Record{
		Topic:   p.Events(),
		Value:   encode(e),
		Headers: []kgo.RecordHeader{{Key: event.ContentTypeHeader, Value: []byte(event.ProtobufContentType)}},
	}
}

// DeliveryRecord is keyed by endpoint, which gives each endpoint one sender.
func (p Prefix) DeliveryRecord(d *hookferryv1.Delivery) *kgo.Record {
	return &kgo.Record{Topic: p.Deliveries(), Key: []byte(d.GetEndpointId()), Value: encode(withoutSearchKeys(d))}
}

// withoutSearchKeys leaves out what only the log needs. It does not change d, whose event is shared.
func withoutSearchKeys(d *hookferryv1.Delivery) *hookferryv1.Delivery {
	if len(d.GetEvent().GetSearchKeys()) == 0 {
		return d
	}
	d = shallowCopy(d, &hookferryv1.Delivery{})
	d.Event = shallowCopy(d.GetEvent(), &hookferryv1.Event{})
	d.Event.SearchKeys = nil
	return d
}

// shallowCopy shares the payload, which proto.Clone would copy.
func shallowCopy[M proto.Message](from, to M) M {
	from.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		to.ProtoReflect().Set(field, value)
		return true
	})
	return to
}

// RetryRecord puts d on the delay topic of its attempt.
func (p Prefix) RetryRecord(d *hookferryv1.Delivery, delay time.Duration) *kgo.Record {
	record := p.DeliveryRecord(d)
	record.Topic = p.Retry(delivery.ScheduledAttempt(d), delay)
	return record
}

// LogRecord is keyed by event, so that one projector writes all of an event's rows.
func (p Prefix) LogRecord(entry *hookferryv1.LogEntry) *kgo.Record {
	return &kgo.Record{Topic: p.Log(), Key: []byte(entry.GetEventRef()), Value: encode(entry)}
}

func encode(message proto.Message) []byte {
	value, err := proto.Marshal(message)
	if err != nil {
		// Only invalid UTF-8 fails, and all text is checked where it comes in.
		panic(fmt.Sprintf("encode %T: %v", message, err))
	}
	return value
}

// RecordBytes is an upper bound on what a record takes up in a batch.
func RecordBytes(record *kgo.Record) int {
	const recordFraming, headerFraming = 32, 10
	size := recordFraming + len(record.Key) + len(record.Value)
	for _, header := range record.Headers {
		size += headerFraming + len(header.Key) + len(header.Value)
	}
	return size
}
