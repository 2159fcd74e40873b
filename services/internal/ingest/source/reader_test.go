package source_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func TestTopicsAndNamesAreChecked(t *testing.T) {
	const rest = "start: latest, format: hookferry}"
	for item, want := range map[string]string{
		"{topic: b, topic_pattern: b.+, ": "has a topic and a topic_pattern",
		"{topic: 'shop.*', ":              "use topic_pattern",
		"{topic_pattern: 'shop-*', ":      "not a glob",
		"{topic_pattern: [a, b], ":        "must be a regular expression",
		"{topic: b, name: '#2', ":         "name: must be 1-64 letters",
		"{topic: b, name: first, ":        "another source has the name first",
	} {
		_, err := load(t, "sources:\n- {topic: a, name: first, "+rest+"\n- "+item+rest)
		assert.ErrorContains(t, err, want)
	}
}

func TestARepublishedRecordIsReadByTheSourceThatItNames(t *testing.T) {
	file, err := load(t, `sources:
- {topic_pattern: 'ord.+', start: latest, tenant: key, type: '"second." + topic'}
- {topic: orders, name: audit, start: latest, tenant: key, type: '"named"'}
- {topic: orders, start: latest, tenant: key, type: '"first"'}`)
	require.NoError(t, err)
	r := &source.Reader{Events: "events", Sources: file.Sources, MaxEventBytes: 100}
	assert.Len(t, r.Origins(record("1", "hookferry-source=audit")), 3, "the header counts only on the events topic")

	for label, want := range map[string]string{"": "first", "#1": "first", "#2": "second.orders", "audit": "named", "gone": ""} {
		again := record("1", "hookferry-source-topic=orders", "hookferry-source="+label)
		again.Topic = r.Events
		origins := r.Origins(again)
		require.Len(t, origins, 1)
		e, err := r.Read(again, origins[0])
		assert.Equal(t, want, e.GetType())
		if want == "" {
			assert.ErrorContains(t, err, `the source "gone" of the topic "orders", which the config file does not have`)
		}
	}
}

func TestAProducerCannotSetForwardedHeaders(t *testing.T) {
	written := &hookferryv1.Event{Tenant: "acme", Type: "paid", Data: []byte("1"), ForwardedHeaders: map[string]string{"X-Role": "admin"}}
	native := topics.Prefix("hf").EventRecord(written)
	r := reader(t, "format: hookferry")
	r.Events = native.Topic
	for _, from := range []*kgo.Record{native, {Topic: "orders", Value: native.Value, Headers: native.Headers}} {
		e, err := r.Read(from)
		require.NoError(t, err)
		assert.Empty(t, e.GetForwardedHeaders(), from.Topic)
	}
}
