package control

import (
	"context"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
)

// listedEventTypes bounds what a person is asked to choose from.
const listedEventTypes = 500

// Catalogue lists the types of the operator's catalogue that the tenant may see.
func (c *Control) Catalogue(tenant string) ([]*eventtype.Type, error) {
	return c.Types.For(tenant), event.CheckTenant(tenant)
}

// EventTypes lists the types that the tenant has had deliveries of.
func (c *Control) EventTypes(ctx context.Context, tenant string) ([]string, error) {
	return c.Store.Log.EventTypes(ctx, tenant, listedEventTypes)
}

// SubscribableTypes lists, by name, the tenant's catalogue and the types that it
// has had. It leaves out the type of tests, which are sent whatever the subscription.
func (c *Control) SubscribableTypes(ctx context.Context, tenant string) ([]string, error) {
	names, err := c.EventTypes(ctx, tenant)
	for _, t := range c.Types.All() {
		names = append(names, t.Name)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == testEventType || !c.Types.Allows(tenant, name) })
	slices.Sort(names)
	return slices.Compact(names), err
}
