package projector

import (
	"slices"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
)

const (
	// maxWait is how much later a pending delivery may show in a busy log.
	maxWait = 3 * time.Second
	// busyEntries is the size of a poll from which entries wait. Below it, the rows that would be saved do not matter.
	busyEntries     = 200
	maxWaitingBytes = 40 << 20
	// maxOverdueBytes is how much leaves at once for having waited long enough. A slow database might never write them all in time.
	maxOverdueBytes = maxWaitingBytes / 4
)

// polledEntry is a log entry, and the record that it came in.
type polledEntry struct {
	task  *consumer.Task
	entry *hookferryv1.LogEntry
	// bytes is about what the entry takes in memory.
	bytes  int
	waited bool
}

// coalescer lets an event's entry wait for its first result. Written together, they cost one row for the delivery. Written
// apart, they cost a second version of the row, and a second entry in each index. Results never wait.
type coalescer struct {
	byRef map[string]*waitingEntry
	// queue is in order of arrival. It still has those that left early, emptied.
	queue []*waitingEntry
	bytes int
	// written has the refs whose results may have overtaken their events, for this period of maxWait and the last.
	written     [2]map[string]bool
	periodBegan time.Time
}

type waitingEntry struct {
	polledEntry
	until time.Time
}

func newCoalescer() *coalescer {
	return &coalescer{byRef: map[string]*waitingEntry{}, written: [2]map[string]bool{{}, {}}}
}

// add takes a poll's entries. It returns those to write now, with the ones that have waited long enough, and those that
// begin to wait.
func (w *coalescer) add(polled []polledEntry, now time.Time) (due, kept []polledEntry) {
	if now.Sub(w.periodBegan) >= maxWait {
		w.written, w.periodBegan = [2]map[string]bool{{}, w.written[0]}, now
	}
	var queued []polledEntry
	for _, each := range polled {
		if ref := each.entry.GetEventRef(); len(polled) >= busyEntries && isOnlyQueued(each.entry) {
			queued = append(queued, each)
		} else if w.written[0][ref], due = true, append(due, each); w.byRef[ref] != nil {
			due = append(due, w.release(w.byRef[ref]))
		}
	}
	for floor := w.bytes - maxOverdueBytes; len(w.queue) > 0 && (w.queue[0].entry == nil || w.bytes > floor && !now.Before(w.queue[0].until)); {
		if w.queue[0].entry != nil {
			due = append(due, w.release(w.queue[0]))
		}
		w.queue[0], w.queue = nil, w.queue[1:]
	}
	// When it is full, new entries are written at once. Evicting older ones instead would let none wait long enough.
	for _, each := range queued {
		ref := each.entry.GetEventRef()
		if w.written[0][ref] || w.written[1][ref] || w.byRef[ref] != nil || w.bytes+each.bytes > maxWaitingBytes {
			due = append(due, each)
			continue
		}
		waiting := &waitingEntry{each, now.Add(maxWait)}
		w.byRef[ref], w.queue, w.bytes, kept = waiting, append(w.queue, waiting), w.bytes+each.bytes, append(kept, each)
	}
	return due, kept
}

func (w *coalescer) release(waiting *waitingEntry) (released polledEntry) {
	released, waiting.polledEntry = waiting.polledEntry, polledEntry{}
	delete(w.byRef, released.entry.GetEventRef())
	w.bytes, released.waited = w.bytes-released.bytes, true
	return released
}

// nextDue is the zero time if nothing waits.
func (w *coalescer) nextDue() time.Time {
	if len(w.queue) == 0 {
		return time.Time{}
	}
	return w.queue[0].until
}

// isOnlyQueued reports whether the entry says nothing but that fan-out has queued an event's deliveries.
func isOnlyQueued(entry *hookferryv1.LogEntry) bool {
	return len(entry.GetEvent().GetData()) > 0 && len(entry.GetDeliveries()) > 0 &&
		!slices.ContainsFunc(entry.GetDeliveries(), func(state *hookferryv1.DeliveryState) bool {
			return state.GetStatus() != delivery.Pending || state.GetAttempt() != nil || state.GetReplayOf() != ""
		})
}
