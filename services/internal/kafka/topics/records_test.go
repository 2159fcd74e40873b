package topics_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func newDelivery() *hookferryv1.Delivery {
	return &hookferryv1.Delivery{
		Id: ids.Delivery.New(noon), EndpointId: ids.Endpoint.New(noon), EventRef: ids.Ref.New(noon), Attempt: 2,
		Event: &hookferryv1.Event{Tenant: "acme", Type: "order.paid", Id: "order-1", Data: []byte(`{"f":1.50}`)},
	}
}

func TestDeliveriesAreKeyedByEndpoint(t *testing.T) {
	d := newDelivery()
	for topic, record := range map[string]*kgo.Record{
		"hookferry.deliveries":  prefix.DeliveryRecord(d),
		"hookferry.retry.2.10s": prefix.RetryRecord(d, 10*time.Second),
	} {
		assert.Equal(t, topic, record.Topic)
		assert.Equal(t, d.GetEndpointId(), string(record.Key))
		decoded, err := topics.DecodeDelivery(record.Value)
		require.NoError(t, err)
		assert.True(t, proto.Equal(d, decoded))
	}
}

func TestAnUnusableDeliveryNamesItsField(t *testing.T) {
	for field, spoil := range map[string]func(*hookferryv1.Delivery){
		"id":          func(d *hookferryv1.Delivery) { d.Id = d.GetEndpointId() },
		"endpoint_id": func(d *hookferryv1.Delivery) { d.EndpointId = "" },
		"event_ref":   func(d *hookferryv1.Delivery) { d.EventRef = "order-1" },
		"attempt":     func(d *hookferryv1.Delivery) { d.Attempt = 0 },
		"tenant":      func(d *hookferryv1.Delivery) { d.Event = nil },
		"type":        func(d *hookferryv1.Delivery) { d.Event.Type = "order\x00paid" },
	} {
		d := newDelivery()
		spoil(d)
		_, err := topics.DecodeDelivery(prefix.DeliveryRecord(d).Value)
		require.Error(t, err, field)
		assert.Regexp(t, "^"+field+":", err.Error())
	}
	_, err := topics.DecodeDelivery([]byte(`{"json": true}`))
	require.ErrorContains(t, err, "not a hookferry.v1.Delivery")
}

func TestLogEntriesAreKeyedByEventAndChecked(t *testing.T) {
	d := newDelivery()
	entry := &hookferryv1.LogEntry{EventRef: d.GetEventRef(), Event: d.GetEvent(), Deliveries: []*hookferryv1.DeliveryState{{Id: d.GetId(), EndpointId: d.GetEndpointId()}}}
	record := prefix.LogRecord(entry)
	assert.Equal(t, d.GetEventRef(), string(record.Key))
	decoded, err := topics.DecodeLogEntry(record.Value)
	require.NoError(t, err)
	assert.True(t, proto.Equal(entry, decoded))

	spoilt := func(spoil func(*hookferryv1.LogEntry)) []byte {
		other := proto.CloneOf(entry)
		spoil(other)
		return prefix.LogRecord(other).Value
	}
	for cause, value := range map[string][]byte{
		"deliveries.id":               spoilt(func(e *hookferryv1.LogEntry) { e.Deliveries[0].Id = "dlv_1" }),
		"deliveries.replayed_by":      spoilt(func(e *hookferryv1.LogEntry) { e.Deliveries[0].ReplayedBy = "\x00" }),
		"deliveries.status":           spoilt(func(e *hookferryv1.LogEntry) { e.Deliveries[0].Status = 1 << 20 }),
		"id: ":                        spoilt(func(e *hookferryv1.LogEntry) { e.Event.Id = "x\x00" }),
		"event_ref":                   nil,
		"not a hookferry.v1.LogEntry": []byte(`{"json": true}`),
	} {
		_, err := topics.DecodeLogEntry(value)
		require.ErrorContains(t, err, cause)
	}
}

func TestEventsAreMarkedAsProtobufAndHaveNoKey(t *testing.T) {
	record := prefix.EventRecord(newDelivery().GetEvent())
	assert.Equal(t, "hookferry.events", record.Topic)
	assert.Nil(t, record.Key)
	assert.Equal(t, []kgo.RecordHeader{{Key: "content-type", Value: []byte("application/x-protobuf")}}, record.Headers)
}

func TestADeadLetterIsTheRecordUnchangedWithItsReason(t *testing.T) {
	source := &kgo.Record{
		Topic: prefix.Events(), Partition: 3, Offset: 1 << 40, Timestamp: time.UnixMilli(noon.UnixMilli()),
		Key: []byte("key"), Value: []byte("\xff{"), Headers: []kgo.RecordHeader{{Key: "trace", Value: []byte("1")}},
	}
	dead := layout.DeadRecord(source, errors.Join(errors.New("tenant: is required"), errors.New("type: is required")))
	assert.Equal(t, "hookferry.dead", dead.Topic)
	assert.Equal(t, topics.DeadLetter{
		Reason: "tenant: is required; type: is required",
		Topic:  source.Topic, Partition: 3, Offset: 1 << 40, Timestamp: source.Timestamp,
		Key: source.Key, Value: source.Value, Headers: source.Headers,
	}, topics.DecodeDeadLetter(dead))

	// An operator republished it unchanged, and it became a dead letter again.
	dead.Topic, dead.Offset = prefix.Events(), 7
	again := topics.DecodeDeadLetter(layout.DeadRecord(dead, errors.New("data: is required")))
	assert.Equal(t, "data: is required", again.Reason)
	assert.EqualValues(t, 7, again.Offset)
}

func TestADeadLetterWithHugeHeadersStillFits(t *testing.T) {
	source := &kgo.Record{Value: []byte("{}"), Headers: []kgo.RecordHeader{{Key: "huge", Value: make([]byte, layout.MaxDeadBytes())}}}
	dead := layout.DeadRecord(source, errors.New("tenant: is required"))
	assert.Less(t, topics.RecordBytes(dead), layout.MaxDeadBytes())
	assert.True(t, topics.DecodeDeadLetter(dead).Truncated)
	assert.Equal(t, source.Value, dead.Value)
}

func TestARecordProducedStraightToTheDeadTopicIsItsOwnSource(t *testing.T) {
	letter := topics.DecodeDeadLetter(&kgo.Record{Topic: prefix.Dead(), Offset: 9})
	assert.Equal(t, topics.DeadLetter{Reason: "produced straight to the dead topic", Topic: prefix.Dead(), Offset: 9}, letter)
}
