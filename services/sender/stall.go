package sender

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	heartbeatInterval = 250 * time.Millisecond
	// minStall is far longer than a busy CPU delays a goroutine.
	minStall = time.Second
	// After a stall of longFreeze, another sender may have the partitions. This one hears of that within pauseAfterFreeze.
	longFreeze, pauseAfterFreeze = 4 * time.Second, 3 * time.Second
)

var (
	errStalled = errors.New("the process stood still during the request, so its failure may be ours")
	errFrozen  = errors.New("the process stood still, so ordered deliveries wait until it knows that it was not replaced")
)

// stallDetector notices when the whole process was frozen, as under SIGSTOP or in a paused virtual machine. Requests then time
// out although their responses arrived.
type stallDetector struct {
	mu sync.Mutex
	// last is the latest heartbeat, and resumed is the latest one that ended a stall.
	last, resumed time.Time
	// freezeEnded is the latest one that ended a long freeze.
	freezeEnded time.Time
}

func (d *stallDetector) heartbeat(context.Context) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	if now.Sub(d.last) > minStall {
		d.resumed = now
	}
	if !d.last.IsZero() && now.Sub(d.last) > longFreeze {
		d.freezeEnded = now
	}
	d.last = now
}

func (d *stallDetector) stalledSince(start time.Time) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	// After a stall, a request's timeout may fire before the next heartbeat.
	return d.resumed.After(start) || time.Since(d.last) > minStall
}

func (d *stallDetector) wasJustFrozen() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return time.Since(d.freezeEnded) < pauseAfterFreeze || time.Since(d.last) > longFreeze
}

// mayBeReplaced reports whether an ordered turn must wait. The partition's next owner may have ended its job, and sent the one after.
func (s *sender) mayBeReplaced(t turn) bool { return t.jobs[0].key != nil && s.stalls.wasJustFrozen() }
