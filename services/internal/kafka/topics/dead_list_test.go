package topics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func TestADeadLetterNamesEachTenantOfItsList(t *testing.T) {
	protobuf := topics.Prefix("test").EventRecord(&hookferryv1.Event{Tenants: []string{"b", "7"}, Type: "paid"}).Value
	skipping := topics.WithSkippedTenants(topics.WithSkippedTenants(nil, []string{"c"}), []string{"a"})
	for name, letter := range map[string]topics.DeadLetter{
		"JSON":         {Value: []byte(`{"type": "paid", "tenant": ["b", 7, "b", "*", "no name", {}], "data": {`)},
		"Protobuf":     {Value: protobuf},
		"a CloudEvent": {Value: []byte(`{"specversion": "1.0", "type": "paid", "tenant": "b, 7"}`)},
		"a source":     {Headers: topics.WithEvent(topics.WithTenant(nil, "b,7"), "", "paid")},
		"republished":  {Value: []byte(`{"type": "paid", "tenant": ["a", "b", "c", 7]}`), Headers: topics.RepublishHeaders(skipping)},
	} {
		assert.Equal(t, topics.DeadEvent{Tenants: []string{"7", "b"}, Type: "paid", Ref: letter.ID()}, letter.Event(), name)
	}
	broadcast := topics.DeadLetter{Value: []byte(`{"tenant": "*"}`), Headers: []kgo.RecordHeader{{Key: "ce-tenant", Value: []byte("acme")}}}
	assert.Empty(t, broadcast.Tenants())
}
