package sender

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// sweptQueues is what the latest sweep of the key queues found.
type sweptQueues struct {
	// owners were assigned before the sweep began, so it saw all that their previous owners had committed.
	owners     map[int32]*consumer.Assignment
	byEndpoint map[string]keyqueue.Queue
	// orderedLanes are the open lanes that have an ordered queue.
	orderedLanes map[*lane]struct{}
}

// sweepQueues finds the queues of newly assigned partitions, and the changes that others have made, such as giving up a delivery.
// Errors are ignored, as in sweep.
func (w *keyQueueWorker) sweepQueues(ctx context.Context) {
	owners := w.ownersByPartition()
	sweeping, cancel := context.WithTimeout(ctx, backlogTimeout)
	defer cancel()
	queues, err := w.KeyQueue.ReadBySenders(sweeping)
	if err != nil {
		return
	}
	var owned []laneKey
	for _, queue := range queues {
		if owner := owners[queue.Partition]; owner != nil {
			owned = append(owned, laneKey{owner, queue.EndpointID})
		}
	}
	if unknown := w.lanes.endpointsWithoutLane(owned); len(unknown) > 0 {
		w.endpoints.refresh(context.WithoutCancel(ctx), unknown)
	}
	for toList := w.lanes.noteSwept(owners, queues); len(toList) > 0 && sweeping.Err() == nil; {
		// A new owner may have a great many to list, which must not hold up the other lanes.
		if toList = toList[w.listSome(sweeping, owners, toList):]; len(toList) > 0 {
			w.serveLanes(ctx)
		}
	}
}

// listSome tries to list the ids of the first queue, or of the first few if they are small. It returns their number.
func (w *keyQueueWorker) listSome(ctx context.Context, owners map[int32]*consumer.Assignment, queues []keyqueue.Queue) int {
	const idsAtOnce = maxIndexIDs / 10
	var endpointIDs []string
	var total int64
	for _, queue := range queues[:min(len(queues), sqldb.MaxInList)] {
		if total += queue.Size + queue.Ended; total > idsAtOnce && len(endpointIDs) > 0 {
			break
		}
		endpointIDs = append(endpointIDs, queue.EndpointID)
	}
	// A lane can tell that a list of its own is too long, but not that another queue has cut it short.
	if ids, whole, err := w.KeyQueue.Occupied(ctx, endpointIDs, maxIndexIDs+1); err == nil && (whole || len(endpointIDs) == 1) {
		for _, queue := range queues[:len(endpointIDs)] {
			w.lanes.noteListed(laneKey{owners[queue.Partition], queue.EndpointID}, queue, ids[queue.EndpointID])
		}
	}
	return len(endpointIDs)
}

// orderedQueueOf creates the lane's ordered queue if necessary. Its index starts out complete only if the sweep found no key queue
// for the endpoint.
func (s *scheduler) orderedQueueOf(l *lane) *orderedQueue {
	if l.ordered == nil {
		_, hasQueue := s.swept.byEndpoint[l.endpointID]
		l.ordered = newOrderedQueue(&s.keyQueue, &s.backlog)
		l.ordered.index.isComplete = !hasQueue && s.swept.owners[l.owner.Partition()] == l.owner
		s.swept.orderedLanes[l] = struct{}{}
	}
	return l.ordered
}

// detach stops reading a key queue that belongs to another partition's lane, or to a pull endpoint. If this lane later stores a job
// in it, the key queue moves to this partition.
func (o *orderedQueue) detach() {
	o.unloadFree()
	o.index.invalidate()
	o.index.rows, o.index.revision, o.dueAt = 0, 0, time.Time{}
}

// noteSwept tells the lanes of changes that others made to their queues, and creates the missing lanes. It returns the queues whose
// ids must be listed.
func (s *scheduler) noteSwept(owners map[int32]*consumer.Assignment, queues []keyqueue.Queue) (toList []keyqueue.Queue) {
	byEndpoint, withRows := make(map[string]keyqueue.Queue, len(queues)), 0
	var owned []laneKey
	for _, queue := range queues {
		if byEndpoint[queue.EndpointID] = queue; owners[queue.Partition] != nil {
			owned, withRows = append(owned, laneKey{owners[queue.Partition], queue.EndpointID}), withRows+countIf(queue.Size > 0)
		}
	}
	s.update(func(time.Time) {
		s.swept.owners, s.swept.byEndpoint, s.backlog.keyQueues = owners, byEndpoint, withRows
	})
	updateEach(s, owned, func(key laneKey, now time.Time) { s.orderedQueueOf(s.laneOf(key, now)) })
	s.updateLanes(s.swept.orderedLanes, func(l *lane, now time.Time) {
		queue, exists := byEndpoint[l.endpointID]
		o := l.ordered
		switch {
		case owners[l.owner.Partition()] != l.owner, l.gate.isPull():
			return
		case exists && queue.Partition != l.owner.Partition():
			o.detach()
		case !o.index.isOutdated(queue) && !o.index.needsListing(queue, now):
			return
		default:
			if o.noteChanged(queue, now) {
				toList = append(toList, queue)
			}
		}
		s.refresh(l, now)
	})
	return toList
}

// noteChanged takes a queue's state after another's change, and reports whether its ids must be listed.
func (o *orderedQueue) noteChanged(queue keyqueue.Queue, now time.Time) (mustList bool) {
	// A row in memory may have been given up.
	o.unloadFree()
	for k := range o.inTurn {
		o.unload(k)
	}
	if queue.Revision == 0 {
		o.index.replace(queue, nil, now)
		return false
	}
	o.readBy(now)
	o.isSeparated = false
	mustList = o.index.needsListing(queue, now)
	// It stays stale until the list comes.
	o.index.rows, o.index.revision, o.index.isStale = queue.Size, queue.Revision, mustList
	return mustList
}

// noteListed gives a lane the ids of its queue. If the lane has changed the queue since the sweep, it waits for the next one.
func (s *scheduler) noteListed(key laneKey, queue keyqueue.Queue, ids []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l := s.lanes[key]; l != nil && l.ordered != nil && l.ordered.index.revision == queue.Revision {
		l.ordered.index.replace(queue, ids, time.Now())
	}
}
