package sender

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	heartbeatInterval = 250 * time.Millisecond
	// shortestStall is far more than a busy processor delays a goroutine.
	shortestStall = time.Second
)

var errStalled = errors.New("the process stood still during the request, so its failure may be ours")

// stallDetector notices when the whole process stood still, as under SIGSTOP or in a paused
// virtual machine. Its requests then time out although their answers came.
type stallDetector struct {
	mu sync.Mutex
	// last is the latest beat, and resumed the latest that ended a stall.
	last, resumed time.Time
}

func (d *stallDetector) heartbeat(context.Context) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	if now.Sub(d.last) > shortestStall {
		d.resumed = now
	}
	d.last = now
}

func (d *stallDetector) stalledSince(start time.Time) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	// After a stall, a request's timer may fire before the next beat.
	return d.resumed.After(start) || time.Since(d.last) > shortestStall
}
