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

// probeSpacing is the average time between trials, over all lanes together, during a fault on our side.
const probeSpacing = 20 * time.Millisecond

// heldLanes are the lanes under a hold (see gateState.isHold). The scheduler's lock guards it.
type heldLanes struct {
	failing, unreachable map[*lane]struct{}
	// recovered is true once an unreachable lane has made an attempt, which suggests that the fault is over.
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
	case !l.hasJobs() && !l.gate.inTrial || l.queue.state == closed:
	case hold == failing:
		h.failing[l] = struct{}{}
	case hold == ourFault:
		h.unreachable[l] = struct{}{}
	}
}

func (h *heldLanes) minPause() time.Duration {
	return time.Duration(len(h.unreachable)) * probeSpacing
}

// faultPassed ends the lane's backoff. Any completed attempt, even a failed one, shows that our side works.
func (h *heldLanes) faultPassed(l *lane) {
	h.recovered = h.recovered || l.gate.backoff.active()
	l.gate.backoff = faultBackoff{}
}

// retryUnreachable ends the pauses of all unreachable lanes once one has recovered, because with many lanes the pauses are
// long.
func (s *scheduler) retryUnreachable(now time.Time) {
	if !s.holds.recovered || now.Sub(s.holds.retriedAt) < maxBackoff {
		return
	}
	s.holds.recovered, s.holds.retriedAt = false, now
	for _, l := range slices.Collect(maps.Keys(s.holds.unreachable)) {
		l.gate.backoff.until = now
		s.reschedule(l, now)
	}
}

// held returns the number of failing lanes, and the reasons of the unreachable ones by endpoint id.
func (s *scheduler) held() (failing int, unreachable map[string]health.WaitReason) {
	s.mu.Lock()
	defer s.mu.Unlock()
	unreachable = make(map[string]health.WaitReason, len(s.holds.unreachable))
	for l := range s.holds.unreachable {
		unreachable[l.endpointID] = l.gate.backoff.reason
	}
	return len(s.holds.failing), unreachable
}

// holdReporter publishes the holds as metrics and in Redis, where the API, the portal and the status command read them.
type holdReporter struct {
	store *redis.Store
	name  string
	// reported and marked are what Redis has, as of renewedAt.
	reported  redis.Holds
	marked    map[string]health.WaitReason
	renewedAt time.Time
}

func newHoldReporter(store *redis.Store) *holdReporter {
	return &holdReporter{store: store, name: rand.Text()}
}

// report writes to Redis only what has changed or is about to expire. If that fails, the next call tries again.
func (r *holdReporter) report(ctx context.Context, failing int, unreachable map[string]health.WaitReason, causes []redis.OutageCause) {
	holds := redis.Holds{Failing: failing, Causes: causes}
	for _, reason := range unreachable {
		holds.Unreachable += countIf(reason == health.WaitOutage)
		holds.Internal += countIf(reason == health.WaitInternal)
		holds.ShortOfSlots += countIf(reason == health.WaitSlots)
	}
	heldEndpoints.WithLabelValues(string(health.WaitFailing)).Set(float64(failing))
	heldEndpoints.WithLabelValues(string(health.WaitOutage)).Set(float64(holds.Unreachable))
	heldEndpoints.WithLabelValues(string(health.WaitInternal)).Set(float64(holds.Internal))
	renew := time.Since(r.renewedAt) > redis.HoldTTL/3 && !holds.Equal(redis.Holds{})
	if !renew && holds.Equal(r.reported) && maps.Equal(unreachable, r.marked) {
		return
	}
	toMark := maps.Clone(unreachable)
	maps.DeleteFunc(toMark, func(id string, reason health.WaitReason) bool { return r.marked[id] == reason && !renew })
	toUnmark := slices.DeleteFunc(slices.Collect(maps.Keys(r.marked)), func(id string) bool { return unreachable[id] != "" })
	if r.store.ReportHolds(ctx, r.name, holds) != nil || r.store.MarkUnreachable(ctx, toMark, toUnmark) != nil {
		return
	}
	if r.reported, r.marked = holds, unreachable; renew {
		r.renewedAt = time.Now()
	}
}
