package control

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Label is what pages call the endpoint: its description, or else its address.
func (e *Endpoint) Label() string {
	_, address, _ := strings.Cut(e.Destination, "://")
	if e.Kind == endpoint.Pull {
		address = "Pull endpoint " + e.ID
	}
	return cmp.Or(strings.TrimSpace(e.Description), address, e.ID)
}

// OurOutage reports whether its deliveries are waiting because of a problem on the operator's side.
func (e *Endpoint) OurOutage() bool {
	return e.WaitReason().IsOurs() || e.Damaged()
}

// TakesEarlyAttempts reports whether a retry that is brought forward would be sent, and not held until something else happens.
func (e *Endpoint) TakesEarlyAttempts() bool {
	return !e.Health.Disabled() && !e.Paused() && !e.AskedToWait() && !e.OurOutage()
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
