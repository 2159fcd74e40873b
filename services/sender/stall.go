package sender

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	heartbeatInterval = 250 * time.Millisecond
	// shortestStall is far longer than a busy CPU delays a goroutine.
	shortestStall = time.Second
)

var errStalled = errors.New("the process stood still during the request, so its failure may be ours")

// stallDetector notices when the whole process was frozen, as under SIGSTOP or in a paused virtual machine. Requests then time
// out although their responses arrived.
type stallDetector struct {
	mu sync.Mutex
	// last is the latest heartbeat, and resumed is the latest one that ended a stall.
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
	// After a stall, a request's timeout may fire before the next heartbeat.
	return d.resumed.After(start) || time.Since(d.last) > shortestStall
}
