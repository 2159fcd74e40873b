//go:build !integration

// These tests use no real server, and their thousands of deliveries are slow under the race detector.

package fanout

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLongListsCannotFillTheDirectPath(t *testing.T) {
	for name, load := range map[string]struct {
		tenants, endpoints, events int
		data                       string
		// Without a sender, this many deliveries may be written. The others wait in overflow.
		atOnce int
	}{
		"a large payload": {tenants: 100, endpoints: 1, events: 1, data: text(100_000), atOnce: pacedBytes/100_000 + 1},
		"a flood":         {tenants: 50, endpoints: 1, events: 60, data: "1", atOnce: listBurst + pacedShared},
		"many endpoints":  {tenants: 10, endpoints: 300, events: 1, data: "1", atOnce: listBurst + 300 + pacedShared},
	} {
		t.Run(name, func(t *testing.T) {
			withRealDates(t, func(h *harness) {
				tenants := h.addTenants(load.tenants, load.endpoints, "")
				h.subscribe("quiet", 1, "")
				for i := range load.events {
					h.publishTo(tenants, strconv.Itoa(i), load.data)
				}
				h.publishTo([]string{"quiet"}, "quiet", "1")
				startOn(h.t, h.Broker, h.store)
				time.Sleep(5 * time.Second)
				written := h.written()
				assert.NotEmpty(h.t, reached(written, "quiet"))
				assert.LessOrEqual(h.t, len(written), load.atOnce+1)
				assert.LessOrEqual(h.t, h.records(h.Prefix.Overflow()), load.events, "a list is moved as one record")

				h.send(false)
				total := load.tenants*load.endpoints*load.events + 1
				assert.Equal(h.t, total, distinct(h.awaitSent(total)))
				assert.Equal(h.t, total, h.records(h.Prefix.Deliveries()))
			})
		})
	}
}

func TestTheFiltersOfALongListRunAside(t *testing.T) {
	withRealDates(t, func(h *harness) {
		tenants := h.addTenants(25, 1, costlyFilter)
		h.publishTo(tenants, "wide", numbers)
		startOn(h.t, h.Broker, h.store)
		h.send(false)
		assert.Equal(h.t, tenants, reached(h.awaitSent(len(tenants)), "wide"))
		assert.Equal(h.t, 1, h.records(h.Prefix.Overflow()))
	})
}

func TestABusyTenantDoesNotWaitBehindABroadcast(t *testing.T) {
	withRealDates(t, func(h *harness) {
		h.addTenants(pacedShared+1, 1, "data == 1")
		h.publishTo(nil, "all", "1")
		// One of these shares the broadcast's partition, and two the other. Without a sender, none of the events can finish.
		for _, busy := range []string{"busy-1", "busy-2", "busy-3"} {
			h.subscribe(busy, sendingBurst/20, "data != 1")
			h.publish(busy, 1, text(20<<14))
		}
		startOn(h.t, h.Broker, h.store)
		time.Sleep(5 * time.Second)
		require.Equal(h.t, 4, h.records(h.Prefix.Overflow()))
		written := h.written()
		assert.LessOrEqual(h.t, len(reached(written, "all")), pacedShared)
		assert.Len(h.t, slices.Compact(reached(written, "0")), 2, "a tenant has begun in each partition")
	})
}
