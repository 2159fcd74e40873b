// Package lease runs jobs that live in SQL. Each is leased to one worker at a time, so any process can carry it on.
package lease

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// heartbeatsPerLease lets several renewals fail before the lease runs out.
	heartbeatsPerLease = 8
	// busyPollInterval applies while jobs run, to get through many short ones.
	busyPollInterval = 250 * time.Millisecond
)

// Runner runs the jobs of one kind.
type Runner[Job any] struct {
	// Duration is how long a job lies idle after its worker died or failed. It does not limit the work.
	Duration     time.Duration
	PollInterval time.Duration
	// MaxRunning bounds the jobs of one process. Further ones wait their turn.
	MaxRunning int
	// StopGrace is how long jobs may go on after a stop.
	StopGrace time.Duration

	// Idle lists the ids of up to limit jobs that no worker holds.
	Idle func(ctx context.Context, now time.Time, limit int) ([]string, error)
	// Acquire and Renew return storage.ErrNotFound if the job has ended or another worker has it.
	Acquire func(ctx context.Context, id string, now time.Time, lease controldb.Lease) (Job, error)
	Renew   func(ctx context.Context, id string, lease controldb.Lease) error
	// Work's context ends when the worker loses the lease. A worker that cannot reach the database does not learn that, so before each side
	// effect Work must save the job under the worker's name, which fails without the lease.
	Work func(ctx context.Context, job Job, worker string)

	mu      sync.Mutex
	running map[string]bool
}

// Run starts jobs until ctx ends, and then waits for them.
func (r *Runner[Job]) Run(ctx context.Context) {
	r.running = map[string]bool{}
	working, stop := background.WithGrace(ctx, r.StopGrace)
	defer stop()
	var workers sync.WaitGroup
	defer workers.Wait()
	for background.Sleep(ctx, r.pollDelay()) {
		// The error is dropped: other components report a database that is down, and the next poll tries again.
		idle, _ := r.Idle(ctx, time.Now(), r.MaxRunning)
		for _, id := range idle {
			if r.markRunning(id) {
				workers.Go(func() {
					defer r.markFinished(id)
					r.runLeased(working, id)
				})
			}
		}
	}
}

func (r *Runner[Job]) pollDelay() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.running) > 0 {
		return busyPollInterval
	}
	return r.PollInterval
}

// markRunning returns false at the limit, or if the job already runs in this process. On SQLite a job's own long write can delay its
// heartbeat, so that it seems idle.
func (r *Runner[Job]) markRunning(id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running[id] || len(r.running) >= r.MaxRunning {
		return false
	}
	r.running[id] = true
	return true
}

func (r *Runner[Job]) markFinished(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.running, id)
}

// runLeased runs one job under a lease that a heartbeat renews.
func (r *Runner[Job]) runLeased(ctx context.Context, id string) {
	worker := rand.Text()
	job, err := r.Acquire(ctx, id, time.Now(), r.leaseFor(worker))
	if err != nil {
		return
	}
	var heartbeat sync.WaitGroup
	defer heartbeat.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	heartbeat.Go(func() {
		background.Every(ctx, r.Duration/heartbeatsPerLease, func(ctx context.Context) {
			ctx, cancel := context.WithTimeout(ctx, r.Duration/2)
			defer cancel()
			if errors.Is(r.Renew(ctx, id, r.leaseFor(worker)), storage.ErrNotFound) {
				stop()
			}
		})
	})
	r.Work(ctx, job, worker)
}

func (r *Runner[Job]) leaseFor(worker string) controldb.Lease {
	return controldb.Lease{Worker: worker, Until: time.Now().Add(r.Duration)}
}
