package sender

import (
	"hash/maphash"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
)

const (
	// Any lane may know fewKnownIDs ids. It may know up to maxKnownIDs while all lanes together know fewer than maxAllKnownIDs.
	fewKnownIDs, maxKnownIDs, maxAllKnownIDs = 1000, 100_000, 1_000_000
	// reloadInterval is how often a queue that had too many ids is listed again.
	reloadInterval = time.Minute
)

var idSeed = maphash.MakeSeed()

// queueKnowledge is what a lane knows of its key queue without a query. It only lets jobs go around SQL: the way through SQL is
// always right, and all jobs take it while the lane is not sure.
type queueKnowledge struct {
	rows, revision int64
	// isStale says that someone else has changed the queue since it was listed, at listedAt.
	isStale  bool
	listedAt time.Time
	// ids has a hash of each key that has rows, and of each delivery that is remembered as ended. It is complete if isSure.
	ids    map[uint64]struct{}
	isSure bool
	// allKnown counts the ids of all lanes.
	allKnown *int
}

func (q *queueKnowledge) mayHave(id string) bool {
	if len(q.ids) == 0 {
		return !q.isSure
	}
	_, has := q.ids[maphash.String(idSeed, id)]
	return has
}

// add reports whether the id may be new.
func (q *queueKnowledge) add(id string) bool {
	if !q.isSure || q.mayHave(id) {
		return !q.isSure
	}
	if len(q.ids) >= maxKnownIDs || len(q.ids) >= fewKnownIDs && *q.allKnown >= maxAllKnownIDs {
		q.forget()
		return true
	}
	if q.ids == nil {
		q.ids = map[uint64]struct{}{}
	}
	q.ids[maphash.String(idSeed, id)] = struct{}{}
	*q.allKnown++
	return true
}

func (q *queueKnowledge) forget() {
	*q.allKnown -= len(q.ids)
	q.ids, q.isSure = nil, false
}

// replace takes a whole list of the queue's ids.
func (q *queueKnowledge) replace(queue keyqueue.Queue, ids []string, now time.Time) {
	q.forget()
	q.rows, q.revision, q.isStale, q.isSure, q.listedAt = queue.Size, queue.Revision, false, true, now
	for _, id := range ids {
		q.add(id)
	}
}

// noteApplied takes the result of the lane's own change.
func (q *queueKnowledge) noteApplied(applied *keyqueue.Applied) {
	q.rows, q.revision, q.isStale = applied.Size, applied.Revision, q.isStale || applied.Before != q.revision
	*q.allKnown -= len(q.ids)
	for _, id := range applied.Emptied {
		delete(q.ids, maphash.String(idSeed, id))
	}
	if *q.allKnown += len(q.ids); len(q.ids) == 0 {
		q.ids = nil // A map never shrinks.
	}
}

// needsListing reports whether the queue's ids should be read again.
func (q *queueKnowledge) needsListing(queue keyqueue.Queue, now time.Time) bool {
	if q.isSure {
		return q.isOutdated(queue)
	}
	return queue.Size+queue.Ended < fewKnownIDs || now.Sub(q.listedAt) > reloadInterval
}

func (q *queueKnowledge) isOutdated(queue keyqueue.Queue) bool {
	return q.isStale || queue.Revision != q.revision
}
