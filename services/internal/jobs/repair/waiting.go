package repair

import (
	"context"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// await returns once obstacle names nothing, and tells the job's followers of it meanwhile.
func (j *job) await(ctx context.Context, obstacle func() (string, error)) error {
	for {
		what, err := obstacle()
		if err != nil || what == "" {
			return err
		}
		if err := j.note(ctx, "waiting for "+what); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lookInterval):
		}
	}
}

func (j *job) awaitTurn(ctx context.Context) error {
	return j.await(ctx, func() (string, error) {
		running, err := j.Repairs.Running(ctx)
		if i := slices.IndexFunc(running, j.yieldsTo); i >= 0 {
			return "the repair " + running[i].ID + " to end", nil
		}
		return "", err
	})
}

func (j *job) yieldsTo(other *controldb.Repair) bool {
	switch {
	case other.DryRun:
		return false
	case j.state.Kind == controldb.RepairCancel:
		// Deliveries would go out meanwhile, and cancelling one twice is harmless.
		return false
	case j.state.Kind == controldb.RepairRequeue && other.Kind == controldb.RepairRebuild:
		// Midway, the log shows as pending what has long been delivered.
		return true
	}
	// Both may pick the same things.
	return other.Kind == j.state.Kind && other.ID < j.state.ID
}

func (j *job) awaitLog(ctx context.Context) error {
	return j.Kafka.AwaitLog(ctx, func() error { return j.note(ctx, "waiting for the projector to catch up") })
}

// awaitService returns once the service has finished all that was due at the call.
func (j *job) awaitService(ctx context.Context, service string) error {
	// A retry is written a moment after its delay began, and so seems due that much later.
	const writing = time.Second
	start := time.Now().Add(writing)
	return j.await(ctx, func() (string, error) {
		waited := time.Since(start)
		groups, err := status.ReadKafka(ctx, j.Kafka, j.Sources)
		if err != nil || groups.Group(service).LagSeconds < waited.Seconds() {
			return "", err
		}
		return "the " + service + " to catch up", nil
	})
}
