package control

import (
	"context"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// countWait is how long a request waits for a new count before it takes the last one. A count that is quicker is never reused.
	countWait = 80 * time.Millisecond
	// countPause times its own duration is how long a slow count is reused, which keeps counting to a tenth of the time.
	countPause = 9
	// maxCountAge is the age at which a count is worse than none.
	maxCountAge  = 15 * time.Minute
	countTimeout = time.Minute
)

// groupCounter counts the dead letters when someone asks, one count at a time, and for longer than a request lasts.
type groupCounter struct {
	count func(context.Context) (controldb.DeadLetterCounts, error)

	mu            sync.Mutex
	last, running *groupCount
}

// groupCount is complete once done is closed.
type groupCount struct {
	controldb.DeadLetterCounts
	at   time.Time
	took time.Duration
	err  error
	done chan struct{}
}

// latest returns the newest count that can be had quickly. If there is none, it waits for up to wait.
func (c *groupCounter) latest(ctx context.Context, wait time.Duration) (*groupCount, error) {
	last, running := c.begin(ctx)
	if last != nil && last.took > countWait {
		return last, nil
	} else if last != nil {
		wait = 0
	}
	select {
	case <-running.done:
		return running, running.err
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(max(wait, countWait)):
	}
	if last == nil {
		return nil, ErrStillCounting
	}
	return last, nil
}

// begin starts a count unless one is running, or the last was slow and is recent.
func (c *groupCounter) begin(ctx context.Context) (last, running *groupCount) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last != nil && time.Since(c.last.at) > maxCountAge {
		c.last = nil
	}
	if c.running == nil && (c.last == nil || c.last.took <= countWait || time.Since(c.last.at) > (1+countPause)*c.last.took) {
		c.running = &groupCount{at: time.Now(), done: make(chan struct{})}
		go c.run(context.WithoutCancel(ctx), c.running)
	}
	return c.last, c.running
}

func (c *groupCounter) run(ctx context.Context, count *groupCount) {
	// It counts as a tenant of its own, so that it leaves the other reads across tenants their share.
	ctx, cancel := context.WithTimeout(storage.WithWorkload(ctx, storage.Reads, "dead letters"), countTimeout)
	defer cancel()
	count.DeadLetterCounts, count.err = c.count(ctx)
	count.took = time.Since(count.at)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running = nil; count.err == nil {
		c.last = count
	}
	close(count.done)
}
