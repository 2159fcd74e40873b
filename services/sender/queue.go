package sender

import "slices"

// queueState says where an endpoint's waiting jobs are. docs/architecture.md draws the transitions.
type queueState int

const (
	// inMemory has no job in SQL that it has not read.
	inMemory queueState = iota
	// spilling has jobs on their way to SQL, and none there to read yet.
	spilling
	// draining has jobs in SQL to read.
	draining
	// closed has given its jobs up to the partition's next owner.
	closed
)

// queue is one endpoint's jobs, first in, first out, whether they are in memory or parked
// in SQL. It does no I/O: it asks the backlog for work, and is told when that is done.
type queue struct {
	state queueState
	// jobs are those in memory: parked ones that were read ahead, then new ones.
	jobs    []job
	backlog *backlogOps

	// unwritten counts the jobs that are on their way to SQL.
	unwritten int
	// cursor is the offset from which rows are read next.
	cursor int64
	// reading says that a read has been asked for.
	reading bool
	// loaded has the offsets of the rows that were read and are not yet deleted.
	loaded map[int64]struct{}
	// prefetched is the sum of the jobs' prefetchedBytes.
	prefetched int
	// lastSize is the payload's size in the row that was read last.
	lastSize int
}

// backlogOps is the work that queues have asked of SQL, and the memory that their reads have taken.
type backlogOps struct {
	toPark []job
	// toDelete have had their outcomes acknowledged.
	toDelete []job
	toRead   []laneKey

	prefetched int
	// draining counts the queues in that state.
	draining int
}

func (q *queue) enter(state queueState) {
	if q.state == draining {
		q.backlog.draining--
	}
	if q.state = state; state == draining {
		q.backlog.draining++
	}
}

// hasJobs reports whether the queue has a job anywhere.
func (q *queue) hasJobs() bool { return len(q.jobs) > 0 || q.state == spilling || q.state == draining }

// push adds a job from Kafka. Behind jobs in SQL it goes there too, which keeps the order.
func (q *queue) push(j job) {
	switch q.state {
	case inMemory:
		q.jobs = append(q.jobs, j)
	case spilling, draining:
		q.park(j)
	}
}

// pushFront takes back a job that had its turn and made no attempt.
func (q *queue) pushFront(j job) {
	switch {
	case q.state == closed:
	case j.parked():
		j.dropPayload()
		q.insert(j)
	case q.state == inMemory:
		q.insert(j)
	default:
		q.park(j)
	}
}

// insert keeps parked jobs before the others, and each kind in the order of its offsets.
func (q *queue) insert(j job) {
	at := slices.IndexFunc(q.jobs, func(other job) bool {
		if other.parked() != j.parked() {
			return j.parked()
		}
		return other.offset > j.offset
	})
	if at < 0 {
		at = len(q.jobs)
	}
	q.jobs = slices.Insert(q.jobs, at, j)
}

func (q *queue) pop() job {
	head := q.jobs[0]
	q.jobs[0], q.jobs = job{}, q.jobs[1:]
	if len(q.jobs) == 0 {
		q.jobs = nil
	}
	q.addPrefetched(-head.prefetchedBytes())
	return head
}

func (q *queue) addPrefetched(bytes int) {
	q.prefetched += bytes
	q.backlog.prefetched += bytes
}

func (q *queue) park(j job) {
	if q.unwritten++; q.state == inMemory {
		q.enter(spilling)
	}
	q.backlog.toPark = append(q.backlog.toPark, j)
}

// spill parks all at once: parking each job only after it had waited would hold the window for as long.
func (q *queue) spill() {
	var kept []job
	for _, j := range q.jobs {
		if j.parked() {
			kept = append(kept, j)
		} else {
			q.park(j)
		}
	}
	q.jobs = kept
}

// noteWritten takes a job that has arrived in SQL.
func (q *queue) noteWritten(j job) {
	if q.state != closed {
		q.unwritten--
		q.rewind(j.offset)
	}
}

// rewind notes an unread row. It may lie below the cursor, as when an earlier owner had its record under way.
func (q *queue) rewind(offset int64) {
	q.cursor = min(q.cursor, offset)
	q.enter(draining)
}

// noteRowCount takes the number of rows that SQL has. Those that the queue does not know of are an earlier owner's.
func (q *queue) noteRowCount(rows int64) {
	if (q.state == inMemory || q.state == spilling) && rows > int64(len(q.loaded)) {
		q.rewind(0)
		// The records in memory may be among those rows.
		q.spill()
	}
}

// askToRead asks for the next rows, unless there are none or it has asked already.
func (q *queue) askToRead(key laneKey) {
	if q.state == draining && !q.reading {
		q.reading, q.backlog.toRead = true, append(q.backlog.toRead, key)
	}
}

// noteRead takes rows, as far as their payloads fit in room bytes. An empty queue takes at least one,
// if need be without its payload. isLast says that no rows follow these.
func (q *queue) noteRead(rows []job, isLast bool, room int) {
	if q.reading = false; q.state == closed {
		return
	}
	if q.loaded == nil {
		q.loaded = map[int64]struct{}{}
	}
	for _, j := range rows {
		if _, known := q.loaded[j.offset]; !known {
			if q.lastSize = j.size; j.prefetchedBytes() > room {
				if len(q.jobs) > 0 {
					return
				}
				j.dropPayload()
			}
			room -= j.prefetchedBytes()
			q.addPrefetched(j.prefetchedBytes())
			q.loaded[j.offset], q.jobs = struct{}{}, append(q.jobs, j)
		}
		q.cursor = j.offset + 1
	}
	switch {
	case isLast && q.unwritten > 0:
		q.enter(spilling)
	case isLast:
		q.enter(inMemory)
	}
}

// noteDeleted takes a row that is gone from SQL.
func (q *queue) noteDeleted(j job) { delete(q.loaded, j.offset) }

// dropPrefetched gives up what was read ahead, for a queue that will not move for a while. The first job stays,
// without its payload: it tells when the queue has waited too long or is cancelled.
func (q *queue) dropPrefetched() {
	// A read under way would move the cursor past what is given up.
	if q.reading || len(q.jobs) == 0 || !q.jobs[0].parked() || len(q.jobs) == 1 && q.prefetched == 0 {
		return
	}
	q.spill()
	for _, j := range q.jobs[1:] {
		delete(q.loaded, j.offset)
		q.rewind(j.offset)
	}
	q.addPrefetched(-q.prefetched)
	q.jobs = []job{q.jobs[0]}
	q.jobs[0].dropPayload()
}

func (q *queue) close() {
	q.addPrefetched(-q.prefetched)
	q.jobs, q.loaded = nil, nil
	q.enter(closed)
}
