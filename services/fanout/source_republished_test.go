package fanout

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func TestWhatASourceOmitsIsNotInItsDeadLettersWhichCanStillBeRepublished(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		o.create()
		// Such a batch expands too much to be decompressed at once.
		value := []byte(`{"total":1,"risk":"` + strings.Repeat("private", 1000) + `"}`)
		written := []*kgo.Record{{Topic: o.topic}, {Topic: o.topic, Key: []byte("1"), Value: value}}
		o.await(func() bool { return o.producer.ProduceSync(t.Context(), written...).FirstErr() == nil })
		stop := o.runWith(sourcesOf(o.typed("paid", "earliest", "omit: [risk], filter: value.missing,")))
		letter := o.firstDeadLetter()
		stop()
		assert.Empty(t, letter.Value)
		assert.True(t, letter.ValueOmitted())

		o.republish(letter)
		stop = o.runWith(sourcesOf(o.typed("paid", "earliest", "omit: [risk], filter: value.risk != '',")))
		assert.JSONEq(t, `{"total":1}`, string(o.next().GetEvent().GetData()))

		// A recreated topic has another record at that offset.
		written[1].Timestamp = written[1].Timestamp.AddDate(0, 0, 1)
		letter.Headers = topics.WithOriginalPlace(letter.Headers, written[1])
		o.republish(letter)
		written[1].Offset = 99
		letter.Headers = topics.WithOriginalPlace(letter.Headers, written[1])
		o.republish(letter)
		var reasons string
		for _, dead := range o.Read(t, o.Prefix.Dead(), 3) {
			require.Empty(t, dead.Value)
			reasons += topics.DecodeDeadLetter(dead).Reason
		}
		assert.Equal(t, 2, strings.Count(reasons, "cannot be read from Kafka any more"), reasons)
		o.finish(stop, 1)
	})
}

func TestNoDeadLetterOfATopicHasWhatOneOfItsSourcesOmits(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		o.create()
		require.NoError(t, o.Write(t.Context(), &kgo.Record{
			Topic: o.topic, Key: []byte("private"), Headers: []kgo.RecordHeader{{Key: "card", Value: []byte("private")}},
			Value: []byte(`{"tenant": ["a", "b"], "type": "paid", "id": "7", "data": {"card": "private"}}`),
		}))
		source := `{topic: ` + o.topic + `, start: earliest, format: hookferry, `
		failures := []string{
			`omit: [card], time: value.data.card}`, `data: value.missing}`, `filter: 'timestamp(value.data.card) > timestamp(0)'}`,
			`data: 'json(value.data.card)'}`, `filter: 'int(value.data.card) > 0'}`, `filter: 'value[value.data.card]'}`,
		}
		for i := range failures {
			failures[i] = source + failures[i]
		}
		stop := o.runWith(sourcesOf(failures...))
		var reasons string
		for _, dead := range o.Read(t, o.Prefix.Dead(), len(failures)) {
			reasons += topics.DecodeDeadLetter(dead).Reason + "\n"
			assert.NotContains(t, fmt.Sprintf("%s %s %s", dead.Key, dead.Value, dead.Headers), "private")
			held := topics.DecodeDeadLetter(dead).Event()
			assert.Equal(t, topics.DeadEvent{Tenants: []string{"a", "b"}, ID: "7", Type: "paid", Ref: held.Ref}, held, "an erasure must find it")
		}
		assert.Contains(t, reasons, "no such key: missing")
		o.finish(stop, 0)
	})
}
