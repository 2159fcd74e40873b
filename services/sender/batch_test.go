package sender

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

func TestABatchGoesWhenItIsFullOrHasWaitedLongEnough(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(batched(10))
		h.start()
		time.Sleep(shortWait)
		r.publish(23, "a")
		time.Sleep(800 * time.Millisecond)
		assert.Equal(t, []int{10, 10}, r.sizes())
		r.publish(1, "a")
		time.Sleep(400 * time.Millisecond)
		assert.Equal(t, []int{10, 10, 4}, r.sizes())
		time.Sleep(shortWait)
		assert.Equal(t, 24, h.countFinal(delivery.Delivered))
		assert.Zero(t, h.uncommitted()+h.rows("parkings"))
	})
}

func TestNoBatchExceedsItsBytesThoughATransformGrowsItsEvents(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		const maxBytes = 1500
		r := h.receiver(ordered, batched(100), func(e *endpoint.Endpoint) {
			e.Batch.MaxBytes, e.Transform = maxBytes, tenfold
		})
		h.start()
		r.publish(40, "a")
		time.Sleep(2 * shortWait)
		r.assertAllInOrder()
		for _, request := range r.received() {
			assert.LessOrEqual(t, request.bytes, maxBytes)
		}
		assert.Less(t, len(r.received()), 15)
	})
}

func TestOneAnswerSettlesABatchAndCountsOnce(t *testing.T) {
	for status, want := range map[int]delivery.Status{
		http.StatusServiceUnavailable: delivery.Pending, http.StatusInternalServerError: delivery.Pending,
		http.StatusNotFound: delivery.Failed, http.StatusBadRequest: delivery.Failed,
	} {
		withHarness(t, func(t *testing.T, h *harness) {
			r := h.receiver(batched(20))
			r.setAnswer(func([]numbered) (int, time.Duration) { return status, time.Millisecond })
			h.start()
			r.publish(20, "a")
			time.Sleep(shortWait)
			assert.Equal(t, 20, h.countFinal(want), status)
			assert.Equal(t, 1, h.failures(r.id), status)
			assert.Equal(t, status == http.StatusBadRequest, len(r.received()) > 1, status)
		})
	}
}

func TestABatchThatIsTooLargeIsSplitWithinTheRateLimitAndUsesNoAttempt(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(ordered, batched(40), func(e *endpoint.Endpoint) { e.RateLimit = 2 })
		r.setAnswer(func(events []numbered) (int, time.Duration) {
			if len(events) > 12 {
				return http.StatusRequestEntityTooLarge, time.Millisecond
			}
			return acceptAll(events)
		})
		h.start()
		time.Sleep(shortWait)
		r.publish(40, "a")
		time.Sleep(shortWait)
		assert.Equal(t, []int{40, 20, 10, 10, 20, 10, 10}, r.sizes())
		requests := r.received()
		assert.GreaterOrEqual(t, requests[6].at.Sub(requests[0].at), 3*time.Second)

		r.publish(40, "a")
		time.Sleep(2 * shortWait)
		r.assertAllInOrder()
		assert.LessOrEqual(t, slices.Max(r.sizes()[7:]), 12, "the smaller size is remembered")
		for _, state := range h.outcomes() {
			require.EqualValues(t, 1, state.GetAttemptCount())
		}
		assert.Zero(t, h.failures(r.id))
	})
}

func TestOneBadEventDoesNotFailItsNeighbours(t *testing.T) {
	for _, status := range []int{http.StatusBadRequest, http.StatusInternalServerError} {
		for _, isOrdered := range []bool{false, true} {
			withHarness(t, func(t *testing.T, h *harness) {
				r := h.receiver(batched(20), func(e *endpoint.Endpoint) { e.Ordered = isOrdered })
				r.setAnswer(refusing(status, numbered{"a", 4}))
				h.startRetrier()
				h.start()
				bad := r.publish(10, "a", "b")[8]
				time.Sleep(45 * time.Second)
				assert.Len(t, r.got("b"), 10)
				if isOrdered && status == http.StatusInternalServerError {
					assert.Equal(t, upTo(4), r.got("a"))
					r.setAnswer(refusing(http.StatusNotFound, numbered{"a", 4}))
					time.Sleep(40 * time.Second)
					assert.Equal(t, []int{0, 1, 2, 3, 5, 6, 7, 8, 9}, r.got("a"))
				}
				assert.Equal(t, 19, h.countFinal(delivery.Delivered))
				assert.NotEqual(t, delivery.Delivered, h.finalStates()[bad].GetStatus())
			})
		}
	}
}

func TestParkedDeliveriesFillTheirBatchesUnderARateLimit(t *testing.T) {
	for _, isOrdered := range []bool{false, true} {
		withHarness(t, func(t *testing.T, h *harness) {
			r := h.receiver(batched(25), func(e *endpoint.Endpoint) { e.Ordered, e.RateLimit = isOrdered, 1 })
			h.setPaused(r.id, true)
			h.start()
			r.publish(50, "a", "b", "c")
			time.Sleep(shortWait)
			require.Equal(t, 150, h.rows("parkings"))
			h.setPaused(r.id, false)
			time.Sleep(2 * shortWait)
			assert.Equal(t, slices.Repeat([]int{25}, 6), r.sizes(), isOrdered)
		})
	}
}

func TestAStopDoesNotWaitForTheRateLimitOfASplitBatch(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(batched(4), func(e *endpoint.Endpoint) { e.RateLimit = 0.01 })
		r.setAnswer(refusing(http.StatusBadRequest, numbered{"a", 3}))
		h.config.Drain = time.Minute
		stop := h.start()
		r.publish(4, "a")
		time.Sleep(shortWait)
		began := time.Now()
		stop()
		assert.Less(t, time.Since(began), shortWait, "in virtual time")
		assert.Equal(t, []int{4}, r.sizes())
		assert.Equal(t, 4, h.uncommitted())
	})
}

func TestBatchesOfSmallEventsThatHangTakeSlotsForTheirMemory(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(hang)
		h.edit(id, batched(500))
		h.config.MaxInFlight = 64
		h.queue(newDeliveries(id, 1, 2000)...)
		h.start()
		time.Sleep(shortWait)
		assert.Len(t, h.requests(), 1)
	})
}

const tenfold = `data.with({"more": [data, data, data, data, data, data, data, data, data, data]})`

func TestATurnHoldsFewBodiesThoughATransformGrowsItsEvents(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(batched(100), func(e *endpoint.Endpoint) {
			e.Batch.MaxBytes, e.Transform = 20_000, `[data.with({"padding": "`+strings.Repeat("x", 900)+`"})].map(d, d.with({"more": [d, d, d, d]}))[0]`
		})
		r.setAnswer(func([]numbered) (int, time.Duration) { return http.StatusOK, time.Second })
		h.start()
		time.Sleep(shortWait)
		r.publish(100, "a")
		// One turn would make its 25 requests one after another.
		time.Sleep(15 * time.Second)
		assert.ElementsMatch(t, upTo(100), r.got("a"))
		assert.Less(t, len(r.received()), 40)
	})
}

func TestTheSizeThatWasRefusedIsRememberedThoughATransformGrowsTheEvents(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(batched(20), func(e *endpoint.Endpoint) { e.Transform = tenfold })
		r.setAnswer(func(events []numbered) (int, time.Duration) {
			if len(events) > 12 {
				return http.StatusRequestEntityTooLarge, time.Millisecond
			}
			return acceptAll(events)
		})
		h.start()
		for range 2 {
			r.publish(20, "a")
			time.Sleep(shortWait)
		}
		assert.Len(t, r.got("a"), 40)
		assert.LessOrEqual(t, slices.Max(r.sizes()[1:]), 12)
	})
}
