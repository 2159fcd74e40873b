package repair

import (
	"context"
	"maps"
	"slices"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// cancelRepair makes senders drop the matching deliveries as they come due, and marks them cancelled in the log at once. It also
// marks those that ended without arriving, which a recovery would send.
type cancelRepair struct {
	*job
	// earlier has the cancellations of older repairs.
	earlier delivery.Cancellations
}

func (r *cancelRepair) cancellation() delivery.Cancellation {
	return delivery.Cancellation{
		Tenant: r.state.Tenant, EventType: r.state.EventType, Since: r.state.Since, Until: r.state.Until, MadeAt: r.state.CreatedAt(),
	}
}

func (r *cancelRepair) prepare(ctx context.Context) error {
	// Stored first, because senders go on sending while the log catches up.
	if !r.state.DryRun {
		if err := r.Cancellations.Add(ctx, r.state.ID, r.cancellation()); err != nil {
			return err
		}
	}
	all, err := r.Cancellations.All(ctx)
	if err != nil {
		return err
	}
	r.earlier = all.MadeBefore(r.state.CreatedAt())
	return r.waitForLog(ctx)
}

func (r *cancelRepair) count(ctx context.Context) (int64, error) {
	return countAll(ctx, func(ctx context.Context, cursor string) ([]*deliverylog.Delivery, string, error) {
		covered, next, err := r.read(ctx, cursor)
		return slices.DeleteFunc(covered, func(d *deliverylog.Delivery) bool { return !r.counts(d) }), next, err
	})
}

// read includes the deliveries that are logged as cancelled already, because an interrupted batch leaves them in their key queues.
func (r *cancelRepair) read(ctx context.Context, cursor string) ([]*deliverylog.Delivery, string, error) {
	covered := func(d *deliverylog.Delivery) bool { return r.cancellation().Covers(d.NextAttempt()) }
	return r.readDeliveries(ctx, cursor, covered, delivery.Pending, delivery.Failed, delivery.Skipped)
}

// counts includes a delivery that a sender has ended for this repair, before the repair itself came to it.
func (r *cancelRepair) counts(d *deliverylog.Delivery) bool {
	return mayStillBeSent(d.State) || !r.state.DryRun && d.State.GetReason() == delivery.Cancelled && !r.earlier.Cover(d.NextAttempt())
}

func mayStillBeSent(state *hookferryv1.DeliveryState) bool {
	return state.GetStatus() == delivery.Pending ||
		state.GetReplayedBy() == "" && !state.GetTest() && state.GetReason() != delivery.Cancelled && state.GetReason() != delivery.EndpointDeleted
}

func (r *cancelRepair) runBatch(ctx context.Context) (bool, error) {
	batch, next, err := r.read(ctx, r.state.Cursor)
	if err != nil {
		return false, err
	}
	entries, deliveryIDs, cancelled := r.Kafka.NewBatch(ctx), make([]string, len(batch)), int64(0)
	for i, d := range batch {
		if deliveryIDs[i] = d.State.GetId(); mayStillBeSent(d.State) {
			entries.Add(r.Kafka.Prefix.LogRecord(delivery.CancelledEntry(d.NextAttempt())))
		}
		if r.counts(d) {
			cancelled++
		}
	}
	if err := entries.Wait(); err != nil {
		return false, err
	}
	// A queued one would hold up its key until it came due.
	queued, err := r.KeyQueue.Find(ctx, deliveryIDs)
	if err != nil {
		return false, err
	}
	if err := r.KeyQueue.End(ctx, slices.Collect(maps.Values(queued))...); err != nil {
		return false, err
	}
	if next == "" {
		if err := r.unparkAll(ctx); err != nil {
			return false, err
		}
	}
	r.state.Done, r.state.Cursor = r.state.Done+cancelled, next
	return next != "", nil
}
