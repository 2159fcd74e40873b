package control

import (
	"context"
	"errors"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
)

// probeInOrder probes an ordered endpoint with the first delivery of a waiting key. A replay could arrive after its successors. A test
// takes a turn too, because the endpoint may have one key, whose first event it always rejects.
func (ds *Deliveries) probeInOrder(ctx context.Context, e *endpoint.Endpoint, turn int) (bool, error) {
	lines, err := ds.keyQueue.Lines(ctx, e.ID, storage.Page{Limit: probeCandidates})
	if err != nil {
		return false, err
	}
	cancellations, err := ds.cancellations.All(ctx)
	if err != nil {
		return false, err
	}
	candidates := slices.DeleteFunc(lines.Items, func(line keyqueue.Line) bool {
		return line.First.Delivery == nil || line.First.ExtraAttempts >= delivery.MaxExtraAttempts || cancellations.Cover(line.First.Delivery)
	})
	for _, line := range candidates[turn%(len(candidates)+1):] {
		row, err := ds.keyQueue.Get(ctx, line.First.DeliveryID)
		if errors.Is(err, storage.ErrNotFound) {
			continue
		} else if err != nil {
			return false, err
		}
		d, err := topics.DecodeDelivery(row.Record)
		if err != nil {
			return false, err
		}
		row.Update(d)
		if shaped, err := payload.Shape(ds.eventTypes.Versions, e, d.GetEvent()); err == nil {
			return ds.probeWithQueued(ctx, e, row, d, shaped)
		}
	}
	return ds.probeWithTest(ctx, e)
}

// probeWithQueued makes an extra attempt of a queued delivery. If that fails, the delivery keeps its place and its schedule.
func (ds *Deliveries) probeWithQueued(
	ctx context.Context, e *endpoint.Endpoint, row keyqueue.Row, d *hookferryv1.Delivery, shaped payload.Payload,
) (bool, error) {
	result, err := ds.sendNow(ctx, e, outbound.Request{Delivery: d, Payload: shaped, Profile: e.ProfileIn(ds.profiles)})
	if err != nil {
		return false, err
	}
	d.ExtraAttempts++
	state, delivered := delivery.FinalState(d, result), result.Verdict == profile.Delivered
	if !delivered {
		state.Status, state.Reason = delivery.Pending, delivery.NoReason
		state.NextAttemptAt = timestamppb.New(slices.MaxFunc([]time.Time{row.DueAt, result.EndedAt}, time.Time.Compare))
	}
	if err := ds.appendToLog(ctx, delivery.LogEntry(d, state)); err != nil {
		return false, err
	}
	row.Attempt, row.ExtraAttempts = row.Attempt+1, row.ExtraAttempts+1
	changes := keyqueue.Changes{Reschedule: []keyqueue.Row{row}}
	if delivered {
		changes = keyqueue.Changes{Remove: []keyqueue.Row{row}}
	}
	_, err = ds.keyQueue.Apply(ctx, changes)
	return delivered, err
}
