package sender

import (
	"net/http"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

var never = after(time.Hour, http.StatusOK)

func TestADeletedEndpointsQueueEndsWhileOthersHang(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.config.MaxInFlight = 8
		deleted := w.endpoint(promptly)
		w.remove(deleted)
		w.start()
		time.Sleep(settle)
		for range 6 {
			w.queue(newDeliveries(w.endpoint(never), 1, 1)...)
		}
		w.queue(newDeliveries(deleted, 1, 20)...)
		time.Sleep(settle)
		assert.Len(t, w.outcomes(), 20)
	})
}

func assertNeighbourIsServed(t *testing.T, w *world) {
	t.Helper()
	queued := w.queue(newDeliveries(w.endpoint(promptly), 1, 1)...)
	time.Sleep(longestWait)
	assert.Contains(t, w.requests(), queued[0])
}

func TestShortQueuesOfLargeEventsDoNotFillTheWindow(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.start()
		time.Sleep(settle)
		for range 30 {
			id := w.endpoint(never)
			w.queue(newDeliveries(id, 1, w.config.MaxConcurrency)...)
			w.queue(withPayloads(500_000, newDeliveries(id, 1, 1))...)
		}
		assertNeighbourIsServed(t, w)
	})
}

func TestALargeEventForManyEndpointsThatHangLeavesSlotsForOthers(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.start()
		time.Sleep(settle)
		// More than the slots and the window hold together.
		for range 95 {
			w.queue(withPayloads(200_000, newDeliveries(w.endpoint(never), 1, 1))...)
		}
		assertNeighbourIsServed(t, w)
	})
}

func TestASenderThatIsShortOfSlotsSaysSoThoughItHasNoLag(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.start()
		time.Sleep(settle)
		assert.Zero(t, testutil.ToFloat64(slotUsage))

		// At two slots each, they would take 160 of the 256.
		for range 20 {
			w.queue(withPayloads(bytesPerSlot, newDeliveries(w.endpoint(after(4*time.Second, http.StatusOK)), 1, 30))...)
		}
		time.Sleep(2 * settle)
		assert.Zero(t, w.uncommitted())
		assert.InDelta(t, 0.5, testutil.ToFloat64(slotUsage), 0.02)

		time.Sleep(time.Minute)
		assert.Len(t, w.outcomes(), 600)
		assert.Zero(t, testutil.ToFloat64(slotUsage))
	})
}

func TestATenantWithManyEndpointsGetsNoMoreTurnsThanOneWithOne(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.config.MaxInFlight = 4
		var deliveries []*hookferryv1.Delivery
		for range 100 {
			deliveries = append(deliveries, newDeliveries(w.endpoint(after(10*time.Millisecond, http.StatusOK)), 1, 1)...)
		}
		neighbour := newDeliveries(w.endpointOf("small", "small.test", promptly), 1, 1)[0]
		neighbour.Event.Tenant = "small"
		w.queue(append(deliveries, neighbour)...)
		w.start()
		time.Sleep(settle)
		assert.Contains(t, w.requests()[:w.config.MaxInFlight], neighbour.GetId())
	})
}

func TestLargeRequestsOfOneTenantLeaveSlotsForOthersThoughItsEndpointsWerePrompt(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var endpointIDs []string
		for range 40 {
			endpointIDs = append(endpointIDs, w.endpoint(promptly))
		}
		w.startDelivering(endpointIDs...)
		w.answerAll(endpointIDs, never)
		for _, id := range endpointIDs {
			w.queue(withPayloads(200_000, newDeliveries(id, 1, 1))...)
		}
		assertNeighbourIsServed(t, w)
	})
}

func TestAnIdleEndpointIsForgotten(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		_, stop := w.startDelivering(w.tenants(3, 3)...)
		time.Sleep(3 * laneMemory)
		stop()
		assert.Empty(t, w.sender.lanes.lanes)
		assert.Empty(t, w.sender.lanes.ready.tenants)
		assert.Empty(t, w.sender.endpoints.destinations)
		assert.Empty(t, w.sender.outage.votes.byTenant)
	})
}
