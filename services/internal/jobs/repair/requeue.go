package repair

import (
	"context"
	"hash/maphash"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// requeuing puts back the deliveries that are overdue and wait nowhere, as when a restore has lost parked rows.
type requeuing struct {
	*job
	// suspects holds hashes of ids, because there may be millions.
	suspects map[uint64]struct{}
	seed     maphash.Seed
}

// prepare notes what is overdue, and then follows a delivery's way through the services. Each is then
// parked, or has its outcome in the log, or else is lost. The noting comes first, because what a lagging
// fan-out or a recovery queues meanwhile is overdue from the start.
func (r *requeuing) prepare(ctx context.Context) error {
	if err := r.awaitLog(ctx); err != nil {
		return err
	}
	if err := r.noteSuspects(ctx); err != nil {
		return err
	}
	for _, service := range []string{topics.Retrier, topics.Sender} {
		if err := r.awaitService(ctx, service); err != nil {
			return err
		}
	}
	if err := r.Backlog.EachDeliveryID(ctx, func(id string) { delete(r.suspects, maphash.String(r.seed, id)) }); err != nil {
		return err
	}
	return r.awaitLog(ctx)
}

func (r *requeuing) noteSuspects(ctx context.Context) error {
	r.suspects, r.seed = map[uint64]struct{}{}, maphash.MakeSeed()
	for bookmark := r.state.Cursor; ; {
		batch, next, err := r.readPending(ctx, bookmark, r.overdue)
		for _, d := range batch {
			r.suspects[maphash.String(r.seed, d.State.GetId())] = struct{}{}
		}
		if bookmark = next; err != nil || next == "" {
			return err
		}
	}
}

func (r *requeuing) overdue(d *deliverylog.Delivery) bool {
	return d.State.GetNextAttemptAt().AsTime().Before(r.state.Until)
}

func (r *requeuing) count(ctx context.Context) (int64, error) { return countAll(ctx, r.read) }

func (r *requeuing) read(ctx context.Context, bookmark string) ([]*deliverylog.Delivery, string, error) {
	return r.readPending(ctx, bookmark, func(d *deliverylog.Delivery) bool {
		_, suspect := r.suspects[maphash.String(r.seed, d.State.GetId())]
		return suspect && r.overdue(d)
	})
}

func (r *requeuing) advance(ctx context.Context) (bool, error) {
	batch, next, err := r.read(ctx, r.state.Cursor)
	if err == nil && len(batch) > 0 {
		err = r.requeue(ctx, batch)
	}
	if err != nil {
		return false, err
	}
	r.state.Done, r.state.Cursor = r.state.Done+int64(len(batch)), next
	return next != "", nil
}

func (r *requeuing) requeue(ctx context.Context, lost []*deliverylog.Delivery) (err error) {
	// The lost records may still hold their claims, and the new ones would be dropped as copies.
	attempts := make([]redis.Attempt, len(lost))
	for i, d := range lost {
		attempts[i] = redis.Attempt{DeliveryID: d.State.GetId(), Number: nextAttempt(d).GetAttempt()}
	}
	if err := r.Redis.Release(ctx, attempts...); err != nil {
		return err
	}
	records := r.Kafka.NewBatch(ctx)
	for _, d := range lost {
		if d.Event.Data, err = r.DeliveryLog.Payload(ctx, d.EventRef); err != nil {
			return err
		}
		records.Add(r.Kafka.Prefix.DeliveryRecord(nextAttempt(d)))
		d.Event.Data = nil
	}
	return records.Wait()
}
