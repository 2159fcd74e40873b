package control

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	noDelivery  = NotFoundError("delivery")
	errDisabled = ConflictError("the endpoint is disabled; enable it first")
)

// Deliveries lists the deliveries that match, without payloads.
func (c *Control) Deliveries(ctx context.Context, filter deliverylog.Filter, page storage.Page) (storage.List[*deliverylog.Delivery], error) {
	if err := cmp.Or(checkFilter(filter), checkCursor(page, ids.Delivery)); err != nil {
		return storage.List[*deliverylog.Delivery]{}, err
	}
	return c.Store.Log.List(ctx, filter, page)
}

// OldestDeliveries lists the oldest that match, without payloads.
func (c *Control) OldestDeliveries(ctx context.Context, filter deliverylog.Filter, limit int) ([]*deliverylog.Delivery, error) {
	matches, err := c.Store.Log.IDs(ctx, filter, deliverylog.Scan{Limit: limit})
	if err != nil {
		return nil, err
	}
	return c.Store.Log.GetMany(ctx, matches)
}

func checkFilter(filter deliverylog.Filter) error {
	switch {
	case filter.EndpointID != "" && !ids.Endpoint.Valid(filter.EndpointID):
		return invalidf("endpoint_id", "is not an endpoint's id")
	case filter.EventType != "" && event.CheckType(filter.EventType) != nil:
		return invalidf("event_type", "must be 1-256 letters, digits and _ - . : /")
	case filter.EventID != "" && eventrule.CheckID(filter.EventID) != nil:
		return invalidf("event_id", "must be 1-128 letters, digits and _ - :")
	}
	return event.CheckTenant(filter.Tenant)
}

// Delivery finds one of a tenant's deliveries, with its payload and attempts.
func (c *Control) Delivery(ctx context.Context, tenant, id string) (*deliverylog.Delivery, error) {
	if err := checkKey(tenant, ids.Delivery, id, noDelivery); err != nil {
		return nil, err
	}
	d, err := c.Store.Log.Get(ctx, tenant, id)
	return d, orMissing(err, noDelivery)
}

// Replay makes a new delivery of the same event.
func (c *Control) Replay(ctx context.Context, tenant, id string) (*deliverylog.Delivery, error) {
	original, err := c.Delivery(ctx, tenant, id)
	if err != nil {
		return nil, err
	}
	if original.State.GetTest() {
		return nil, ConflictError("a test is not replayed; send a new test")
	}
	e, err := c.Endpoint(ctx, tenant, original.State.GetEndpointId())
	switch {
	case errors.Is(err, noEndpoint):
		return nil, ConflictError("the delivery's endpoint was deleted")
	case err != nil:
		return nil, err
	case e.Health.Disabled():
		return nil, errDisabled
	}
	replay := delivery.NewReplay(ids.Delivery.New(time.Now()), original.State, original.EventRef, original.Event)
	if err := c.write(ctx, c.Kafka.Prefix.DeliveryRecord(replay.Delivery)); err != nil {
		return nil, err
	}
	return &deliverylog.Delivery{State: delivery.Queued(replay.Delivery), EventRef: original.EventRef, Event: original.Event}, c.log(ctx, replay.Entry)
}

// log records what has already happened, so a caller that hangs up does not stop
// it. It projects the entry too, so that the caller can read it at once.
func (c *Control) log(ctx context.Context, entry *hookferryv1.LogEntry) error {
	if err := c.write(context.WithoutCancel(ctx), c.Kafka.Prefix.LogRecord(entry)); err != nil {
		return err
	}
	if err := c.Store.Log.Project(ctx, []*hookferryv1.LogEntry{entry}); err != nil && ctx.Err() == nil {
		c.Log.Warn("cannot write a log entry ahead of the projector", "error", err)
	}
	return nil
}
