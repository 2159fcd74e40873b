package sender

import (
	"hash/maphash"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
)

const (
	// Any index may have smallIndexIDs ids. It may have up to maxIndexIDs while all together have fewer than maxTotalIndexIDs.
	smallIndexIDs, maxIndexIDs, maxTotalIndexIDs = 1000, 100_000, 1_000_000
	// reloadInterval is how often a queue that had too many ids is listed again.
	reloadInterval = time.Minute
)

var idSeed = maphash.MakeSeed()

// keyIndex tells a lane, without a query, which keys have rows in its key queue. A job whose key has none can bypass SQL. While the
// index is incomplete, every job goes through SQL, which is slower but always correct.
type keyIndex struct {
	rows, revision int64
	// isStale says that someone else has changed the queue since it was listed, at listedAt.
	isStale  bool
	listedAt time.Time
	// ids has a hash of each key that has rows, and of each delivery that is remembered as ended.
	ids        map[uint64]struct{}
	isComplete bool
	// totalIDs counts the ids of all lanes.
	totalIDs *int
}

func (q *keyIndex) mayHave(id string) bool {
	if len(q.ids) == 0 {
		return !q.isComplete
	}
	_, has := q.ids[maphash.String(idSeed, id)]
	return has
}

// add inserts an id, and reports whether it may be new. It invalidates an index that is full.
func (q *keyIndex) add(id string) bool {
	if !q.isComplete || q.mayHave(id) {
		return !q.isComplete
	}
	if len(q.ids) >= maxIndexIDs || len(q.ids) >= smallIndexIDs && *q.totalIDs >= maxTotalIndexIDs {
		q.invalidate()
		return true
	}
	if q.ids == nil {
		q.ids = map[uint64]struct{}{}
	}
	q.ids[maphash.String(idSeed, id)] = struct{}{}
	*q.totalIDs++
	return true
}

func (q *keyIndex) invalidate() {
	*q.totalIDs -= len(q.ids)
	q.ids, q.isComplete = nil, false
}

// replace takes a whole list of the queue's ids.
func (q *keyIndex) replace(queue keyqueue.Queue, ids []string, now time.Time) {
	q.invalidate()
	q.rows, q.revision, q.isStale, q.isComplete, q.listedAt = queue.Size, queue.Revision, false, true, now
	for _, id := range ids {
		q.add(id)
	}
}

// noteApplied takes the result of the lane's own change.
func (q *keyIndex) noteApplied(applied *keyqueue.Applied) {
	q.rows, q.revision, q.isStale = applied.Size, applied.Revision, q.isStale || applied.Before != q.revision
	*q.totalIDs -= len(q.ids)
	for _, id := range applied.Emptied {
		delete(q.ids, maphash.String(idSeed, id))
	}
	if *q.totalIDs += len(q.ids); len(q.ids) == 0 {
		q.ids = nil // A map never shrinks.
	}
}

// needsListing reports whether the queue's ids should be read again.
func (q *keyIndex) needsListing(queue keyqueue.Queue, now time.Time) bool {
	if q.isComplete {
		return q.isOutdated(queue)
	}
	return queue.Size+queue.Ended < smallIndexIDs || now.Sub(q.listedAt) > reloadInterval
}

func (q *keyIndex) isOutdated(queue keyqueue.Queue) bool {
	return q.isStale || queue.Revision != q.revision
}
