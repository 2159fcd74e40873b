package recovery

import (
	"context"
	"errors"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	// flushBytes bounds the payloads that are in memory.
	flushBytes = 4 << 20
	// claimant is the same for all jobs. An endpoint's jobs run one after another, and each may finish what the last one claimed.
	claimant   = "recovery"
	claimPause = 10 * time.Second
	// projectTimeout bounds a write that the projector will repeat anyway.
	projectTimeout = time.Second
)

// replayBatch saves as the job's batch the deliveries that it may replay and whose payload is in the log, and then replays them.
func (j *job) replayBatch(ctx context.Context, deliveryIDs []string) error {
	complete, err := j.DeliveryLog.GetMany(ctx, j.claim(ctx, deliveryIDs))
	if err != nil {
		return err
	}
	// Someone may have replayed one since the search, so long ago that their claim has expired, or have removed its payload.
	complete = slices.DeleteFunc(complete, func(d *deliverylog.Delivery) bool { return d.State.GetReplayedBy() != "" || d.PayloadRemoved })
	if complete, err = j.dropCancelled(ctx, complete); err != nil {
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
	return j.replayAll(ctx, complete, nil)
}

// dropCancelled leaves out the deliveries that a cancellation covers, and logs them as cancelled. Its repair may not have reached them
// yet, or have been stopped.
func (j *job) dropCancelled(ctx context.Context, missed []*deliverylog.Delivery) (kept []*deliverylog.Delivery, _ error) {
	cancellations, err := j.Cancellations.All(ctx)
	if err != nil {
		return nil, err
	}
	entries := j.Kafka.NewBatch(ctx)
	for _, d := range missed {
		if next := d.NextAttempt(); cancellations.Cover(next) {
			entries.Add(j.Kafka.Prefix.LogRecord(delivery.CancelledEntry(next)))
		} else {
			kept = append(kept, d)
		}
	}
	return kept, entries.Wait()
}

// claim leaves out the deliveries that someone is replaying right now. Without Redis it leaves out none.
func (j *job) claim(ctx context.Context, deliveryIDs []string) (claimed []string) {
	if time.Now().Before(j.noClaimsUntil) {
		return deliveryIDs
	}
	granted, err := j.Claims.ClaimReplays(ctx, claimant, deliveryIDs...)
	if err != nil {
		j.noClaimsUntil = time.Now().Add(claimPause)
		return deliveryIDs
	}
	for i, id := range deliveryIDs {
		if granted[i] {
			claimed = append(claimed, id)
		}
	}
	j.contested = j.contested || len(claimed) < len(deliveryIDs)
	return claimed
}

// resumeBatch finishes the previous worker's last batch. A replay that a sender has logged is not queued again: it lacks only the entry
// that links it to its original.
func (j *job) resumeBatch(ctx context.Context) error {
	if len(j.Batch) == 0 {
		return nil
	}
	if err := j.Kafka.AwaitLog(ctx, nil); err != nil {
		return err
	}
	replayIDs := make([]string, len(j.Batch))
	for i, id := range j.Batch {
		replayIDs[i] = j.ReplayID(id)
	}
	replays, err := j.DeliveryLog.GetMany(ctx, replayIDs)
	if err != nil {
		return err
	}
	queued := map[string]bool{}
	for _, replay := range replays {
		queued[replay.State.GetId()] = true
	}
	originals, err := j.DeliveryLog.GetMany(ctx, j.Batch)
	if err != nil {
		return err
	}
	originals = slices.DeleteFunc(originals, func(d *deliverylog.Delivery) bool {
		return d.State.GetReplayedBy() != "" && !queued[j.ReplayID(d.State.GetId())]
	})
	// Those that someone else has replayed meanwhile are not this job's, which would wait for their outcome for ever.
	j.Replayed -= int64(len(j.Batch) - len(originals))
	unlinked := slices.DeleteFunc(originals, func(d *deliverylog.Delivery) bool { return d.State.GetReplayedBy() != "" })
	if err := j.replayAll(ctx, unlinked, queued); err != nil {
		return err
	}
	j.Batch = nil
	return j.save(ctx)
}

// replayAll is given deliveries newest first, and replays them oldest first. The replays whose ids are in queued are only logged.
func (j *job) replayAll(ctx context.Context, originals []*deliverylog.Delivery, queued map[string]bool) error {
	// A batch that is cut off would leave replays that the log does not know of, and the next job would make them again.
	ctx, cancel := background.WithGrace(ctx, leaseDuration/2)
	defer cancel()
	j.replaying = true
	var replays []delivery.Replay
	size := 0
	slices.Reverse(originals)
	payloads := deliverylog.NewPayloadReader(j.DeliveryLog, originals)
	for i, original := range originals {
		id := original.State.GetId()
		payload, err := payloads.Next(ctx)
		switch removed := errors.Is(err, deliverylog.ErrPayloadRemoved); {
		case removed && !queued[j.ReplayID(id)]:
			// It leaves the batch too, or a worker that resumes the batch would subtract it again.
			j.Replayed, j.Batch = j.Replayed-1, slices.DeleteFunc(j.Batch, func(other string) bool { return other == id })
		case err != nil && !removed:
			return err
		default:
			event := proto.CloneOf(original.Event)
			event.Data = payload
			replays = append(replays, delivery.NewReplay(j.ReplayID(id), original.State, original.EventRef, event))
		}
		if size += len(payload); size >= flushBytes || i == len(originals)-1 {
			if err := j.flush(ctx, replays, queued); err != nil {
				return err
			}
			replays, size = nil, 0
		}
	}
	j.replaying = false
	return nil
}

func (j *job) flush(ctx context.Context, replays []delivery.Replay, queued map[string]bool) error {
	deliveries := j.Kafka.NewBatch(ctx)
	for _, replay := range replays {
		if !queued[replay.Delivery.GetId()] {
			deliveries.Add(j.Kafka.Prefix.DeliveryRecord(replay.Delivery))
		}
	}
	if err := deliveries.Wait(); err != nil {
		return err
	}
	log := j.Kafka.NewBatch(ctx)
	for _, replay := range replays {
		log.Add(j.Kafka.Prefix.LogRecord(replay.Entry))
	}
	if err := log.Wait(); err != nil {
		return err
	}
	j.projectAhead(ctx, replays)
	return nil
}

// projectAhead shows the replays in the log at once. Behind a lagging projector, their events would look missed after the claims have expired.
func (j *job) projectAhead(ctx context.Context, replays []delivery.Replay) {
	entries := make([]*hookferryv1.LogEntry, len(replays))
	for i, replay := range replays {
		entries[i] = delivery.LogEntry(replay.Delivery, nil)
		entries[i].Deliveries = replay.Entry.GetDeliveries()
	}
	ctx, cancel := context.WithTimeout(ctx, projectTimeout)
	defer cancel()
	_ = j.DeliveryLog.Project(ctx, entries) // The projector writes them in any case.
}
