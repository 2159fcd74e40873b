package sender

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// probeSpacing bounds the requests with which all lanes together look whether a fault of ours has passed.
const probeSpacing = 20 * time.Millisecond

// heldLanes are the lanes whose jobs the sender holds back of its own accord. The scheduler's lock guards it.
type heldLanes struct {
	failing, unreachable map[*lane]struct{}
	// recovered says that one of the unreachable lanes has made an attempt, so the others may be able to.
	recovered bool
	retriedAt time.Time
}

func newHeldLanes() heldLanes {
	return heldLanes{failing: map[*lane]struct{}{}, unreachable: map[*lane]struct{}{}}
}

func (h *heldLanes) note(l *lane) {
	delete(h.failing, l)
	delete(h.unreachable, l)
	switch hold := l.gate.hold(); {
	case !l.queue.hasJobs() && !l.gate.inTrial || l.queue.state == closed:
	case hold == failing:
		h.failing[l] = struct{}{}
	case hold == ourFault:
		h.unreachable[l] = struct{}{}
	}
}

func (h *heldLanes) leastPause() time.Duration {
	return time.Duration(len(h.unreachable)) * probeSpacing
}

// faultPassed follows an attempt, whatever its result.
func (h *heldLanes) faultPassed(l *lane) {
	h.recovered = h.recovered || l.gate.backoff.active()
	l.gate.backoff = faultBackoff{}
}

// retryUnreachable ends the pauses of all lanes once one has got through. With many lanes, those are long.
func (s *scheduler) retryUnreachable(now time.Time) {
	if !s.holds.recovered || now.Sub(s.holds.retriedAt) < longestBackoff {
		return
	}
	s.holds.recovered, s.holds.retriedAt = false, now
	for _, l := range slices.Collect(maps.Keys(s.holds.unreachable)) {
		l.gate.backoff.until = now
		s.reschedule(l, now)
	}
}

// held counts the failing lanes, and names the unreachable ones' endpoints.
func (s *scheduler) held() (failing int, unreachable map[string]bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	unreachable = make(map[string]bool, len(s.holds.unreachable))
	for l := range s.holds.unreachable {
		unreachable[l.endpointID] = true
	}
	return len(s.holds.failing), unreachable
}

// holdReporter tells the metrics and Redis what is held, for the API, the portal and status to show.
type holdReporter struct {
	store *redis.Store
	name  string
	// reported and marked are what Redis has, as of renewedAt.
	reported  redis.Holds
	marked    map[string]bool
	renewedAt time.Time
}

func newHoldReporter(store *redis.Store) *holdReporter {
	return &holdReporter{store: store, name: rand.Text()}
}

// report writes only what has changed or is about to run out. If Redis does not take it, the next call tries again.
func (r *holdReporter) report(ctx context.Context, failing int, unreachable map[string]bool, causes []redis.OutageCause) {
	heldEndpoints.WithLabelValues(string(health.WaitFailing)).Set(float64(failing))
	heldEndpoints.WithLabelValues(string(health.WaitOutage)).Set(float64(len(unreachable)))
	holds := redis.Holds{Failing: failing, Unreachable: len(unreachable), Causes: causes}
	renew := time.Since(r.renewedAt) > redis.HoldLife/3 && !holds.Equal(redis.Holds{})
	if !renew && holds.Equal(r.reported) && maps.Equal(unreachable, r.marked) {
		return
	}
	toMark := slices.DeleteFunc(slices.Collect(maps.Keys(unreachable)), func(id string) bool { return r.marked[id] && !renew })
	toUnmark := slices.DeleteFunc(slices.Collect(maps.Keys(r.marked)), func(id string) bool { return unreachable[id] })
	if r.store.ReportHolds(ctx, r.name, holds) != nil || r.store.MarkUnreachable(ctx, toMark, toUnmark) != nil {
		return
	}
	if r.reported, r.marked = holds, unreachable; renew {
		r.renewedAt = time.Now()
	}
}
