package recovery

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	maxBatch = 500
	// batchesPerSecond keeps the pace even, and a cancellation prompt.
	batchesPerSecond = 10
	// flushBytes bounds the payloads that are in memory.
	flushBytes = 4 << 20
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
		settled, before := time.Since(j.CreatedAt()) > settleTime, j.Replayed
		if err := j.Kafka.AwaitLog(ctx, nil); err != nil {
			return err
		}
		if err := j.replayMissed(ctx, limiter); err != nil {
			return err
		}
		if settled && j.Replayed == before && j.Status == controldb.JobRunning {
			j.Status, j.Total = controldb.JobCompleted, j.Replayed
		}
	}
	j.Batch, j.FinishedAt = nil, time.Now()
	return j.save(ctx)
}

// extendUntil moves an automatic job's Until past the newest missed delivery, which is in the future if a producer's clock is fast.
func (j *job) extendUntil(ctx context.Context) error {
	if !j.Automatic || j.Replayed > 0 {
		return nil
	}
	if err := j.Kafka.AwaitLog(ctx, nil); err != nil {
		return err
	}
	ahead := j.Missed()
	ahead.Since, ahead.Until = j.Until, time.Time{}
	newest, err := deliverylog.NewestTime(ctx, j.DeliveryLog, ahead)
	if !newest.IsZero() {
		j.Until = newest.Add(time.Millisecond)
	}
	return err
}

// replayMissed replays, oldest first, what the log shows as missed.
func (j *job) replayMissed(ctx context.Context, limiter *rate.Limiter) error {
	left, err := j.DeliveryLog.Count(ctx, j.Missed(), math.MaxInt64)
	if err != nil {
		return err
	}
	j.Total = j.Replayed + left
	for after := ""; ; {
		if err := limiter.WaitN(ctx, limiter.Burst()); err != nil {
			return err
		}
		found, err := j.DeliveryLog.IDs(ctx, j.Missed(), deliverylog.Scan{After: after, Limit: limiter.Burst()})
		if err != nil || len(found) == 0 {
			return err
		}
		after = found[len(found)-1]
		if err := j.stopIfEndpointUnavailable(ctx); err != nil || j.Status != controldb.JobRunning {
			return err
		}
		if err := j.replayBatch(ctx, found); err != nil {
			return err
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

// replayBatch saves as the job's batch the deliveries whose payload is in the log, and then replays them.
func (j *job) replayBatch(ctx context.Context, deliveryIDs []string) error {
	complete, err := j.DeliveryLog.GetMany(ctx, deliveryIDs)
	if err != nil {
		return err
	}
	j.Batch = nil
	for _, d := range complete {
		j.Batch = append(j.Batch, d.State.GetId())
	}
	j.Replayed += int64(len(j.Batch))
	j.Total = max(j.Total, j.Replayed)
	if err := j.save(ctx); err != nil {
		return err
	}
	return j.replayAll(ctx, complete)
}

// resumeBatch replays the deliveries of the previous worker's last batch that the log does not show as replayed.
func (j *job) resumeBatch(ctx context.Context) error {
	if len(j.Batch) == 0 {
		return nil
	}
	if err := j.Kafka.AwaitLog(ctx, nil); err != nil {
		return err
	}
	originals, err := j.DeliveryLog.GetMany(ctx, j.Batch)
	if err != nil {
		return err
	}
	return j.replayAll(ctx, slices.DeleteFunc(originals, func(d *deliverylog.Delivery) bool { return d.State.GetReplayedBy() != "" }))
}

// replayAll is given deliveries newest first, and replays them oldest first.
func (j *job) replayAll(ctx context.Context, originals []*deliverylog.Delivery) error {
	// A batch that is cut off would leave replays that the log does not know of, and the next job would make them again.
	ctx, cancel := background.WithGrace(ctx, leaseDuration/2)
	defer cancel()
	j.replaying = true
	var replays []delivery.Replay
	size := 0
	for i, original := range slices.Backward(originals) {
		payload, err := j.DeliveryLog.Payload(ctx, original.EventRef)
		if err != nil {
			return err
		}
		event := &hookferryv1.Event{
			Tenant: j.Tenant, Type: original.Event.GetType(), Id: original.Event.GetId(), OccurredAt: original.Event.GetOccurredAt(), Data: payload,
		}
		// The id depends only on the job and the original, so doing a batch twice logs it once.
		id := ids.Delivery.Derive(j.CreatedAt(), 0, j.ID, original.State.GetId())
		replays = append(replays, delivery.NewReplay(id, original.State, original.EventRef, event))
		if size += len(payload); size >= flushBytes || i == 0 {
			if err := j.flush(ctx, replays); err != nil {
				return err
			}
			replays, size = nil, 0
		}
	}
	j.replaying = false
	return nil
}

func (j *job) flush(ctx context.Context, replays []delivery.Replay) error {
	deliveries := j.Kafka.NewBatch(ctx)
	for _, replay := range replays {
		deliveries.Add(j.Kafka.Prefix.DeliveryRecord(replay.Delivery))
	}
	if err := deliveries.Wait(); err != nil {
		return err
	}
	log := j.Kafka.NewBatch(ctx)
	for _, replay := range replays {
		log.Add(j.Kafka.Prefix.LogRecord(replay.Entry))
	}
	return log.Wait()
}

func (j *job) save(ctx context.Context) error {
	err := j.Recoveries.Save(ctx, j.Recovery, j.worker)
	if errors.Is(err, storage.ErrNotFound) {
		return errLeaseLost
	}
	return err
}
