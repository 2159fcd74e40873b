package fanout

import (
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
