package repair

import (
	"context"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// waitWhileBlocked polls until blockedBy returns "". Meanwhile the job's note says what it is waiting for.
func (j *job) waitWhileBlocked(ctx context.Context, blockedBy func() (string, error)) error {
	for {
		what, err := blockedBy()
		if err != nil || what == "" {
			return err
		}
		if err := j.saveWithNote(ctx, "waiting for "+what); err != nil {
			return err
		}
		if !background.Sleep(ctx, pollInterval) {
			return ctx.Err()
		}
	}
}

func (j *job) waitForTurn(ctx context.Context) error {
	return j.waitWhileBlocked(ctx, func() (string, error) {
		running, err := j.Repairs.Running(ctx)
		if i := slices.IndexFunc(running, j.mustWaitFor); i >= 0 {
			return "the repair " + running[i].ID + " to end", nil
		}
		return "", err
	})
}

func (j *job) mustWaitFor(other *controldb.Repair) bool {
	switch {
	case other.DryRun:
		return false
	case j.state.Kind == controldb.RepairCancel:
		// Deliveries would go out meanwhile, and cancelling one twice is harmless.
		return false
	case j.state.Kind == controldb.RepairRequeue && other.Kind == controldb.RepairRebuild:
		// During a rebuild, the log shows as pending what was delivered long ago.
		return true
	}
	// Two repairs of one kind may select the same items, so the older goes first.
	return other.Kind == j.state.Kind && other.ID < j.state.ID
}

func (j *job) waitForLog(ctx context.Context) error {
	return j.Kafka.AwaitLog(ctx, func() error { return j.saveWithNote(ctx, "waiting for the projector to catch up") })
}

// waitForService returns once the service has finished all that was due at the call.
func (j *job) waitForService(ctx context.Context, service string) error {
	// A retry is written a moment after its delay began, and so seems due that much later.
	const writeDelay = time.Second
	start := time.Now().Add(writeDelay)
	return j.waitWhileBlocked(ctx, func() (string, error) {
		waited := time.Since(start)
		groups, err := status.ReadKafka(ctx, j.Kafka, j.Sources)
		if err != nil || groups.Group(service).LagSeconds < waited.Seconds() {
			return "", err
		}
		return "the " + service + " to catch up", nil
	})
}
