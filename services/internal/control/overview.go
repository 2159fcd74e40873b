package control

import (
	"cmp"
	"context"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Tenants lists, by name, the tenants that have endpoints.
func (c *Control) Tenants(ctx context.Context, page storage.Page) (storage.List[controldb.Tenant], error) {
	if checkOptionalTenant(page.Before) != nil {
		return storage.List[controldb.Tenant]{}, invalidf("cursor", "is not a next_cursor of this list")
	}
	return c.Store.Endpoints.Tenants(ctx, page)
}

// AllEndpoints lists endpoints across tenants.
func (c *Control) AllEndpoints(ctx context.Context, filter controldb.EndpointFilter, page storage.Page) (list storage.List[*Endpoint], err error) {
	if err := cmp.Or(checkOptionalTenant(filter.Tenant), checkCursor(page, ids.Endpoint)); err != nil {
		return list, err
	}
	stored, err := c.Store.Endpoints.Search(ctx, filter, page)
	if err != nil {
		return list, err
	}
	list.Next = stored.Next
	list.Items, err = c.showAll(ctx, stored.Items...)
	return list, err
}

// FindEvent lists each arrival under a producer's id, with its deliveries. tenant may be empty.
func (c *Control) FindEvent(ctx context.Context, id, tenant string, page storage.Page) (storage.List[*deliverylog.Event], error) {
	var badID error
	if eventrule.CheckID(id) != nil {
		badID = invalidf("id", "must be 1-128 letters, digits and _ - :")
	}
	if err := cmp.Or(badID, checkOptionalTenant(tenant), checkCursor(page, ids.Ref)); err != nil {
		return storage.List[*deliverylog.Event]{}, err
	}
	return c.Store.Log.Events(ctx, id, tenant, page)
}
