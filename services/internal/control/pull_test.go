package control

import (
	"context"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kmsg"
	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

func TestTheLogHasTheRequestThatWasPulledAndOnlyTheFirstExpiredLeases(t *testing.T) {
	withPulls(t, func(t *testing.T, h *pullHarness) {
		h.edit(func(e *endpoint.Endpoint) { e.Transform = "[id]" })
		h.add("", "1", "one")
		first, last := h.receive(10), []PulledItem{}
		assert.Empty(t, h.receive(10))
		for range maxLoggedLeases + 2 {
			h.expireLeases()
			last = h.receive(10)
		}
		h.expireLeases()
		h.edit(func(e *endpoint.Endpoint) { e.Transform = "[type]" })
		assert.Equal(t, 1, h.ack(first[0], first[0]), "a late receipt")
		assert.Zero(t, h.ack(last...))
		assert.Empty(t, h.receive(10))

		states := h.logged(maxLoggedLeases + 1)
		for i, state := range states[:maxLoggedLeases] {
			assert.Equal(t, delivery.Pending, state.GetStatus())
			assert.EqualValues(t, i+1, state.GetAttempt().GetNumber())
			assert.Contains(t, state.GetAttempt().GetError(), "within the lease")
		}
		final := states[maxLoggedLeases]
		assert.Equal(t, delivery.Delivered, final.GetStatus())
		assert.EqualValues(t, maxLoggedLeases+3, final.GetAttemptCount())
		assert.Equal(t, `["one"]`, string(final.GetAttempt().GetRequest().GetBody()))
		assert.Equal(t, last[0].Headers.Record()[len(last[0].Headers)-1].GetValue(), final.GetAttempt().GetRequest().GetHeaders()[len(last[0].Headers)-1].GetValue())
	})
}

func TestSwitchingTheOrderOffReleasesWhatWaitsToBePulled(t *testing.T) {
	withPulls(t, func(t *testing.T, h *pullHarness) {
		h.add("a", "1", "one", "two", "three", "four")
		first := h.receive(10)
		require.Equal(t, []string{"one"}, pulledEventIDs(first))
		h.ack(first...)
		h.edit(func(e *endpoint.Endpoint) { e.Ordered = false })
		assert.Equal(t, []string{"two", "three", "four"}, pulledEventIDs(append(h.receive(10), h.receive(10)...)))
	})
}

func TestAnAckThatKafkaRefusesKeepsItsDelivery(t *testing.T) {
	withPulls(t, func(t *testing.T, h *pullHarness) {
		h.add("", "1", "one")
		items := h.receive(1)
		h.broker.Fake.ControlKey(int16(kmsg.Produce), func(request kmsg.Request) (kmsg.Response, error, bool) {
			rows, _, err := h.queue.HandedOut(t.Context(), h.consumer.EndpointID, []string{strings.Split(items[0].Receipt, ".")[0]}, 1)
			if assert.NoError(t, err) {
				assert.Len(t, rows, 1, "the row stays until Kafka has the entry")
			}
			return refuseAll(request.(*kmsg.ProduceRequest)), nil, true
		})
		_, _ = h.Acknowledge(t.Context(), h.consumer, receiptsOf(items)) // The writer may try again by itself.
		h.ack(items...)
		assert.Equal(t, delivery.Delivered, h.logged(1)[0].GetStatus())
	})
}

func TestConsumersOnSeveralReplicasGetEachDeliveryOnceAndEachKeyInOrder(t *testing.T) {
	withPulls(t, func(t *testing.T, h *pullHarness) {
		want := map[string][]string{}
		for _, key := range []string{"a", "b", "c", "d"} {
			for i := range 6 {
				want[key] = append(want[key], key+strconv.Itoa(i))
			}
			h.add(key, "1", want[key]...)
		}
		var mu sync.Mutex
		got, left := map[string][]string{}, 24
		ctx, finish := context.WithTimeout(t.Context(), kafkatest.Timeout)
		defer finish()
		var consumers errgroup.Group
		for _, replica := range []*Pulls{h.Pulls, New(h.config).Pulls, New(h.config).Pulls} {
			kafkatest.Start(t, replica.Run)
			c, err := replica.Authenticate(ctx, h.consumer.EndpointID, "token")
			require.NoError(t, err)
			consumers.Go(func() error {
				for {
					received, err := replica.Receive(ctx, c, Poll{Max: 2, Wait: maxPullWait, Lease: time.Hour})
					if received.Close(true); err != nil {
						return err
					}
					mu.Lock()
					for _, id := range pulledEventIDs(received.Items) {
						if got[id[:1]], left = append(got[id[:1]], id), left-1; left == 0 {
							finish()
						}
					}
					mu.Unlock()
					if _, err := replica.Acknowledge(ctx, c, receiptsOf(received.Items)); err != nil {
						return err
					}
				}
			})
		}
		require.ErrorIs(t, consumers.Wait(), context.Canceled)
		assert.Equal(t, want, got)
	})
}

func TestWhatCannotBeHandedOutEndsAndFreesItsKey(t *testing.T) {
	withPulls(t, func(t *testing.T, h *pullHarness) {
		h.edit(func(e *endpoint.Endpoint) { e.Transform = "[data.total]" })
		h.add("key", `{}`, "bad")
		h.add("key", `{"total":1}`, "good", "cancelled")
		items := h.receive(10)
		assert.Equal(t, []string{"good"}, pulledEventIDs(items))
		h.ack(items...)
		cancellation := delivery.Cancellation{Since: time.Now().Add(-time.Hour), Until: time.Now()}
		require.NoError(t, h.config.Store.Cancellations.Add(t.Context(), ids.Repair.New(time.Now()), cancellation))
		assert.Empty(t, h.receive(10))

		var reasons []delivery.Reason
		for _, state := range h.logged(3) {
			reasons = append(reasons, state.GetReason())
		}
		assert.ElementsMatch(t, []delivery.Reason{delivery.TransformError, delivery.NoReason, delivery.Cancelled}, reasons)
	})
}

func TestAResponseIsBoundedAndOneThatIsNotSentIsUndone(t *testing.T) {
	withPulls(t, func(t *testing.T, h *pullHarness) {
		h.edit(func(e *endpoint.Endpoint) { e.Transform = "[data]" })
		h.add("", `"`+strings.Repeat("a", 200_000)+`"`, "1", "2", "3", "4", "5", "6", "7")
		lost, err := h.Receive(t.Context(), h.consumer, Poll{Max: 10, Lease: time.Hour})
		require.NoError(t, err)
		assert.Less(t, len(lost.Items), 7)
		lost.Close(false)

		var all []PulledItem
		for items := h.receive(10); len(items) > 0; items = h.receive(10) {
			all = append(all, items...)
		}
		assert.ElementsMatch(t, []string{"1", "2", "3", "4", "5", "6", "7"}, pulledEventIDs(all))
		assert.Equal(t, 7, h.ack(all...))
		for _, state := range h.logged(7) {
			assert.EqualValues(t, 1, state.GetAttemptCount())
		}
	})
}

// Only the listener runs here, so the periodic check cannot stand in for a signal.
func TestAWaitingPollIsWokenWithoutTheCheck(t *testing.T) {
	withPulls(t, func(t *testing.T, h *pullHarness) {
		kafkatest.Start(t, func(ctx context.Context) error {
			h.listen(ctx)
			return nil
		})
		require.Eventually(t, func() bool { return len(h.server.PubSubChannels("")) == 1 }, kafkatest.Timeout, time.Millisecond)
		waiting := h.poll(t.Context(), minLease)
		h.add("key", "1", "first", "second")
		redis.NewWaker(h.config.Redis, h.log).Wake([]string{h.consumer.EndpointID})
		require.Equal(t, []string{"first"}, pulledEventIDs((<-waiting).items), "by a sender")

		again := (<-h.poll(t.Context(), time.Hour)).items
		require.Equal(t, []string{"first"}, pulledEventIDs(again), "by the end of a lease")

		waiting = h.poll(t.Context(), time.Hour)
		_, err := New(h.config).Pulls.Acknowledge(t.Context(), h.consumer, receiptsOf(again))
		require.NoError(t, err)
		require.Equal(t, []string{"second"}, pulledEventIDs((<-waiting).items), "by an ack on another replica")
	})
}

func TestAPollThatBeganBeforeTheOrderWasSwitchedOnKeepsIt(t *testing.T) {
	withPulls(t, func(t *testing.T, h *pullHarness) {
		before, err := h.tokens.lookUpAsOf(t.Context(), h.consumer, time.Now())
		require.NoError(t, err)
		h.add("key", "1", "first", "second")
		got, err := h.leaseOnce(t.Context(), h.consumer, before, Poll{Max: 2, Lease: time.Hour})
		require.NoError(t, err)
		assert.Equal(t, []string{"first"}, pulledEventIDs(got.items))
		assert.Empty(t, h.receive(1))
	})
}

func TestWithoutRedisTheCheckWakesAndEndsPolls(t *testing.T) {
	withPulls(t, func(t *testing.T, h *pullHarness) {
		h.server.SetError("down")
		afterCheck := func(change func()) pollResult {
			waiting := h.poll(t.Context(), time.Hour)
			change()
			require.NoError(t, h.check(t.Context()))
			return <-waiting
		}
		assert.Len(t, afterCheck(func() { h.add("", "1", "one") }).items, 1)

		h.add("", "1", "two")
		h.edit(func(e *endpoint.Endpoint) { e.DisabledState.DisabledReason = endpoint.Manual })
		assert.Empty(t, h.receive(1))
		h.edit(func(e *endpoint.Endpoint) { e.DisabledState.DisabledReason, e.PausedAt = "", time.Now() })
		assert.Empty(t, h.receive(1))
		assert.Len(t, afterCheck(func() { h.edit(func(e *endpoint.Endpoint) { e.PausedAt = time.Time{} }) }).items, 1)

		rotated := afterCheck(func() { h.edit(func(e *endpoint.Endpoint) { h.setToken(e, "new") }) })
		require.ErrorIs(t, rotated.err, ErrPullToken)
		h.consumer = h.newConsumer("token")
		deleted := afterCheck(func() { h.edit(func(e *endpoint.Endpoint) { e.Delete(time.Now()) }) })
		require.ErrorIs(t, deleted.err, ErrPullToken)

		h.consumer = h.newConsumer("token")
		waiting := h.poll(t.Context(), time.Hour)
		kafkatest.Start(t, h.Run)()
		assert.Equal(t, pollResult{}, <-waiting)
		assert.False(t, h.polls.forgetIdle(time.Now().Add(2*pollGroupLifetime)))
	})
}

func TestATokenAndAReceiptWorkOnlyForTheirEndpoint(t *testing.T) {
	withPulls(t, func(t *testing.T, h *pullHarness) {
		h.add("key", "1", "first", "second")
		items, other := h.receive(1), h.newConsumer("other")
		_, err := h.Authenticate(t.Context(), other.EndpointID, "token")
		require.ErrorIs(t, err, ErrPullToken)
		_, err = h.Acknowledge(t.Context(), other, receiptsOf(items))
		require.ErrorContains(t, err, "receipts[0]: is not a receipt from this endpoint")

		rows, _, err := h.queue.Due(t.Context(), keyqueue.Want{EndpointID: h.consumer.EndpointID, Now: time.Now().Add(2 * time.Hour), Rows: 2, Bytes: 1 << 20, Run: 2})
		require.NoError(t, err)
		count, err := h.Acknowledge(t.Context(), other, []string{receiptOf(other.EndpointID, rows[0].DeliveryID)})
		require.NoError(t, err)
		assert.Zero(t, count)
		assert.Zero(t, h.ack(PulledItem{Receipt: receiptOf(h.consumer.EndpointID, rows[1].DeliveryID)}), "it was never handed out")
		assert.Equal(t, 1, h.ack(items...))

		h.edit(func(e *endpoint.Endpoint) { h.setToken(e, "") })
		_, err = h.Authenticate(t.Context(), h.consumer.EndpointID, "")
		require.ErrorIs(t, err, ErrPullToken)
	})
}

func TestAnEditedReceiptIsRefused(t *testing.T) {
	deliveryID := ids.Delivery.Floor(time.Unix(1_800_000_000, 0))
	receipt := receiptOf("ep", deliveryID)
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(receipt)).Draw(t, "at")
		edited := receipt[:at] + rapid.String().Draw(t, "text") + receipt[min(at+1, len(receipt)):]
		_, err := deliveriesOf("ep", []string{edited})
		assert.Equal(t, edited == receipt, err == nil)
	})
}

func TestPollsAreLimitedSoThatAModestTenantGetsIn(t *testing.T) {
	p := newPolls()
	fill := func(tenant, endpointID string) (admitted int) {
		for ; ; admitted++ {
			g, err := p.join(&endpoint.Endpoint{Tenant: tenant, ID: endpointID})
			if err != nil {
				return admitted
			}
			t.Cleanup(func() { p.leave(g, tenant) })
		}
	}
	t.Cleanup(func() { assert.Empty(t, p.byTenant) })
	assert.Equal(t, maxPollsPerEndpoint, fill("a", "a1"))
	assert.Equal(t, maxPollsPerTenant-maxPollsPerEndpoint, fill("a", "a2"))
	assert.Equal(t, busyPolls-maxPollsPerTenant, fill("b", "b1"))
	assert.Equal(t, modestPolls, fill("c", "c1"))
	for i := range maxPolls {
		fill(strconv.Itoa(i), strconv.Itoa(i))
	}
	assert.Equal(t, maxPolls, p.total)
}
