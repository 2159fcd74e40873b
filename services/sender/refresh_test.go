package sender

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// fanOut queues a first attempt with the endpoints' current revision, and lets the sender take it.
func (h *harness) fanOut(endpointID string) {
	version, err := h.config.Endpoints.Version(h.t.Context())
	require.NoError(h.t, err)
	d := newDeliveries(endpointID, 1, 1)[0]
	d.EndpointsRevision = version.Revision
	h.queue(d)
	time.Sleep(10 * time.Millisecond)
}

func TestNewEventsForHealthyEndpointsShareARefresh(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(promptly)
		h.start()
		time.Sleep(shortWait)
		before := h.redis.CommandCount()
		refreshes := map[time.Time]bool{}
		for range 100 {
			h.fanOut(id)
			refreshes[*h.sender.endpoints.caughtUpAt.Load()] = true
		}
		assert.Len(t, h.requests(), 100)
		assert.InDelta(t, 5, len(refreshes), 1)
		assert.Less(t, h.redis.CommandCount()-before, 20)
	})
}

func TestAChangeBeforeTheEventAppliesBetweenRefreshes(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(promptly)
		h.start()
		time.Sleep(shortWait)
		h.fanOut(id)
		h.fanOut(h.endpoint(promptly))
		require.Len(t, h.requests(), 2, "a new endpoint")

		h.setPaused(id, true)
		h.fanOut(id)
		time.Sleep(shortWait)
		assert.Len(t, h.requests(), 2)
	})
}

func TestASuccessResetsWhatAnotherOwnerCountedBetweenRefreshes(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(promptly)
		h.start()
		time.Sleep(shortWait)
		h.fanOut(id)
		_, err := h.config.Redis.Apply(t.Context(), redis.Failed(id, 0, redis.Failure{Attempt: attemptOf(newDeliveries(id, 1, 1)[0]), At: time.Now()}))
		require.NoError(t, err)
		require.Equal(t, 1, h.failures(id))

		h.sender.endpoints.health.InvalidateAll()
		h.fanOut(id)
		assert.Zero(t, h.failures(id))
	})
}

func TestAnEndpointIsFastForAWhileAfterAFastResponse(t *testing.T) {
	now := time.Now()
	var stats requestStats
	respond := func(took, span time.Duration) bool {
		for end := now.Add(span); now.Before(end); now = now.Add(took) {
			stats.started(now)
			stats.ended(now, took)
		}
		return stats.isFast(now)
	}
	assert.True(t, respond(30*time.Millisecond, time.Second), "while it connects")
	assert.False(t, respond(30*time.Millisecond, time.Minute))
	assert.True(t, respond(time.Millisecond, time.Second))
	assert.True(t, respond(30*time.Millisecond, time.Second), "while the CPU is busy")
	assert.False(t, respond(300*time.Millisecond, 2*time.Second))
}
