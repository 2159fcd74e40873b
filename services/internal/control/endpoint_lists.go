package control

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

func (es *Endpoints) List(ctx context.Context, tenant string, page storage.Page) (list storage.List[*Endpoint], err error) {
	if err := checkOwner(ctx, tenant); err != nil {
		return list, err
	}
	return es.search(ctx, controldb.EndpointFilter{Tenant: tenant}, page)
}

// Choices lists all of a tenant's endpoints for a person to choose from, without their failure counts and backlogs.
func (es *Endpoints) Choices(ctx context.Context, tenant string) ([]*Endpoint, error) {
	stored, err := es.store.List(ctx, tenant, storage.Page{Limit: es.maxPerTenant})
	if err != nil {
		return nil, err
	}
	choices := make([]*Endpoint, len(stored.Items))
	for i, e := range stored.Items {
		choices[i] = es.newView(ctx, e, health.State{})
	}
	return choices, nil
}

// ListByExternalID lists the one endpoint that has this external id, or none.
func (es *Endpoints) ListByExternalID(ctx context.Context, tenant, externalID string) (list storage.List[*Endpoint], err error) {
	if err := cmp.Or(checkOwner(ctx, tenant), invalid("external_id", endpoint.CheckExternalID(externalID))); err != nil {
		return list, err
	}
	e, err := es.store.GetByExternalID(ctx, tenant, externalID)
	if errors.Is(err, storage.ErrNotFound) {
		return list, nil
	} else if err != nil {
		return list, err
	}
	list.Items, err = es.viewAll(ctx, e)
	return list, err
}

// Search lists endpoints across tenants, without those that receive notices.
func (es *Endpoints) Search(ctx context.Context, filter controldb.EndpointFilter, page storage.Page) (list storage.List[*Endpoint], err error) {
	if err := checkOptionalTenant(filter.Tenant); err != nil {
		return list, err
	}
	if _, err := es.payloadVersions.Resolve(filter.PayloadVersion); err != nil {
		return list, invalid("payload_version", err)
	}
	filter.ExceptTenant, filter.OldestVersion = notice.Tenant, es.payloadVersions.Oldest()
	return es.search(ctx, filter, page)
}

func (es *Endpoints) search(ctx context.Context, filter controldb.EndpointFilter, page storage.Page) (list storage.List[*Endpoint], err error) {
	if err := checkCursor(page, ids.Endpoint); err != nil {
		return list, err
	}
	stored, err := es.store.Search(ctx, filter, page)
	if err != nil {
		return list, err
	}
	list.Next = stored.Next
	list.Items, err = es.viewAll(ctx, stored.Items...)
	return list, err
}

// OfDeliveries returns, by id, the endpoints of a page of deliveries, except those that were deleted.
func (es *Endpoints) OfDeliveries(ctx context.Context, deliveries []*deliverylog.Delivery) (map[string]*Endpoint, error) {
	endpointIDs := make([]string, len(deliveries))
	for i, d := range deliveries {
		endpointIDs[i] = d.State.GetEndpointId()
	}
	slices.Sort(endpointIDs)
	stored, err := es.store.GetMany(ctx, slices.Compact(endpointIDs))
	if err != nil || len(stored) == 0 {
		return nil, err
	}
	views, err := es.viewAll(ctx, stored...)
	byID := make(map[string]*Endpoint, len(views))
	for _, e := range views {
		byID[e.ID] = e
	}
	return byID, err
}

func (es *Endpoints) viewAll(ctx context.Context, stored ...*endpoint.Endpoint) ([]*Endpoint, error) {
	endpointIDs := make([]string, len(stored))
	for i, e := range stored {
		endpointIDs[i] = e.ID
	}
	states := es.readHealth(ctx, endpointIDs...)
	backlogs, err := es.backlog.Summaries(ctx, endpointIDs)
	if err != nil {
		return nil, err
	}
	waiting := slices.Collect(maps.Keys(backlogs))
	responseTimes, err := deliverylog.ResponseTimes(ctx, es.deliveryLog, waiting, time.Now())
	if err != nil {
		return nil, err
	}
	// Without Redis the reason is only less exact, and readHealth has logged the failure.
	unreachable, _ := es.redis.Unreachable(ctx, waiting...)
	views := make([]*Endpoint, len(stored))
	for i, e := range stored {
		views[i] = es.newView(ctx, e, states[i])
		views[i].Backlog, views[i].unreachable = backlogs[e.ID], unreachable[e.ID]
		views[i].Capacity = health.Capacity{Concurrency: views[i].Concurrency, ResponseTime: responseTimes[e.ID], Ready: backlogs[e.ID].Ready()}
	}
	return views, nil
}

// readHealth returns zero states if Redis is down. SQL still says which endpoints are disabled.
func (es *Endpoints) readHealth(ctx context.Context, endpointIDs ...string) []health.State {
	states, err := es.redis.Read(ctx, endpointIDs...)
	if err != nil {
		es.log.Warn("cannot read failure counts; showing them as 0", "error", err)
		return make([]health.State, len(endpointIDs))
	}
	return states
}
