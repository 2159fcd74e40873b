package topics_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func TestADeadLetterNamesItsEvent(t *testing.T) {
	now, prefix := time.Now(), topics.Prefix("hf")
	e := &hookferryv1.Event{Tenant: "acme", Type: "paid", Id: "1042", Data: []byte("{")}
	binary := []kgo.RecordHeader{}
	for name, value := range map[string]string{"specversion": "1.0", "tenant": "acme", "type": "paid", "id": "1042", "source": "/shop"} {
		binary = append(binary, kgo.RecordHeader{Key: "ce_" + name, Value: []byte(value)})
	}
	scoped := eventrule.ScopeID("1042", "/shop")
	for _, each := range []struct {
		value, id string
		headers   []kgo.RecordHeader
	}{
		{value: `{"tenant": "acme", "type": "paid", "id": 1042, "data": {"cut`, id: "1042"},
		{value: `{"Data": 1, "Id": "a.b", "Type": "paid", "Tenant": "acme"}`, id: eventrule.FitID("a.b")},
		{value: `"{\"tenant\": \"acme\", \"type\": \"paid\", \"id\": \"1042\"}"`, id: "1042"},
		{value: `{"tenant": "acme", "type": "paid", "id": "\u0000"}`, id: eventrule.FitID("\x00")},
		{value: `{"specversion": "1.0", "tenant": "acme", "type": "paid", "id": "1042", "source": "/shop"}`, id: scoped},
		{value: `{"id": "of the data"}`, id: scoped, headers: binary},
		{value: string(prefix.EventRecord(e).Value), id: "1042"},
		{value: `{"id": "other", "type": "other"}`, id: "1042", headers: topics.WithEvent(topics.WithTenant(nil, "acme"), "1042", "paid")},
	} {
		letter := topics.DeadLetter{Value: []byte(each.value), Headers: each.headers, Timestamp: now}
		assert.Equal(t, topics.DeadEvent{Tenants: []string{"acme"}, ID: each.id, Type: "paid", Ref: letter.ID()}, letter.Event(), each.value)
	}

	ref := ids.Ref.New(now.Add(-time.Hour))
	for _, record := range []*kgo.Record{
		prefix.LogRecord(&hookferryv1.LogEntry{EventRef: ref, Event: e}),
		prefix.DeliveryRecord(&hookferryv1.Delivery{Id: ids.Delivery.New(now), EndpointId: ids.Endpoint.New(now), EventRef: ref, Event: e}),
	} {
		letter := topics.DeadLetter{Value: append(record.Value, 0xff), Timestamp: now}
		assert.Equal(t, topics.DeadEvent{Tenants: []string{"acme"}, ID: "1042", Type: "paid", Ref: ref}, letter.Event(), record.Topic)
	}
}

func TestAReasonLosesWhatItQuotesWithThePayload(t *testing.T) {
	for reason, want := range map[string]string{
		"type: is required": "type: is required",
		"not valid JSON: more follows the event's closing brace": "not valid JSON: more follows the event's closing brace",
		`data/mail: 'kim@example' is not valid email; data/b: x`: "data/mail: …",
		`occurred_at: "born 1 May" is no time`:                   "occurred_at: …",
		"data/salary: maximum: got 95,000, want 10":              "data/salary: maximum: …",
		"data/count: got string, want integer":                   "data/count: got string, want integer",
	} {
		letter := topics.DeadLetter{Reason: reason, Key: []byte("k"), Value: []byte("v"), Headers: topics.WithTenant(nil, "acme")}
		assert.Equal(t, topics.DeadLetter{Reason: want}, letter.WithoutPayload())
	}
}

func TestSearchKeysAreLoggedButNotQueued(t *testing.T) {
	now, prefix := time.Now(), topics.Prefix("hf")
	d := &hookferryv1.Delivery{
		Id: ids.Delivery.New(now), EndpointId: ids.Endpoint.New(now), EventRef: ids.Ref.New(now), Attempt: 1, Traceparent: "t",
		Event: &hookferryv1.Event{Tenant: "acme", Type: "paid", Data: []byte("1"), SearchKeys: []string{"1042"}},
	}
	queued, err := topics.DecodeDelivery(prefix.DeliveryRecord(d).Value)
	require.NoError(t, err)
	assert.Empty(t, queued.GetEvent().GetSearchKeys())
	queued.Event.SearchKeys = []string{"1042"}
	assert.True(t, proto.Equal(d, queued), "all else is the same, and d is unchanged")

	d.Event.SearchKeys = []string{"a\x00"}
	_, err = topics.DecodeLogEntry(prefix.LogRecord(&hookferryv1.LogEntry{EventRef: d.GetEventRef(), Event: d.GetEvent()}).Value)
	assert.ErrorContains(t, err, "search_keys: key 1 contains a NUL")
}
