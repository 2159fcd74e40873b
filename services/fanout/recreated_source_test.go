//go:build integration

package fanout

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// Not on virtual time, which stands still while the client fetches the other topics in a loop, as it does until it gives up on
// the deleted one.
func TestARecreatedSourceIsReadWithoutARestart(t *testing.T) {
	kafkatest.Apache(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		o.create()
		o.produce(0, "old", time.Now())
		matched := o.another("-matched")
		matched.create()
		stop := o.runWith(sourcesOf(o.typed("paid", "earliest", ""), `{topic_pattern: '`+o.topic+`.+', start: latest, `+byKey+`}`))
		o.expect("old")
		o.await(func() bool {
			commits, err := o.Admin().FetchOffsets(t.Context(), o.Prefix.Group(topics.Fanout))
			return err == nil && commits[o.topic][0].At == 1
		})

		matched.produce(0, "old-match", time.Now())
		o.expect("old-match")

		_, err := o.Admin().DeleteTopics(t.Context(), o.topic, matched.topic)
		require.NoError(t, err)
		o.create()
		o.producer = b.Client(t)
		o.produce(0, "new", time.Now())
		o.expect("new")

		o.awaitProblem("matches the pattern")
		matched.create()
		matched.producer = o.producer
		matched.produce(0, "new-match", time.Now())
		o.expect("new-match")
		o.finish(stop, 4)
	})
}
