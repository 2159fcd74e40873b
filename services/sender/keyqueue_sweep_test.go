package sender

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

func endpointNames(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint("e", i))
	}
	return names
}

// addWaitingQueues gives each endpoint a key that waits for a retry, as if another sender had left them.
func (h *harness) addWaitingQueues(partition int32, endpointIDs []string) {
	changes := keyqueue.Changes{Partitions: map[string]int32{}}
	for _, id := range endpointIDs {
		changes.Partitions[id] = partition
		changes.Add = append(changes.Add, keyqueue.Row{
			DeliveryID: "d" + id, EndpointID: id, KeyID: "k" + id, Since: time.Now(), DueAt: time.Now().Add(time.Hour), Attempt: 2, Record: []byte{1},
		})
	}
	_, err := h.config.KeyQueue.Apply(h.t.Context(), changes)
	require.NoError(h.t, err)
}

func TestWritesDoNotWaitUntilAllNewQueuesAreListed(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		const queues = 3 * sqldb.MaxInList
		h.start()
		time.Sleep(shortWait + sweepInterval/3)
		lanes := h.sender.lanes
		listed := func() (count int) {
			lanes.update(func(time.Time) {
				for l := range lanes.swept.orderedLanes {
					count += countIf(l.ordered.index.isComplete && len(l.ordered.index.ids) == 1 && l.ordered.index.mayHave("k"+l.endpointID))
				}
			})
			return count
		}
		h.addWaitingQueues(0, endpointNames(queues))

		// The write is requested during the sweep that finds the queues.
		listedBefore := make(chan int, 1)
		lanes.update(func(time.Time) {
			policyOf := lanes.policyOf
			lanes.policyOf = func(id string, since time.Time) policy {
				lanes.policyOf = policyOf
				owner, row := lanes.swept.owners[0], keyqueue.Row{DeliveryID: "other", EndpointID: "other"}
				lanes.keyQueue.toApply.push(keyQueueOp{kind: opRemove, row: row, owner: owner, then: func() { listedBefore <- listed() }})
				return policyOf(id, since)
			}
		})
		assert.LessOrEqual(t, <-listedBefore, sqldb.MaxInList)
		time.Sleep(sweepInterval / 2)
		assert.Equal(t, queues, listed())
	})
}

func TestWorkOnAllLanesLetsOthersStartMeanwhile(t *testing.T) {
	queues := make([]keyqueue.Queue, 1000)
	for i := range queues {
		queues[i] = keyqueue.Queue{EndpointID: fmt.Sprint("e", i), Size: 1, Revision: 1}
	}
	var held, longest, all int
	s := newScheduler(Config{MaxInFlight: 1}, nil, nil)
	s.policyOf = func(string, time.Time) policy {
		// The end of each update clears this.
		if !s.asleep {
			s.asleep, held = true, 0
		}
		held, all = held+1, all+1
		longest = max(longest, held)
		return policy{}
	}
	s.noteSwept(map[int32]*consumer.Assignment{0: {}}, queues)
	s.refreshAll()
	assert.Equal(t, 2*len(queues), all)
	assert.Less(t, longest, len(queues)/4)
}

func TestAListDoesNotUndoWhatALaneHasChangedSinceTheSweep(t *testing.T) {
	s, key := newScheduler(Config{}, nil, nil), laneKey{&consumer.Assignment{}, "e"}
	known := &s.orderedQueueOf(s.laneOf(key, time.Now())).index
	swept := keyqueue.Queue{EndpointID: "e", Ended: 1, Revision: 1}
	require.True(t, s.lanes[key].ordered.noteChanged(swept, time.Now()))
	known.noteApplied(&keyqueue.Applied{Queue: keyqueue.Queue{Size: 1, Revision: 2}, Before: 1})
	s.noteListed(key, swept, []string{"ended", "key"})
	assert.EqualValues(t, 1, known.rows)
	assert.True(t, known.needsListing(keyqueue.Queue{Size: 1, Revision: 2}, time.Now()))
}

func TestALaneInUseIsNotReadAfterAllQueuesThatWereOnlyFound(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		// Reading all of these takes 40 rounds.
		endpointIDs := endpointNames(2000)
		require.NoError(t, h.store.Endpoints.Batch(t.Context(), false, func(batch *controldb.EndpointBatch) (err error) {
			for _, id := range endpointIDs {
				err = errors.Join(err, batch.Create(t.Context(), &endpoint.Endpoint{ID: id, Tenant: id, Ordered: true}, 1))
			}
			return err
		}))
		found, other := h.receiver(ordered), h.receiver(ordered)
		h.start()
		time.Sleep(shortWait)
		other.publish(1, "a")
		time.Sleep(time.Second)
		lanes := h.sender.lanes
		var partition int32
		lanes.updateLanes(lanes.swept.orderedLanes, func(l *lane, _ time.Time) { partition = l.owner.Partition() })
		h.addWaitingQueues(partition, append(endpointIDs, found.id))
		for !lanes.hasJobs() {
			time.Sleep(minRoundInterval)
		}

		// The keys of a lane with an incomplete index go through SQL.
		lanes.updateLanes(lanes.swept.orderedLanes, func(l *lane, _ time.Time) { l.ordered.index.invalidate() })
		found.publish(1, "b")
		other.publish(1, "c")
		time.Sleep(15 * minRoundInterval)
		assert.Equal(t, upTo(1), found.got("b"))
		assert.Equal(t, upTo(1), other.got("c"))

		time.Sleep(shortWait)
		lanes.updateLanes(lanes.waiting, func(l *lane, now time.Time) {
			require.True(t, l.ordered.dueAt.After(now), "every queue is read in the end")
		})
	})
}
