//go:build chaos && linux

package chaos

import (
	"context"
	"math"
	"net/http"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	// retryAfter outlasts a killed sender's session, and the wait for requests to hang before it.
	retryAfter = 15 * time.Second
	// holdNotice is how long a sender may take to learn of a hold, for an event that is older than the hold.
	holdNotice = time.Second
	holdBurst  = 40
	never      = moment(math.MaxInt64)
)

// hold is a time in which an endpoint must get no request: a pause, or a Retry-After.
type hold struct {
	kind     kind
	target   int
	from, to moment
}

func (h hold) forbids(e *entry, at moment) bool {
	return e.kind == h.kind && e.target == h.target && at < h.to && (e.published > h.from || at > h.from+holdNotice)
}

// beginHolds pauses one endpoint, and has another ask for a rest, for the coming round to meet.
func (r *run) beginHolds() (paused int) {
	turn := len(r.history)
	paused = turn % kinds[pausing].endpoints
	r.setPaused(paused, true)
	r.burst(pausing, holdBurst)

	// One that is still resting from an earlier round meets this one as it is.
	if i := turn % kinds[throttling].endpoints; !r.ledger.holds(throttling, i) {
		ctx, cancel := context.WithTimeout(r.t.Context(), patience)
		defer cancel()
		r.receivers.targets[throttling][i].tired.Store(true)
		r.burst(throttling, holdBurst)
		require.True(r.t, eventually(ctx, func() bool { return r.ledger.holds(throttling, i) }), "no request came to be answered with Retry-After")
	}
	return paused
}

// resumeAllBut resumes the paused endpoints but for the one given.
func (r *run) resumeAllBut(spared int) {
	for i := range kinds[pausing].endpoints {
		if i != spared && r.ledger.holds(pausing, i) {
			r.setPaused(i, false)
		}
	}
}

// setPaused notes a pause from the response to Pause until the request to Resume.
func (r *run) setPaused(i int, paused bool) {
	to, action := r.receivers.targets[pausing][i], "/pause"
	if !paused {
		action = "/resume"
		r.ledger.endHolds(func(h hold) bool { return h.kind == pausing && h.target == i })
	}
	answer := r.fleet.client().Call(r.t, "POST "+to.path()+action, "")
	require.Equal(r.t, http.StatusOK, answer.Status, answer.Body)
	if paused {
		r.ledger.beginHold(pausing, i, never)
	}
}

// forgetRetryAfter is for a fault that empties Redis, which alone has those times.
func (r *run) forgetRetryAfter() {
	r.ledger.endHolds(func(h hold) bool { return h.kind == throttling })
}

func (l *ledger) beginHold(k kind, target int, to moment) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held = append(l.held, hold{k, target, l.now(), to})
}

func (l *ledger) endHolds(chosen func(hold) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, h := range l.held {
		if chosen(h) {
			l.held[i].to = min(h.to, l.now())
		}
	}
}

func (l *ledger) holds(k kind, target int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, h := range l.held {
		if h.kind == k && h.target == target && l.now() < h.to {
			return true
		}
	}
	return false
}
