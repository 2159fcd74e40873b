package sender

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	pulseInterval = 250 * time.Millisecond
	// shortestStall is far more than a busy processor delays a goroutine.
	shortestStall = time.Second
)

var errStalled = errors.New("the process stood still during the request, so its failure may be ours")

// pulse notices when the whole process stood still, as under SIGSTOP or in a paused
// virtual machine. Its requests then time out although their answers came.
type pulse struct {
	mu sync.Mutex
	// last is the latest beat, and resumed the latest that ended a stall.
	last, resumed time.Time
}

func (p *pulse) beat(context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if now.Sub(p.last) > shortestStall {
		p.resumed = now
	}
	p.last = now
}

func (p *pulse) stalledSince(start time.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	// After a stall, a request's timer may fire before the next beat.
	return p.resumed.After(start) || time.Since(p.last) > shortestStall
}
