package fanout

import (
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

func TestAPatternsStartIsForTheTopicsThatItFirstFinds(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		o, longAgo := newOrders(t, b), time.Now().AddDate(-1, 0, 0)
		// The pattern also fits Hookferry's own topics.
		config := `sources: [{topic_pattern: '` + string(b.Prefix) + `.*', start: latest, ` + byKey + `}]`
		o.create()
		o.produce(0, "history", time.Now())
		require.NoError(t, ResolveStarts(t.Context(), o.config(config)))

		// No replica runs meanwhile.
		o.produce(0, "after-start", longAgo)
		later := o.another("-later")
		later.create()
		later.produce(0, "first-of-later", longAgo)
		stop := o.runWith(config)
		o.expectAll("paid after-start", "paid first-of-later")

		latest := o.another("-latest")
		latest.create()
		latest.produce(0, "first-of-latest", longAgo)
		o.expect("first-of-latest")
		o.finish(stop, 3)
	})
}

func TestAnEditedPatternDoesNotSendTheHistoryOfTopicsThatItGains(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		config := func(pattern string) string {
			return `sources: [{name: shop, topic_pattern: '` + pattern + `', start: latest, ` + byKey + `}]`
		}
		o.create()
		o.produce(0, "history", time.Now())
		stop := o.runWith(config("nothing.+"))
		o.awaitProblem("matches the pattern")
		assert.Equal(t, 1, int(testutil.ToFloat64(sourceUnreadable.WithLabelValues("nothing.+"))))
		stop()

		stop = o.runWith(config(".+-orders"))
		o.awaitStart()
		o.produce(0, "new", time.Now())
		o.expect("new")
		o.finish(stop, 1)
	})
}
