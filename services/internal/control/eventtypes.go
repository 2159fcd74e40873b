package control

import (
	"cmp"
	"context"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/domain/version"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// EventTypes lists the types in the operator's catalogue and in the delivery log.
type EventTypes struct {
	Catalog  *eventtype.Catalog
	Versions *version.List

	deliveryLog deliverylog.Reader
}

// listedEventTypes bounds what a person is asked to choose from.
const listedEventTypes = 500

// In lists the types of the operator's catalogue that the tenant may see, as they are in a payload version. Empty means the newest.
func (et *EventTypes) In(tenant, versionName string) ([]*eventtype.Type, error) {
	if err := checkTenant(tenant); err != nil {
		return nil, err
	}
	return et.inVersion(et.Catalog.For(tenant), versionName)
}

// AllIn is In for the whole catalogue.
func (et *EventTypes) AllIn(versionName string) ([]*eventtype.Type, error) {
	return et.inVersion(et.Catalog.All(), versionName)
}

func (et *EventTypes) inVersion(types []*eventtype.Type, versionName string) ([]*eventtype.Type, error) {
	versionName, err := et.versionOrNewest("payload_version", versionName)
	if err != nil {
		return nil, err
	}
	converted := make([]*eventtype.Type, len(types))
	for i, t := range types {
		converted[i] = t.In(versionName)
	}
	return converted, nil
}

func (et *EventTypes) versionOrNewest(field, name string) (string, error) {
	name, err := et.Versions.Resolve(cmp.Or(name, et.Versions.Newest()))
	return name, invalid(field, err)
}

// VersionsFor lists the payload versions, oldest first. They are the same for every tenant.
func (et *EventTypes) VersionsFor(tenant string) ([]*version.Version, error) {
	return et.Versions.All(), checkTenant(tenant)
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
