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
func (w *world) parkAsAnotherOwner(firstOffset int64, deliveries ...*hookferryv1.Delivery) (deliveryIDs []string) {
	partition := w.Read(w.t, w.Prefix.Deliveries(), 1)[0].Partition
	var rows []backlog.Row
	for i, d := range deliveries {
		rows = append(rows, backlog.Row{
			Key: backlog.Key{Partition: partition, EndpointID: d.GetEndpointId()}, Offset: firstOffset + int64(i),
			DeliveryID: d.GetId(), Since: time.Now(), Record: w.Prefix.DeliveryRecord(d).Value,
		})
		deliveryIDs = append(deliveryIDs, d.GetId())
	}
	require.NoError(w.t, w.config.Backlog.Park(w.t.Context(), rows))
	return deliveryIDs
}

func TestAFastEndpointsBacklogStaysInKafkaAndCostsFewCallsOfRedis(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		queued := w.queue(newDeliveries(w.endpoint(promptly), 1, 3000)...)
		w.start()
		time.Sleep(settle)
		assert.Len(t, w.requests(), len(queued))
		assert.Zero(t, w.rows("parkings"))
		assert.Zero(t, w.uncommitted())
		assert.Less(t, w.redis.CommandCount(), len(queued)/50)
	})
}

func TestASlowEndpointsRecordsAreParkedOnceAndDelayNoOther(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		slow, fast := w.endpoint(after(time.Second, http.StatusOK)), w.endpoint(promptly)
		w.start()
		queued := w.queue(newDeliveries(slow, 1, 100)...)
		time.Sleep(settle)
		queued = slices.Concat(queued, w.queue(newDeliveries(slow, 1, 20)...), w.queue(newDeliveries(fast, 1, 1)...))
		time.Sleep(time.Second)
		assert.Contains(t, w.requests(), queued[120])
		assert.Zero(t, w.uncommitted())

		time.Sleep(time.Minute)
		assert.ElementsMatch(t, queued, w.requests())
		assert.Equal(t, 120-w.config.MaxConcurrency, w.rows("parkings"))
		assert.Zero(t, w.rows("backlog"))
		assertDeliveredAtFirstAttempt(t, w, len(queued))
	})
}

func TestARowIsDeletedOnlyAfterItsOutcomeIsAcknowledged(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		link, id := w.linkOutcomes(), w.endpoint(promptly)
		w.setPaused(id, true)
		queued := w.queue(newDeliveries(id, 1, 10)...)
		w.start()
		time.Sleep(settle)
		require.Empty(t, w.requests())

		link.Cut()
		w.setPaused(id, false)
		time.Sleep(settle)
		assert.ElementsMatch(t, queued, w.requests(), "the sweeps meanwhile repeat nothing")
		assert.Equal(t, 10, w.rows("backlog"))

		link.Mend()
		time.Sleep(settle)
		assert.Zero(t, w.rows("backlog"))
		assertDeliveredAtFirstAttempt(t, w, 10)
	})
}

func TestTheSweepFindsRowsThatAnotherOwnerParked(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		id := w.endpoint(promptly)
		queued := w.queue(newDeliveries(id, 1, 1)...)
		w.start()
		time.Sleep(settle)
		// The second lot lies below what the lane has read by then.
		for _, offset := range []int64{100, 50} {
			queued = append(queued, w.parkAsAnotherOwner(offset, newDeliveries(id, 1, 5)...)...)
			time.Sleep(2 * sweepInterval)
			assert.ElementsMatch(t, queued, w.requests())
		}
		assert.Zero(t, w.rows("backlog"))
	})
}

func TestRecordsThatWereParkedButNotCommittedAreSentOnce(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		deliveries := newDeliveries(w.endpoint(after(100*time.Millisecond, http.StatusOK)), 1, 20)
		queued := w.queue(deliveries...)
		w.parkAsAnotherOwner(0, deliveries...)
		w.start()
		time.Sleep(settle)
		assert.ElementsMatch(t, queued, w.requests())
		assert.Zero(t, w.rows("backlog"))
	})
}

func TestAQueueThatASweepOvertookIsStillParked(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.config.MaxConcurrency = 1
		id := w.endpoint(promptly)
		w.start()
		w.queue(newDeliveries(id, 1, 1)...)
		time.Sleep(settle)

		// Too little to be parked for its own sake, and more than fits between two sweeps.
		w.answer(id, after(100*time.Millisecond, http.StatusOK))
		w.parkAsAnotherOwner(100, newDeliveries(id, 1, 50)...)
		w.queue(newDeliveries(id, 1, 19)...)
		time.Sleep(sweepInterval + tick)
		w.setPaused(id, true)
		time.Sleep(settle)
		assert.Zero(t, w.uncommitted(), "a paused endpoint holds no offset back")
	})
}

func TestWithSQLDownOnlyWhatMustBeParkedWaits(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		paused, healthy := w.endpoint(promptly), w.endpoint(promptly)
		w.setPaused(paused, true)
		w.start()
		time.Sleep(settle)

		mend := w.breakSQL()
		w.queue(newDeliveries(paused, 1, 10)...)
		time.Sleep(settle)
		others := w.queue(slices.Concat(newDeliveries(healthy, 1, 5), newDeliveries(healthy, 2, 5))...)
		time.Sleep(settle)
		assert.ElementsMatch(t, others, w.requests())
		assert.Equal(t, 20, w.uncommitted(), "no offset passes a record that is not parked")

		mend()
		time.Sleep(settle)
		assert.Equal(t, 10, w.rows("backlog"))
		assert.Zero(t, w.uncommitted())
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
		s.lanes[key].pace.answerTime = time.Millisecond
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

// payloadsInMemory counts the queued jobs that have theirs.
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
	inWorld(t, func(t *testing.T, w *world) {
		var endpointIDs []string
		var deliveries []*hookferryv1.Delivery
		for range 10 {
			id := w.endpoint(promptly)
			w.setPaused(id, true)
			endpointIDs, deliveries = append(endpointIDs, id), append(deliveries, withPayloads(50_000, newDeliveries(id, 1, 3))...)
		}
		w.queue(deliveries...)
		w.start()
		time.Sleep(settle)
		require.Equal(t, len(deliveries), w.rows("backlog"))
		assert.Zero(t, payloadsInMemory(w.sender.lanes))

		for _, id := range endpointIDs {
			w.setPaused(id, false)
		}
		time.Sleep(settle)
		assertDeliveredAtFirstAttempt(t, w, len(deliveries))
		for _, d := range deliveries {
			assert.Contains(t, w.bodies[d.GetId()], string(d.GetEvent().GetData()))
		}
	})
}

func TestLanesLeaveNothingBehindWhenSQLIsDownInARebalance(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		id := w.endpoint(promptly)
		w.setPaused(id, true)
		stop := w.start()
		time.Sleep(settle)
		w.breakSQL()
		w.queue(newDeliveries(id, 1, 5)...)
		time.Sleep(settle)
		lanes := w.sender.lanes
		require.True(t, lanes.hasJobs(), "its jobs are on their way to SQL")

		stop()
		lanes.forget(time.Time{})
		assert.Empty(t, lanes.lanes)
		assert.Empty(t, lanes.waiting)
		assert.Empty(t, lanes.timers)
		assert.Empty(t, lanes.ready.tenants)
	})
}
