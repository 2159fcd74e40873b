package repair

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
)

// unparkAll deletes the parked deliveries that the repair covers. A sender looks only at the head of a lane, so behind a
// delivery that must wait they would count as its backlog for as long as that one waits.
func (r *cancelRepair) unparkAll(ctx context.Context) error {
	backlogs, err := r.Backlog.Sizes(ctx)
	if err != nil {
		return err
	}
	for _, each := range backlogs {
		for offset, more := int64(0), true; more; {
			if offset, more, err = r.unparkBatch(ctx, each.Key, offset); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *cancelRepair) unparkBatch(ctx context.Context, key backlog.Key, offset int64) (next int64, more bool, _ error) {
	rows, err := r.Backlog.Read(ctx, key, offset, deliveryBatch)
	if err != nil || len(rows) == 0 {
		return 0, false, err
	}
	var covered []backlog.Row
	entries := r.Kafka.NewBatch(ctx)
	for _, row := range rows {
		switch d, err := topics.DecodeDelivery(row.Record); {
		case err != nil: // The sender makes a dead letter of it.
		case r.state.Tenant != "" && d.GetEvent().GetTenant() != r.state.Tenant:
			return 0, false, nil // A backlog is one endpoint's.
		case r.cancellation().Covers(d):
			// The log may not have had this delivery when the repair went through it.
			entries.Add(r.Kafka.Prefix.LogRecord(delivery.CancelledEntry(d)))
			covered = append(covered, row)
		}
	}
	if err := entries.Wait(); err != nil {
		return 0, false, err
	}
	if len(covered) > 0 {
		err = r.Backlog.Unpark(ctx, covered)
	}
	return rows[len(rows)-1].Offset + 1, true, err
}
