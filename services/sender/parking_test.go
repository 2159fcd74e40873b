package sender

import (
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
)

// parkAsAnotherOwner writes rows that no running sender knows of.
func (h *harness) parkAsAnotherOwner(firstOffset int64, deliveries ...*hookferryv1.Delivery) (deliveryIDs []string) {
	partition := h.Read(h.t, h.Prefix.Deliveries(), 1)[0].Partition
	var rows []backlog.Row
	for i, d := range deliveries {
		rows = append(rows, backlog.Row{
			Key: backlog.Key{Partition: partition, EndpointID: d.GetEndpointId()}, Offset: firstOffset + int64(i),
			DeliveryID: d.GetId(), Since: time.Now(), Record: h.Prefix.DeliveryRecord(d).Value,
		})
		deliveryIDs = append(deliveryIDs, d.GetId())
	}
	require.NoError(h.t, h.config.Backlog.Park(h.t.Context(), rows))
	return deliveryIDs
}

func TestAFastEndpointsBacklogStaysInKafkaAndCostsFewCallsOfRedis(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		queued := h.queue(newDeliveries(h.endpoint(promptly), 1, 3000)...)
		h.start()
		time.Sleep(shortWait)
		assert.Len(t, h.requests(), len(queued))
		assert.Zero(t, h.rows("parkings"))
		assert.Zero(t, h.uncommitted())
		assert.Less(t, h.redis.CommandCount(), len(queued)/50)
	})
}

func TestASlowEndpointsRecordsAreParkedOnceAndDelayNoOther(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		slow, fast := h.endpoint(respondAfter(time.Second, http.StatusOK)), h.endpoint(promptly)
		h.start()
		queued := h.queue(newDeliveries(slow, 1, 100)...)
		time.Sleep(shortWait)
		queued = slices.Concat(queued, h.queue(newDeliveries(slow, 1, 20)...), h.queue(newDeliveries(fast, 1, 1)...))
		time.Sleep(time.Second)
		assert.Contains(t, h.requests(), queued[120])
		assert.Zero(t, h.uncommitted())

		time.Sleep(time.Minute)
		assert.ElementsMatch(t, queued, h.requests())
		assert.Equal(t, 120-h.config.MaxConcurrency, h.rows("parkings"))
		assert.Zero(t, h.rows("backlog"))
		assertDeliveredAtFirstAttempt(t, h, len(queued))
	})
}

func TestARowIsDeletedOnlyAfterItsOutcomeIsAcknowledged(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		link, id := h.linkOutcomes(), h.endpoint(promptly)
		h.setPaused(id, true)
		queued := h.queue(newDeliveries(id, 1, 10)...)
		h.start()
		time.Sleep(shortWait)
		require.Empty(t, h.requests())

		link.Cut()
		h.setPaused(id, false)
		time.Sleep(shortWait)
		assert.ElementsMatch(t, queued, h.requests(), "the sweeps meanwhile repeat nothing")
		assert.Equal(t, 10, h.rows("backlog"))

		link.Restore()
		time.Sleep(shortWait)
		assert.Zero(t, h.rows("backlog"))
		assertDeliveredAtFirstAttempt(t, h, 10)
	})
}

func TestTheSweepFindsRowsThatAnotherOwnerParked(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(promptly)
		queued := h.queue(newDeliveries(id, 1, 1)...)
		h.start()
		time.Sleep(shortWait)
		// The second lot lies below what the lane has read by then.
		for _, offset := range []int64{100, 50} {
			queued = append(queued, h.parkAsAnotherOwner(offset, newDeliveries(id, 1, 5)...)...)
			time.Sleep(2 * sweepInterval)
			assert.ElementsMatch(t, queued, h.requests())
		}
		assert.Zero(t, h.rows("backlog"))
	})
}

func TestRecordsThatWereParkedButNotCommittedAreSentOnce(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		deliveries := newDeliveries(h.endpoint(respondAfter(100*time.Millisecond, http.StatusOK)), 1, 20)
		queued := h.queue(deliveries...)
		h.parkAsAnotherOwner(0, deliveries...)
		h.start()
		time.Sleep(shortWait)
		assert.ElementsMatch(t, queued, h.requests())
		assert.Zero(t, h.rows("backlog"))
	})
}

func TestAQueueThatASweepOvertookIsStillParked(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.config.MaxConcurrency = 1
		id := h.endpoint(promptly)
		h.start()
		h.queue(newDeliveries(id, 1, 1)...)
		time.Sleep(shortWait)

		// Too little to be parked for its own sake, and more than fits between two sweeps.
		h.setResponder(id, respondAfter(100*time.Millisecond, http.StatusOK))
		h.parkAsAnotherOwner(100, newDeliveries(id, 1, 50)...)
		h.queue(newDeliveries(id, 1, 19)...)
		time.Sleep(sweepInterval + tick)
		h.setPaused(id, true)
		time.Sleep(shortWait)
		assert.Zero(t, h.uncommitted(), "a paused endpoint holds no offset back")
	})
}

func TestWithSQLDownOnlyWhatMustBeParkedWaits(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		paused, healthy := h.endpoint(promptly), h.endpoint(promptly)
		h.setPaused(paused, true)
		h.start()
		time.Sleep(shortWait)

		restoreSQL := h.breakSQL()
		h.queue(newDeliveries(paused, 1, 10)...)
		time.Sleep(shortWait)
		others := h.queue(slices.Concat(newDeliveries(healthy, 1, 5), newDeliveries(healthy, 2, 5))...)
		time.Sleep(shortWait)
		assert.ElementsMatch(t, others, h.requests())
		assert.Equal(t, 20, h.uncommitted(), "no offset passes a record that is not parked")

		restoreSQL()
		time.Sleep(shortWait)
		assert.Equal(t, 10, h.rows("backlog"))
		assert.Zero(t, h.uncommitted())
	})
}

func TestManyBacklogsShareWhatIsReadAhead(t *testing.T) {
	const lanes = 200
	// Without slots nothing is sent, as when rows are read faster than the processor can send them.
	s := newScheduler(Config{MaxParkedAge: time.Hour}, func(string, time.Time) policy { return usualPolicy() }, nil)
	owner := &consumer.Assignment{}
	for i := range lanes {
		key := laneKey{owner, strconv.Itoa(i)}
		s.noteRows(key, 1_000_000)
		s.lanes[key].stats.responseTime = time.Millisecond
	}
	for range 30 {
		for _, key := range s.takeBacklogOps().toRead {
			cursor, limit := s.nextRead(key)
			s.noteRead(key, parkedJobs(cursor, limit, 1000), false)
		}
	}
	bytes := 0
	for _, l := range s.lanes {
		assert.Greater(t, len(l.queue.jobs), 10, "each has its share")
		bytes += len(l.queue.jobs) * (1000 + jobOverhead)
	}
	assert.Equal(t, bytes, s.backlog.prefetched)
	assert.LessOrEqual(t, bytes, 2*sharedPrefetch)
}

// payloadsInMemory counts the queued jobs whose payloads are in memory.
func payloadsInMemory(s *scheduler) (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range s.lanes {
		for _, j := range l.queue.jobs {
			if j.hasPayload() {
				count++
			}
		}
	}
	return count
}

func TestPausedLanesKeepNoPayloadInMemoryAndSendTheRightOnes(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		var endpointIDs []string
		var deliveries []*hookferryv1.Delivery
		for range 10 {
			id := h.endpoint(promptly)
			h.setPaused(id, true)
			endpointIDs, deliveries = append(endpointIDs, id), append(deliveries, withPayloads(50_000, newDeliveries(id, 1, 3))...)
		}
		h.queue(deliveries...)
		h.start()
		time.Sleep(shortWait)
		require.Equal(t, len(deliveries), h.rows("backlog"))
		assert.Zero(t, payloadsInMemory(h.sender.lanes))

		for _, id := range endpointIDs {
			h.setPaused(id, false)
		}
		time.Sleep(shortWait)
		assertDeliveredAtFirstAttempt(t, h, len(deliveries))
		for _, d := range deliveries {
			assert.Contains(t, h.bodies[d.GetId()], string(d.GetEvent().GetData()))
		}
	})
}

func TestLanesLeaveNothingBehindWhenSQLIsDownInARebalance(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(promptly)
		h.setPaused(id, true)
		stop := h.start()
		time.Sleep(shortWait)
		h.breakSQL()
		h.queue(newDeliveries(id, 1, 5)...)
		time.Sleep(shortWait)
		lanes := h.sender.lanes
		require.True(t, lanes.hasJobs(), "its jobs are on their way to SQL")

		stop()
		lanes.forget(time.Time{})
		assert.Empty(t, lanes.lanes)
		assert.Empty(t, lanes.waiting)
		assert.Empty(t, lanes.timers)
		assert.Empty(t, lanes.ready.tenants)
	})
}
