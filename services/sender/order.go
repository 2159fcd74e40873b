package sender

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
)

// orderedQueue has a lane's ordered jobs, by key. It gives out a key's next jobs only when its earlier ones have ended. Like queue,
// it does no I/O. docs/develop/ordering.md explains why its rules are enough.
type orderedQueue struct {
	// direct has the keys whose jobs are all in memory. stored has those whose jobs are in the key queue, while memory has work for them.
	direct, stored map[string]*orderedKey
	// free has the keys that have a job in memory and no turn, by keyClass.
	free [keyClasses]fifo[*orderedKey]
	// inTurn has the others, and retryTurns counts the turns that are retries.
	inTurn     map[*orderedKey]struct{}
	retryTurns int
	// directJobs counts the jobs that wait in direct keys, and freeRows those of the stored keys in free.
	directJobs, freeRows int
	// pendingOutcomes is the sum of the keys' own counts.
	pendingOutcomes int
	// prefetched is the sum of the waiting jobs' prefetchedBytes, and lastSize is the payload's size in the row that was read last.
	prefetched, lastSize int

	index keyIndex
	// dueAt is when the key queue next has a key to read, or zero. reading is true from the request for it until noteRead.
	dueAt   time.Time
	reading bool
	// isInUse is false until the lane's first job from Kafka, or its first read.
	isInUse bool
	// isSeparated says that each row has a key to itself, because the endpoint is no longer ordered.
	isSeparated bool

	ops     *keyQueueOps
	backlog *backlogOps
}

// orderedKey is one ordering key of one endpoint.
type orderedKey struct {
	id    string
	queue *orderedQueue
	// jobs wait in memory. taken are in a turn, which began at takenAt, and have no outcome yet.
	jobs, taken []job
	takenAt     time.Time
	isFree      bool
	isStored    bool
	// pendingAdds counts the rows that are on their way to SQL, and pendingOutcomes the outcomes that are.
	pendingAdds, pendingOutcomes int
}

func newOrderedQueue(ops *keyQueueOps, backlog *backlogOps) *orderedQueue {
	return &orderedQueue{
		direct: map[string]*orderedKey{}, stored: map[string]*orderedKey{}, inTurn: map[*orderedKey]struct{}{},
		index: keyIndex{totalIDs: &ops.indexedIDs}, ops: ops, backlog: backlog,
	}
}

// hasJobs reports whether there is a job, in memory or in SQL.
func (o *orderedQueue) hasJobs() bool {
	return o != nil && (len(o.direct)+len(o.stored) > 0 || o.index.rows > 0)
}

// push adds a job from Kafka. If its key may have rows, it follows them to SQL. So does a job that may have ended already.
func (o *orderedQueue) push(j job) {
	k := o.key(keyqueue.KeyOf(j.delivery))
	j.key = k
	if k.isStored || o.index.mayHave(k.id) || o.index.mayHave(j.delivery.GetId()) {
		o.store(k)
		o.ops.add(j, false)
	} else {
		k.jobs = append(k.jobs, j)
		o.directJobs++
	}
	o.reconcile(k)
}

func (o *orderedQueue) key(id string) *orderedKey {
	if k := o.direct[id]; k != nil {
		return k
	}
	if k := o.stored[id]; k != nil {
		return k
	}
	k := &orderedKey{id: id, queue: o}
	o.direct[id] = k
	return k
}

// isBusy reports whether the key's first row is in memory, or has an outcome that SQL does not know yet.
func (k *orderedKey) isBusy() bool { return len(k.jobs) > 0 || k.hasTurn() || k.pendingOutcomes > 0 }

func (k *orderedKey) hasTurn() bool { return !k.takenAt.IsZero() }

// reconcile lists a key as free if its next job may go, and forgets it once memory has nothing left for it.
func (o *orderedQueue) reconcile(k *orderedKey) {
	switch {
	case len(k.jobs) > 0 && !k.hasTurn() && !k.isFree:
		k.isFree = true
		o.free[k.class()].push(k)
		o.freeRows += countIf(k.isStored) * len(k.jobs)
	case k.isBusy() || k.pendingAdds > 0:
	case k.isStored:
		delete(o.stored, k.id)
	default:
		delete(o.direct, k.id)
	}
}

// noteRemoved notes that jobs no longer wait in memory.
func (o *orderedQueue) noteRemoved(jobs []job, isStored bool) {
	if !isStored {
		o.directJobs -= len(jobs)
		return
	}
	for _, j := range jobs {
		o.addPrefetched(-j.prefetchedBytes())
	}
}

func (o *orderedQueue) addPrefetched(bytes int) {
	o.prefetched += bytes
	o.backlog.prefetched += bytes
}

// close drops the jobs, which the partition's next owner reads again. Turns still get their outcomes to SQL.
func (o *orderedQueue) close() {
	if o == nil {
		return
	}
	o.unloadFree()
	o.clearFree(classDirect)
	for k := range o.inTurn {
		o.noteRemoved(k.jobs, k.isStored)
		k.jobs = nil
	}
	o.index.invalidate()
}
