package control

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
)

// Deliveries reads the delivery log, and makes replays, tests and probes.
type Deliveries struct {
	deliveryLog   deliverylog.Log
	cancellations *controldb.Cancellations
	keyQueue      *keyqueue.Store
	audit         *Audit
	kafka         *kafka.Writer
	endpoints     *Endpoints
	vault         *vault.Vault
	profiles      *profile.Set
	eventTypes    *EventTypes
	pulls         *Pulls
	previews      storage.TenantLimiter
	outbound      outbound.Connector
	log           *slog.Logger
}

const (
	noDelivery  = NotFoundError("delivery")
	errDisabled = ConflictError("the endpoint is disabled; enable it first")
	// projectTimeout bounds a write that the projector will repeat anyway.
	projectTimeout = 10 * time.Second
)

// List lists the deliveries that match, without payloads.
func (ds *Deliveries) List(ctx context.Context, filter deliverylog.Filter, page storage.Page) (storage.List[*deliverylog.Delivery], error) {
	if err := cmp.Or(checkFilter(filter), checkOwner(ctx, filter.Tenant), checkCursor(page, ids.Delivery)); err != nil {
		return storage.List[*deliverylog.Delivery]{}, err
	}
	return ds.deliveryLog.List(ctx, filter, page)
}

// Oldest lists the oldest that match, without payloads.
func (ds *Deliveries) Oldest(ctx context.Context, filter deliverylog.Filter, limit int) ([]*deliverylog.Delivery, error) {
	matches, err := ds.deliveryLog.IDs(ctx, filter, deliverylog.Scan{Limit: limit})
	if err != nil {
		return nil, err
	}
	return ds.deliveryLog.GetMany(ctx, matches)
}

func checkFilter(filter deliverylog.Filter) error {
	switch {
	case filter.EndpointID != "" && !ids.Endpoint.Valid(filter.EndpointID):
		return invalidf("endpoint_id", "is not an endpoint's id")
	case filter.EventType != "" && eventrule.CheckType(filter.EventType) != nil:
		return invalidf("event_type", "must be 1-256 letters, digits and _ - . : /")
	case filter.EventID != "" && eventrule.CheckOriginalID("event_id", filter.EventID) != nil:
		return eventrule.CheckOriginalID("event_id", filter.EventID)
	}
	return nil
}

// Get finds one of a tenant's deliveries, with its payload and attempts.
func (ds *Deliveries) Get(ctx context.Context, tenant, id string) (*deliverylog.Delivery, error) {
	if err := checkID(ctx, tenant, ids.Delivery, id, noDelivery); err != nil {
		return nil, err
	}
	d, err := ds.deliveryLog.Get(ctx, tenant, id)
	return d, orNotFound(err, noDelivery)
}

// appendToLog records something that has already happened, so a caller's disconnect does not cancel it. It also projects the entry, so
// that the caller can read it at once.
func (ds *Deliveries) appendToLog(ctx context.Context, entry *hookferryv1.LogEntry) error {
	ctx = context.WithoutCancel(ctx)
	if err := produce(ctx, ds.kafka, ds.kafka.Prefix.LogRecord(entry)); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, projectTimeout)
	defer cancel()
	if err := ds.deliveryLog.Project(ctx, []*hookferryv1.LogEntry{entry}); err != nil {
		ds.log.Warn("cannot write a log entry ahead of the projector", "error", err)
	}
	return nil
}

// FindEvent lists the events that were published under an id, with their deliveries. An empty tenant means all tenants.
func (ds *Deliveries) FindEvent(ctx context.Context, id, tenant string, page storage.Page) (storage.List[*deliverylog.Event], error) {
	if err := cmp.Or(eventrule.CheckOriginalID("id", id), checkOptionalTenant(tenant), checkCursor(page, ids.Ref)); err != nil {
		return storage.List[*deliverylog.Event]{}, err
	}
	return ds.deliveryLog.Events(ctx, id, tenant, page)
}
