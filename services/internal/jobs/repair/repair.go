// Package repair runs the jobs that operators start after an incident. A job lives in
// SQL and is leased to one worker at a time, so any process can carry it on.
package repair

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/jobs/lease"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

const (
	pollInterval = 500 * time.Millisecond
	// leaseDuration is how long a job lies idle after its worker died or failed.
	leaseDuration = 8 * time.Second
	// concurrentJobs is high, because a job that waits for another still counts, and a cancellation must start at once.
	concurrentJobs = 1000
)

// Config is what the worker needs.
type Config struct {
	Kafka         *kafka.Writer
	Redis         *redis.Store
	DeliveryLog   deliverylog.Log
	Backlog       *backlog.Store
	KeyQueue      *keyqueue.Store
	Repairs       *controldb.Repairs
	Endpoints     *controldb.Endpoints
	DeadLetters   *controldb.DeadLetters
	Cancellations *controldb.Cancellations
	Sources       *controldb.Sources
	Recoveries    *control.Recoveries
	Log           *slog.Logger
	// Retention is how long the log is kept.
	Retention time.Duration
}

// procedure is one kind of repair.
type procedure interface {
	// prepare is called by each worker that takes the job.
	prepare(ctx context.Context) error
	// count returns how many items the repair will process.
	count(ctx context.Context) (int64, error)
	// runBatch processes the batch at the job's cursor, and updates the cursor and the counts. It must be harmless to process a batch twice.
	runBatch(ctx context.Context) (more bool, err error)
}

var procedures = map[controldb.RepairKind]func(*job) procedure{
	controldb.RepairEnable:    func(j *job) procedure { return enableRepair{j} },
	controldb.RepairCancel:    func(j *job) procedure { return &cancelRepair{job: j} },
	controldb.RepairRepublish: func(j *job) procedure { return &republishRepair{job: j} },
	controldb.RepairRebuild:   func(j *job) procedure { return &rebuildRepair{job: j} },
	controldb.RepairRequeue:   func(j *job) procedure { return &requeueRepair{job: j} },
}

// Run runs repairs until ctx ends.
func Run(ctx context.Context, config Config) error {
	runner := &lease.Runner[*controldb.Repair]{
		Duration: leaseDuration, PollInterval: pollInterval, MaxRunning: concurrentJobs,
		Idle: config.idle, Acquire: config.Repairs.Acquire, Renew: config.Repairs.Renew, Work: config.work,
	}
	runner.Run(ctx)
	return nil
}

func (c Config) idle(ctx context.Context, now time.Time, limit int) (repairIDs []string, err error) {
	idle, err := c.Repairs.Idle(ctx, now)
	for _, candidate := range idle {
		// During an upgrade, a newer replica may have created a kind that this one does not know.
		if procedures[candidate.Kind] != nil && len(repairIDs) < limit {
			repairIDs = append(repairIDs, candidate.ID)
		}
	}
	return repairIDs, err
}

type job struct {
	Config
	state  *controldb.Repair
	worker string
}

func (c Config) work(ctx context.Context, state *controldb.Repair, worker string) {
	// Each repair counts as a tenant, so that its queries do not use up the share of incidents and housekeeping.
	ctx = storage.WithWorkload(ctx, storage.Jobs, state.ID)
	ctx = control.WithPrincipal(ctx, control.Principal{ID: state.ID, Name: "repair", Role: control.Operator})
	j := &job{Config: c, state: state, worker: worker}
	if err := j.run(ctx, procedures[j.state.Kind](j)); err != nil && ctx.Err() == nil && !errors.Is(err, storage.ErrNotFound) {
		j.Log.Warn("a repair was interrupted; it goes on shortly", "repair", j.state.ID, "error", err)
		_ = j.saveWithNote(ctx, "trying again shortly: "+err.Error()) // The log has it.
	}
}

func (j *job) run(ctx context.Context, p procedure) (err error) {
	if err := j.waitForTurn(ctx); err != nil {
		return err
	}
	if err := p.prepare(ctx); err != nil {
		return err
	}
	if j.state.Total == controldb.Uncounted {
		total, err := p.count(ctx)
		if err != nil {
			return err
		}
		j.state.Total = total
	}
	for more := !j.state.DryRun; more; {
		j.state.Total = max(j.state.Total, j.state.Done+j.state.Skipped)
		if err := j.saveWithNote(ctx, ""); err != nil {
			return err
		}
		if more, err = p.runBatch(ctx); err != nil {
			return err
		}
	}
	if !j.state.DryRun {
		j.state.Total = j.state.Done + j.state.Skipped
	}
	j.state.Status, j.state.FinishedAt = controldb.JobCompleted, time.Now()
	return j.saveWithNote(ctx, "")
}

// saveWithNote saves the job with a note for the operator, who sees it in the job's status.
func (j *job) saveWithNote(ctx context.Context, text string) error {
	j.state.Note = text
	return j.Repairs.Save(ctx, j.state, j.worker)
}

// countAll adds up the batches that read gives, from the start.
func countAll[T any](ctx context.Context, read func(ctx context.Context, cursor string) ([]T, string, error)) (total int64, err error) {
	for cursor := ""; ; {
		var batch []T
		batch, cursor, err = read(ctx, cursor)
		if total += int64(len(batch)); err != nil || cursor == "" {
			return total, err
		}
	}
}
