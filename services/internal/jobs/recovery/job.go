package recovery

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	maxBatch = 500
	// batchesPerSecond keeps the pace even, and a cancellation prompt.
	batchesPerSecond = 10
	// settleTime is how long a sender's outcome may take to reach the log topic.
	settleTime = time.Second
)

var errLeaseLost = errors.New("the job was cancelled, or has another worker")

type job struct {
	Config
	*controldb.Recovery
	worker string
	// replaying is set while a batch may have records on their way to Kafka.
	replaying bool
	// contested is set if this pass left out a delivery that someone else was replaying.
	contested bool
	// noClaimsUntil spares batches the wait for a Redis that is down.
	noClaimsUntil time.Time
}

// run makes passes over the log until one that began after settleTime finds nothing to replay.
func (j *job) run(ctx context.Context) error {
	if err := j.resumeBatch(ctx); err != nil {
		return err
	}
	if err := j.extendUntil(ctx); err != nil {
		return err
	}
	limiter := rate.NewLimiter(rate.Limit(j.Rate), min(max(j.Rate/batchesPerSecond, 1), maxBatch))
	for j.Status == controldb.JobRunning {
		settled, before := time.Since(j.CreatedAt()) >= settleTime, j.Replayed
		j.contested = false
		if err := j.Kafka.AwaitLog(ctx, nil); err != nil {
			return err
		}
		if err := j.replayMissed(ctx, limiter); err != nil {
			return err
		}
		var pause time.Duration
		switch {
		case j.contested:
			// The next pass sees whether that replay came about.
			pause = pollInterval
		case j.Replayed != before || j.Status != controldb.JobRunning:
		case settled:
			j.Status, j.Total = controldb.JobCompleted, j.Replayed
		default:
			pause = min(time.Until(j.CreatedAt().Add(settleTime)), settleTime)
		}
		if pause > 0 && !background.Sleep(ctx, pause) {
			return ctx.Err()
		}
	}
	j.Batch, j.FinishedAt = nil, time.Now()
	return j.save(ctx)
}

// extendUntil lets a job that was given no end cover the deliveries dated in the future that were not in the log at its start.
func (j *job) extendUntil(ctx context.Context) error {
	if !j.Until.Equal(j.CreatedAt()) || j.Replayed > 0 {
		return nil
	}
	if err := j.Kafka.AwaitLog(ctx, nil); err != nil {
		return err
	}
	return j.ExtendUntil(ctx, j.DeliveryLog)
}

// replayMissed replays, oldest first, what the log shows as missed.
func (j *job) replayMissed(ctx context.Context, limiter *rate.Limiter) error {
	left, err := j.DeliveryLog.Count(ctx, j.Missed(), math.MaxInt64)
	if err != nil {
		return err
	}
	j.Total = j.Replayed + left
	for after := ""; ; {
		// One search serves about a second, because PostgreSQL takes longer to plan it than to run it.
		found, err := j.DeliveryLog.IDs(ctx, j.Missed(), deliverylog.Scan{After: after, Limit: min(j.Rate, maxBatch)})
		if err != nil || len(found) == 0 {
			return err
		}
		after = found[len(found)-1]
		for batch := range slices.Chunk(found, limiter.Burst()) {
			if err := limiter.WaitN(ctx, len(batch)); err != nil {
				return err
			}
			if err := j.stopIfEndpointUnavailable(ctx); err != nil || j.Status != controldb.JobRunning {
				return err
			}
			if err := j.replayBatch(ctx, batch); err != nil {
				return err
			}
		}
	}
}

func (j *job) stopIfEndpointUnavailable(ctx context.Context) error {
	e, err := j.Endpoints.Get(ctx, j.Tenant, j.EndpointID)
	switch {
	case errors.Is(err, storage.ErrNotFound):
		j.Status, j.Reason = controldb.JobStopped, delivery.ReasonName(delivery.EndpointDeleted)
	case err != nil:
		return err
	case e.DisabledState.Disabled():
		j.Status, j.Reason = controldb.JobStopped, delivery.ReasonName(delivery.EndpointDisabled)
	}
	return nil
}

func (j *job) save(ctx context.Context) error {
	err := j.Recoveries.Save(ctx, j.Recovery, j.worker)
	if errors.Is(err, storage.ErrNotFound) {
		return errLeaseLost
	}
	return err
}
