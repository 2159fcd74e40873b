//go:build !integration

// These tests use no real server, and their thousands of deliveries are slow under the race detector.

package fanout

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

func (h *orderHarness) addOrderedTenants(count int) (tenants []string) {
	for i := range count {
		tenants = append(tenants, fmt.Sprint("t", i))
		h.subscribeInOrder(tenants[i], 1)
	}
	return tenants
}

func TestOtherEventsDoNotWaitForABroadcastsOrderedCopies(t *testing.T) {
	withOrder(t, func(h *orderHarness) {
		h.addOrderedTenants(2 * listBurst)
		h.subscribe("quiet", 1, "")
		h.add(0, 0, "*")
		h.add(0, 0, "quiet")
		h.add(0, 0, "t7")
		h.flush()
		h.startReplica()
		time.Sleep(5 * time.Second)
		// The two tenants' own events, and t7's copy. The others are the lists' budget, and what the pacer lets through.
		written := h.written()
		assert.LessOrEqual(h.t, len(written), 3+int(1.1*listBurst)+3*pacedShared/2)
		assert.Equal(h.t, []string{"quiet"}, reached(written, "2"))
		assert.Equal(h.t, []string{"t7"}, reached(written, "3"))
		assert.Less(h.t, h.ahead("t7"), deferredPerStep)
		h.send(false)
		h.requireAllInOrder()
		time.Sleep(5 * time.Second)
		written = h.written()
		assert.Len(h.t, written, distinct(written), "no tenant gets a second copy")
	})
}

func TestDeferredCopiesKeepTheirPlaceThroughAStopOrACrash(t *testing.T) {
	for _, name := range []string{"stop", "crash"} {
		t.Run(name, func(t *testing.T) {
			withOrder(t, func(h *orderHarness) {
				// Each shared event takes a few steps.
				const size = 64 << 10
				tenants := h.addOrderedTenants(3 * deferredPerStep / int(copyCost(size)))
				publish := func() {
					for i, audience := range [][]string{{"*"}, tenants[:20], tenants[1:3], tenants[3:4], {"*"}, tenants[2:3], tenants[30:31]} {
						h.add(0, size*(1-i%2), audience...)
					}
					h.flush()
					time.Sleep(2 * deferredPause)
				}
				h.send(false)
				first := h.startReplica()
				time.Sleep(5 * time.Second)
				if name == "crash" {
					h.kill(first, publish)
				} else {
					publish()
					first.stop()
				}
				h.startReplica()
				publish()
				h.requireAllInOrder()
				if written := h.written(); name == "stop" {
					assert.Len(h.t, written, distinct(written))
					assert.Equal(h.t, slices.Sorted(slices.Values(tenants)), reached(written, "1"))
				}
			})
		})
	}
}

func TestCopiesBeyondTheLimitAreMadeAtOnceAndInOrder(t *testing.T) {
	withOrder(t, func(h *orderHarness) {
		const size = 64 << 10
		perStep := deferredPerStep/int(copyCost(size)) + 1
		tenants, limit := h.addOrderedTenants(4*perStep), 2*perStep
		var replica *fanout
		h.send(false)
		h.startReplica(func(f *fanout) { replica, f.deferred.limit = f, limit })
		time.Sleep(5 * time.Second)
		for _, audience := range [][]string{{"*"}, tenants[:1], tenants[perStep:], {"*"}, tenants[len(tenants)-1:]} {
			h.add(0, size, audience...)
		}
		h.flush()
		most, last := 0, 0
		for range 1000 {
			replica.routeMu.Lock()
			last = replica.deferred.count
			replica.routeMu.Unlock()
			most = max(most, last)
			time.Sleep(time.Millisecond)
		}
		assert.Positive(h.t, most)
		assert.LessOrEqual(h.t, most, limit)
		assert.Zero(h.t, last)
		h.requireAllInOrder()
		written := h.written()
		assert.Len(h.t, written, distinct(written))
	})
}

func TestAnErasureStopsATenantsDeferredCopies(t *testing.T) {
	withOrder(t, func(h *orderHarness) {
		const size = 64 << 10
		perStep := deferredPerStep/int(copyCost(size)) + 1
		tenants := h.addOrderedTenants(3 * perStep)
		h.add(0, size, tenants...)
		h.flush()
		// Kafka is slow to acknowledge the first step, and no poll refreshes the cache meanwhile.
		stalled, erased := make(chan struct{}), make(chan struct{})
		h.Fake.ControlKey(kmsg.Produce.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
			h.Fake.DropControl()
			close(stalled)
			<-erased
			return nil, nil, false
		})
		h.startReplica()
		<-stalled
		time.Sleep(cacheMaxAge)
		for _, tenant := range tenants {
			_, err := h.store.Erasures.Erase(h.t.Context(), tenant, time.Now(), controldb.AuditEntry{ID: ids.Audit.New(time.Now())})
			require.NoError(h.t, err)
		}
		close(erased)
		time.Sleep(5 * time.Second)
		assert.Equal(h.t, perStep, h.records(h.Prefix.Deliveries()))
		assert.Equal(h.t, perStep, h.records(h.Prefix.Log()))
		assert.Zero(h.t, h.records(h.Prefix.Overflow()))
	})
}
