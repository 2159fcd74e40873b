package control

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// ErrReplayedMeanwhile says that ReplayOnce made no replay, because the event has one that the caller had not seen, or that still waits.
const ErrReplayedMeanwhile = ConflictError("the event has just been replayed")

// Replay makes a new delivery of the same event. A pending delivery would then arrive twice, so Replay tries it now instead, and returns it.
func (ds *Deliveries) Replay(ctx context.Context, tenant, id string) (*deliverylog.Delivery, error) {
	original, e, err := ds.getToSend(ctx, tenant, id)
	if err != nil {
		return nil, err
	}
	if original.State.GetStatus() == delivery.Pending {
		_, err := ds.tryNow(ctx, e, original)
		return original, err
	}
	latest, err := ds.Latest(ctx, original)
	if err != nil {
		return nil, err
	}
	// The caller gets its replay in any case. The claim keeps a recovery from adding another.
	replayID := ids.Delivery.New(time.Now())
	ds.claimReplay(ctx, latest, replayID)
	return ds.replay(ctx, original, replayID)
}

// ReplayOnce is Replay for a person, who may click twice or have two tabs open. latestID is what Latest gave when they looked,
// or empty for the delivery itself.
func (ds *Deliveries) ReplayOnce(ctx context.Context, tenant, id, latestID string) (*deliverylog.Delivery, error) {
	original, _, err := ds.getToSend(ctx, tenant, id)
	if err != nil {
		return nil, err
	}
	latest, err := ds.Latest(ctx, original)
	if err != nil {
		return nil, err
	}
	replayID := ids.Delivery.New(time.Now())
	if latest.State.GetId() != cmp.Or(latestID, id) || latest.State.GetStatus() == delivery.Pending || !ds.claimReplay(ctx, latest, replayID) {
		return nil, ErrReplayedMeanwhile
	}
	replay, err := ds.replay(ctx, original, replayID)
	if replay == nil {
		_ = ds.endpoints.redis.ReleaseReplay(context.WithoutCancel(ctx), latest.State.GetId()) // It also expires.
	}
	return replay, err
}

// Latest returns the delivery that says where d's event stands at its endpoint: one that is pending, or else the newest. It may be d.
func (ds *Deliveries) Latest(ctx context.Context, d *deliverylog.Delivery) (*deliverylog.Delivery, error) {
	latest, err := ds.deliveryLog.Latest(ctx, d)
	return latest, orNotFound(err, noDelivery)
}

// getToSend finds a delivery and its endpoint, if the one can be sent to the other.
func (ds *Deliveries) getToSend(ctx context.Context, tenant, id string) (*deliverylog.Delivery, *Endpoint, error) {
	d, err := ds.Get(ctx, tenant, id)
	if err != nil {
		return nil, nil, err
	}
	if d.State.GetTest() {
		return nil, nil, ConflictError("a test is not replayed; send a new test")
	}
	if d.PayloadRemoved {
		return nil, nil, ErrPayloadRemoved
	}
	e, err := ds.endpoints.Get(ctx, tenant, d.State.GetEndpointId())
	switch {
	case errors.Is(err, noEndpoint):
		return nil, nil, ConflictError("the delivery's endpoint was deleted")
	case err != nil:
		return nil, nil, err
	case e.Health.Disabled():
		return nil, nil, errDisabled
	}
	return d, e, nil
}

// claimReplay claims the event's latest delivery, which is the one that a recovery would replay. Without Redis it grants the claim,
// because a duplicate is better than no replay.
func (ds *Deliveries) claimReplay(ctx context.Context, latest *deliverylog.Delivery, replayID string) bool {
	granted, err := ds.endpoints.redis.ClaimReplays(ctx, replayID, latest.State.GetId())
	if err != nil {
		ds.log.Warn("cannot claim a replay; making it anyway", "error", err)
	}
	return err != nil || granted[0]
}

// replay returns the new delivery once Kafka has it, even if logging it then fails.
func (ds *Deliveries) replay(ctx context.Context, original *deliverylog.Delivery, id string) (*deliverylog.Delivery, error) {
	// A second click cancels the first one's request, whose record Kafka may take all the same.
	ctx = context.WithoutCancel(ctx)
	replay := delivery.NewReplay(id, original.State, original.EventRef, original.Event)
	if err := produce(ctx, ds.kafka, ds.kafka.Prefix.DeliveryRecord(replay.Delivery)); err != nil {
		return nil, err
	}
	ds.audit.record(ctx, "delivery.replay", original.Event.GetTenant(), original.State.GetId())
	queued := &deliverylog.Delivery{State: delivery.Queued(replay.Delivery), EventRef: original.EventRef, Event: original.Event}
	return queued, ds.appendToLog(ctx, replay.Entry)
}
