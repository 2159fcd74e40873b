package sender

import (
	"cmp"
	"slices"
)

// queueState says where an endpoint's waiting jobs are. docs/develop/sender.md draws the transitions.
type queueState int

const (
	// inMemory has no unread rows in SQL.
	inMemory queueState = iota
	// spilling has jobs on their way to SQL, and none there to read yet.
	spilling
	// draining has jobs in SQL to read.
	draining
	// closed has dropped its jobs, which the partition's next owner reads again.
	closed
)

// queue is one endpoint's jobs, first in, first out, whether they are in memory or parked in SQL. It does no I/O: it adds
// requests to backlogOps, and the backlog worker reports back through the note methods.
type queue struct {
	state queueState
	// jobs are those in memory: parked ones that were read ahead, then new ones.
	jobs    []job
	backlog *backlogOps

	// unwritten counts the jobs that are on their way to SQL.
	unwritten int
	// cursor is the offset from which rows are read next.
	cursor int64
	// reading is true from askToRead until noteRead.
	reading bool
	// loaded has the offsets of the rows that were read and are not yet deleted.
	loaded map[int64]struct{}
	// prefetched is the sum of the jobs' prefetchedBytes.
	prefetched int
	// lastSize is the payload's size in the row that was read last.
	lastSize int
}

func (q *queue) enter(state queueState) {
	if q.state == draining {
		q.backlog.draining--
	}
	if q.state = state; state == draining {
		q.backlog.draining++
	}
}

// hasJobs reports whether the queue has a job, in memory or in SQL.
func (q *queue) hasJobs() bool { return len(q.jobs) > 0 || q.state == spilling || q.state == draining }

// push adds a job from Kafka. If earlier jobs are in SQL or on their way there, it is parked too, which keeps the order.
func (q *queue) push(j job) {
	switch q.state {
	case inMemory:
		q.jobs = append(q.jobs, j)
	case spilling, draining:
		q.park(j)
	}
}

// pushFront puts back the jobs whose turn ended without an attempt.
func (q *queue) pushFront(jobs ...job) {
	var back []job
	for _, j := range jobs {
		switch {
		case q.state == closed:
		case j.parked():
			j.dropPayload()
			back = append(back, j)
		case q.state == inMemory:
			back = append(back, j)
		default:
			q.park(j)
		}
	}
	if len(back) == 0 {
		return
	}
	// The line may be long, so it is moved once, and only its front is sorted.
	last := slices.MaxFunc(back, byPlace)
	front := slices.IndexFunc(q.jobs, func(other job) bool { return byPlace(other, last) > 0 })
	if front < 0 {
		front = len(q.jobs)
	}
	q.jobs = slices.Insert(q.jobs, front, back...)
	slices.SortStableFunc(q.jobs[:front+len(back)], byPlace)
}

// byPlace puts parked jobs before the others, and each kind in the order of its offsets.
func byPlace(a, b job) int {
	return cmp.Or(countIf(b.parked())-countIf(a.parked()), cmp.Compare(a.offset, b.offset))
}

// take removes the first jobs. They still share the queue's array, so the caller clears them when it is done.
func (q *queue) take(count int) []job {
	taken := q.jobs[:count:count]
	if q.jobs = q.jobs[count:]; len(q.jobs) == 0 {
		q.jobs = nil
	}
	for _, j := range taken {
		q.addPrefetched(-j.prefetchedBytes())
	}
	return taken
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

// spill parks all jobs in memory at once. Parking each only after its own wait would keep the window full for that long.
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

// noteWritten records that a job has been written to SQL.
func (q *queue) noteWritten(j job) {
	if q.state != closed {
		q.unwritten--
		q.rewind(j.offset)
	}
}

// rewind records that there is an unread row at offset. That may be below the cursor, as when a request was in flight while
// later jobs were parked.
func (q *queue) rewind(offset int64) {
	q.cursor = min(q.cursor, offset)
	q.enter(draining)
}

// noteRowCount takes the number of the queue's rows in SQL. Rows that it did not know of were parked by a previous owner.
func (q *queue) noteRowCount(rows int64) {
	if (q.state == inMemory || q.state == spilling) && rows > int64(len(q.loaded)) {
		q.rewind(0)
		// The jobs in memory may duplicate those rows. Parking them merges the two.
		q.spill()
	}
}

// askToRead asks for the next rows, unless there are none or it has asked already.
func (q *queue) askToRead(key laneKey) {
	if q.state == draining && !q.reading {
		q.reading, q.backlog.toRead = true, append(q.backlog.toRead, key)
	}
}

// noteRead adds rows to the queue while their payloads fit in room bytes. An empty queue takes at least one, without its
// payload if necessary. isLast says that no rows follow these.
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

// noteDeleted records that a job's row has been deleted.
func (q *queue) noteDeleted(j job) { delete(q.loaded, j.offset) }

// dropPrefetched frees the prefetched rows of a queue that will not move for a while. The first job stays, without its payload,
// so that the lane notices when that job expires or is cancelled.
func (q *queue) dropPrefetched() {
	// A read in progress would move the cursor past the dropped rows.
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
