package topics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// Erasing a tenant must find its dead letters, in every spelling that fan-out reads.
func TestADeadLettersTenantIsFoundInEverySpelling(t *testing.T) {
	for _, letter := range []topics.DeadLetter{
		{Headers: []kgo.RecordHeader{{Key: "ce_tenant", Value: []byte(`"acme"`)}}},
		{Headers: []kgo.RecordHeader{{Key: "ce-tenant", Value: []byte("acme")}}},
		{Headers: []kgo.RecordHeader{{Key: "ce-tenant", Value: []byte("other")}}, Value: []byte(`{"tenant": "acme", "data": 1}`)},
		{Value: []byte(`"{\"tenant\": \"acme\"}"`)},
		{Value: []byte(`{"schema": null, "payload": {"tenant": "acme"}}`)},
		{Value: []byte("\x00\x00\x00\x00\x07" + `{"tenant": "acme"}`)},
	} {
		assert.Equal(t, []string{"acme"}, letter.Tenants(), "%s %s", letter.Headers, letter.Value)
	}
}
