package repair

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// cancelling has senders withhold the deliveries as they come due, and ends them in the log at once.
type cancelling struct{ *job }

func (r cancelling) cancellation() delivery.Cancellation {
	return delivery.Cancellation{
		Tenant: r.state.Tenant, EventType: r.state.EventType, Since: r.state.Since, Until: r.state.Until, MadeAt: r.state.CreatedAt(),
	}
}

func (r cancelling) prepare(ctx context.Context) error {
	// First of all, because deliveries go out while the log catches up.
	if !r.state.DryRun {
		if err := r.Cancellations.Add(ctx, r.state.ID, r.cancellation()); err != nil {
			return err
		}
	}
	return r.awaitLog(ctx)
}

func (r cancelling) count(ctx context.Context) (int64, error) { return countAll(ctx, r.read) }

func (r cancelling) read(ctx context.Context, bookmark string) ([]*deliverylog.Delivery, string, error) {
	return r.readPending(ctx, bookmark, func(d *deliverylog.Delivery) bool { return r.cancellation().Covers(nextAttempt(d)) })
}

func (r cancelling) advance(ctx context.Context) (bool, error) {
	batch, next, err := r.read(ctx, r.state.Cursor)
	if err != nil {
		return false, err
	}
	entries := r.Kafka.NewBatch(ctx)
	for _, pending := range batch {
		d := nextAttempt(pending)
		entries.Add(r.Kafka.Prefix.LogRecord(delivery.Update(d, delivery.Withheld(d, delivery.Cancelled).State)))
	}
	if err := entries.Wait(); err != nil {
		return false, err
	}
	r.state.Done, r.state.Cursor = r.state.Done+int64(len(batch)), next
	return next != "", nil
}
