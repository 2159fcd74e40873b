package fanout

import (
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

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

func TestATopicThatAnACLHidDoesNotSendItsHistory(t *testing.T) {
	for _, start := range []string{"latest", "2026-03-01T00:00:00Z"} {
		withRealDates(t, func(h *harness) {
			o := newOrders(h.t, h.Broker)
			h.Fake.ControlKey(kmsg.DescribeACLs.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
				h.Fake.KeepControl()
				return &kmsg.DescribeACLsResponse{Version: request.GetVersion(), ErrorCode: kerr.ClusterAuthorizationFailed.Code}, nil, true
			})
			config := `sources: [{topic_pattern: '.+-orders.*', start: "` + start + `", ` + byKey + `}]`
			require.NoError(h.t, ResolveStarts(h.t.Context(), o.config(config)))

			o.create()
			o.produce(0, "history", time.Now().AddDate(0, 0, -1))
			o.produce(0, "while-hidden", time.Now())
			for id, at := range map[string]time.Time{"slow-clock": time.Now().Add(-time.Second), "in-seconds": time.UnixMilli(time.Now().Unix())} {
				created := o.another("-" + id)
				created.create()
				created.produce(0, id, at)
			}
			stop := o.runWith(config)
			o.expectAll("paid while-hidden", "paid slow-clock", "paid in-seconds")
			o.finish(stop, 3)
		})
	}
}
