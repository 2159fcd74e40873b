package sender

import (
	"net/http"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

var hang = respondAfter(time.Hour, http.StatusOK)

func TestADeletedEndpointsQueueEndsWhileOthersHang(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.config.MaxInFlight = 8
		deleted := h.endpoint(promptly)
		h.remove(deleted)
		h.start()
		time.Sleep(shortWait)
		for range 6 {
			h.queue(newDeliveries(h.endpoint(hang), 1, 1)...)
		}
		h.queue(newDeliveries(deleted, 1, 20)...)
		time.Sleep(shortWait)
		assert.Len(t, h.outcomes(), 20)
	})
}

func assertNeighbourIsServed(t *testing.T, h *harness) {
	t.Helper()
	queued := h.queue(newDeliveries(h.endpoint(promptly), 1, 1)...)
	time.Sleep(maxMemoryWait)
	assert.Contains(t, h.requests(), queued[0])
}

func TestShortQueuesOfLargeEventsDoNotFillTheWindow(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.start()
		time.Sleep(shortWait)
		for range 30 {
			id := h.endpoint(hang)
			h.queue(newDeliveries(id, 1, h.config.MaxConcurrency)...)
			h.queue(withPayloads(500_000, newDeliveries(id, 1, 1))...)
		}
		// They fill the window twice over. Each time, the lanes are parked only once their requests prove slow.
		time.Sleep(slowResponse)
		assertNeighbourIsServed(t, h)
	})
}

func TestALargeEventForManyEndpointsThatHangLeavesSlotsForOthers(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.start()
		time.Sleep(shortWait)
		// More than the slots and the window hold together.
		for range 95 {
			h.queue(withPayloads(200_000, newDeliveries(h.endpoint(hang), 1, 1))...)
		}
		assertNeighbourIsServed(t, h)
	})
}

func TestASenderThatIsShortOfSlotsSaysSoThoughItHasNoLag(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.start()
		time.Sleep(shortWait)
		assert.Zero(t, testutil.ToFloat64(slotUsage))

		// At two slots each, they would take 160 of the 256.
		for range 20 {
			h.queue(withPayloads(bytesPerSlot, newDeliveries(h.endpoint(respondAfter(4*time.Second, http.StatusOK)), 1, 30))...)
		}
		time.Sleep(2 * shortWait)
		assert.Zero(t, h.uncommitted())
		assert.InDelta(t, 0.5, testutil.ToFloat64(slotUsage), 0.02)

		time.Sleep(time.Minute)
		assert.Len(t, h.outcomes(), 600)
		assert.Zero(t, testutil.ToFloat64(slotUsage))
	})
}

func TestATenantWithManyEndpointsGetsNoMoreTurnsThanOneWithOne(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.config.MaxInFlight = 4
		var deliveries []*hookferryv1.Delivery
		for range 100 {
			deliveries = append(deliveries, newDeliveries(h.endpoint(respondAfter(10*time.Millisecond, http.StatusOK)), 1, 1)...)
		}
		neighbour := newDeliveries(h.endpointOf("small", "small.test", promptly), 1, 1)[0]
		neighbour.Event.Tenant = "small"
		h.queue(append(deliveries, neighbour)...)
		h.start()
		time.Sleep(shortWait)
		assert.Contains(t, h.requests()[:h.config.MaxInFlight], neighbour.GetId())
	})
}

func TestLargeRequestsOfOneTenantLeaveSlotsForOthersThoughItsEndpointsWerePrompt(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		var endpointIDs []string
		for range 40 {
			endpointIDs = append(endpointIDs, h.endpoint(promptly))
		}
		h.startDelivering(endpointIDs...)
		h.setResponders(endpointIDs, hang)
		for _, id := range endpointIDs {
			h.queue(withPayloads(200_000, newDeliveries(id, 1, 1))...)
		}
		assertNeighbourIsServed(t, h)
	})
}

func TestAnIdleEndpointIsForgotten(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		_, stop := h.startDelivering(h.tenants(3, 3)...)
		time.Sleep(3 * laneIdleTimeout)
		stop()
		assert.Empty(t, h.sender.lanes.lanes)
		assert.Empty(t, h.sender.lanes.ready.tenants)
		assert.Empty(t, h.sender.endpoints.destinations)
		assert.Empty(t, h.sender.outage.tenants.byTenant)
	})
}

func TestACrowdedSenderDropsOnlyLanesThatKnowNothing(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		healthy, failing, busy, limited := h.endpoint(promptly), h.endpoint(respondAfter(0, http.StatusBadGateway)), h.endpoint(hang), h.endpoint(promptly)
		_, err := h.config.Endpoints.Update(t.Context(), "acme", limited, func(e *endpoint.Endpoint) error {
			e.RateLimit = 0.01
			return nil
		})
		require.NoError(t, err)
		for _, id := range []string{healthy, failing, busy, limited} {
			h.queue(newDeliveries(id, 1, 1)...)
		}
		h.start()
		time.Sleep(shortWait)
		assert.Empty(t, h.sender.lanes.evictIdle(4, time.Now()))
		assert.Equal(t, []string{healthy}, h.sender.lanes.evictIdle(0, time.Now()))

		queued := h.queue(newDeliveries(healthy, 1, 1)...)
		time.Sleep(shortWait)
		assert.Contains(t, h.requests(), queued[0])
	})
}
