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
	// retryAfter is longer than hangTime plus a killed sender's session timeout.
	retryAfter = 15 * time.Second
	// holdTolerance is how long a sender may take to learn of a hold, for an event that is older than the hold.
	holdTolerance = time.Second
	holdBurst     = 40
	never         = moment(math.MaxInt64)
)

// hold is a time in which an endpoint must get no request: a pause, or a Retry-After.
type hold struct {
	kind     kind
	target   int
	from, to moment
}

func (h hold) forbids(e *entry, at moment) bool {
	return e.kind == h.kind && e.target == h.target && at < h.to && (e.published > h.from || at > h.from+holdTolerance)
}

// beginHolds pauses one endpoint and makes another respond with Retry-After, so that the next round overlaps both.
func (r *run) beginHolds() (paused int) {
	turn := len(r.history)
	paused = turn % kinds[pausing].endpoints
	r.setPaused(paused, true)
	r.burst(pausing, holdBurst)

	// An endpoint whose Retry-After from an earlier round is still in force needs no new one.
	if i := turn % kinds[throttling].endpoints; !r.recorder.isHeld(throttling, i) {
		ctx, cancel := context.WithTimeout(r.t.Context(), waitTimeout)
		defer cancel()
		r.receivers.targets[throttling][i].throttleNext.Store(true)
		r.burst(throttling, holdBurst)
		require.True(r.t, eventually(ctx, func() bool { return r.recorder.isHeld(throttling, i) }), "no request came to be answered with Retry-After")
	}
	return paused
}

// resumeAllBut resumes all paused endpoints except the given one.
func (r *run) resumeAllBut(except int) {
	for i := range kinds[pausing].endpoints {
		if i != except && r.recorder.isHeld(pausing, i) {
			r.setPaused(i, false)
		}
	}
}

// setPaused pauses or resumes an endpoint. The hold is recorded from the response to Pause until the request to Resume.
func (r *run) setPaused(i int, paused bool) {
	to, action := r.receivers.targets[pausing][i], "/pause"
	if !paused {
		action = "/resume"
		r.recorder.endHolds(func(h hold) bool { return h.kind == pausing && h.target == i })
	}
	response := r.fleet.client().Call(r.t, "POST "+to.path()+action, "")
	require.Equal(r.t, http.StatusOK, response.Status, response.Body)
	if paused {
		r.recorder.beginHold(pausing, i, never)
	}
}

// forgetRetryAfter ends every Retry-After hold. Call it when a fault empties Redis, the only place that stores them.
func (r *run) forgetRetryAfter() {
	r.recorder.endHolds(func(h hold) bool { return h.kind == throttling })
}

func (l *recorder) beginHold(k kind, target int, to moment) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.holdLog = append(l.holdLog, hold{k, target, l.now(), to})
}

func (l *recorder) endHolds(chosen func(hold) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, h := range l.holdLog {
		if chosen(h) {
			l.holdLog[i].to = min(h.to, l.now())
		}
	}
}

func (l *recorder) isHeld(k kind, target int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, h := range l.holdLog {
		if h.kind == k && h.target == target && l.now() < h.to {
			return true
		}
	}
	return false
}
