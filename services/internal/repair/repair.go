// Package repair runs the jobs that operators start after an incident. A job lives in
// SQL and is leased to one worker at a time, so any process can carry it on.
package repair

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/retry"
	"github.com/hookferry/hookferry/services/internal/store"
)

const (
	lookInterval = 500 * time.Millisecond
	// leaseTime is how long a job lies idle after its worker died or failed.
	leaseTime     = 8 * time.Second
	renewInterval = time.Second
)

// Config is what the worker needs.
type Config struct {
	*control.Control
	// Retention is how long the log is kept.
	Retention time.Duration
}

// procedure is one kind of repair.
type procedure interface {
	// prepare is called by each worker that takes the job.
	prepare(ctx context.Context) error
	// count is how many things the repair will meet.
	count(ctx context.Context) (int64, error)
	// advance does the batch at the job's bookmark, and moves that and the counts on.
	// It must be harmless to do a batch twice.
	advance(ctx context.Context) (more bool, err error)
}

var procedures = map[store.RepairKind]func(*job) procedure{
	store.RepairEnable:    func(j *job) procedure { return enabling{j} },
	store.RepairCancel:    func(j *job) procedure { return cancelling{j} },
	store.RepairRepublish: func(j *job) procedure { return republishing{j} },
	store.RepairRebuild:   func(j *job) procedure { return &rebuilding{job: j} },
	store.RepairRequeue:   func(j *job) procedure { return &requeuing{job: j} },
}

// Run takes up jobs until ctx ends.
func Run(ctx context.Context, config Config) error {
	var running sync.WaitGroup
	defer running.Wait()
	retry.Every(ctx, lookInterval, func(ctx context.Context) {
		// A database that is down is reported by all that use it, and asked again at the next look.
		idle, _ := config.Store.IdleRepairs(ctx, time.Now())
		for _, candidate := range idle {
			// During an upgrade, a newer copy may know more kinds.
			if procedures[candidate.Kind] == nil {
				continue
			}
			j := &job{Config: config, worker: rand.Text()}
			var err error
			if j.state, err = config.Store.LeaseRepair(ctx, candidate.ID, time.Now(), j.lease()); err == nil {
				running.Go(func() { j.work(ctx) })
			}
		}
	})
	return nil
}

type job struct {
	Config
	state  *store.Repair
	worker string
}

func (j *job) work(ctx context.Context) {
	var renewing sync.WaitGroup
	defer renewing.Wait()
	ctx, stop := context.WithCancel(control.WithActor(ctx, store.Actor{ID: j.state.ID, Name: "repair"}))
	defer stop()
	renewing.Go(func() {
		retry.Every(ctx, renewInterval, func(ctx context.Context) {
			// The job was cancelled, or may soon have another worker.
			bounded, cancel := context.WithTimeout(ctx, leaseTime/2)
			defer cancel()
			if j.Store.RenewRepair(bounded, j.state.ID, j.lease()) != nil {
				stop()
			}
		})
	})
	if err := j.run(ctx, procedures[j.state.Kind](j)); err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrNotFound) {
		j.Log.Warn("a repair was interrupted; it goes on shortly", "repair", j.state.ID, "error", err)
		_ = j.note(ctx, "trying again shortly: "+err.Error()) // The log has it.
	}
}

func (j *job) run(ctx context.Context, p procedure) (err error) {
	if err := j.awaitTurn(ctx); err != nil {
		return err
	}
	if err := p.prepare(ctx); err != nil {
		return err
	}
	if j.state.Total == store.Uncounted {
		total, err := p.count(ctx)
		if err != nil {
			return err
		}
		j.state.Total = total
	}
	for more := !j.state.DryRun; more; {
		j.state.Total = max(j.state.Total, j.state.Done+j.state.Skipped)
		if err := j.note(ctx, ""); err != nil {
			return err
		}
		if more, err = p.advance(ctx); err != nil {
			return err
		}
	}
	if !j.state.DryRun {
		j.state.Total = j.state.Done + j.state.Skipped
	}
	j.state.Status, j.state.FinishedAt = store.JobCompleted, time.Now()
	return j.note(ctx, "")
}

// note saves the job, with what it has to tell whoever follows it.
func (j *job) note(ctx context.Context, text string) error {
	j.state.Note = text
	return j.Store.SaveRepair(ctx, j.state, j.worker)
}

func (j *job) lease() store.Lease {
	return store.Lease{Worker: j.worker, Until: time.Now().Add(leaseTime)}
}

// countAll adds up the batches that read gives, from the start.
func countAll[T any](ctx context.Context, read func(ctx context.Context, bookmark string) ([]T, string, error)) (total int64, err error) {
	for bookmark := ""; ; {
		var batch []T
		batch, bookmark, err = read(ctx, bookmark)
		if total += int64(len(batch)); err != nil || bookmark == "" {
			return total, err
		}
	}
}
