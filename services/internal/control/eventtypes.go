package control

import (
	"context"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// EventTypes lists the types in the operator's catalogue and in the delivery log.
type EventTypes struct {
	Catalog *eventtype.Catalog

	deliveryLog deliverylog.Reader
}

// listedEventTypes bounds what a person is asked to choose from.
const listedEventTypes = 500

// Visible lists the types of the operator's catalogue that the tenant may see.
func (et *EventTypes) Visible(tenant string) ([]*eventtype.Type, error) {
	return et.Catalog.For(tenant), checkTenant(tenant)
}

// Logged lists the types that the tenant has had deliveries of.
func (et *EventTypes) Logged(ctx context.Context, tenant string) ([]string, error) {
	return et.deliveryLog.EventTypes(ctx, tenant, listedEventTypes)
}

// Subscribable lists, by name, the tenant's catalogue and the types that it
// has had. It leaves out the type of tests, which are sent whatever the subscription. If the log fails, it still returns the catalogue.
func (et *EventTypes) Subscribable(ctx context.Context, tenant string) ([]string, error) {
	names, err := et.Logged(ctx, tenant)
	for _, t := range et.Catalog.All() {
		names = append(names, t.Name)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == testEventType || !et.Catalog.Allows(tenant, name) })
	slices.Sort(names)
	return slices.Compact(names), err
}
