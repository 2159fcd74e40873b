package eventrule

import (
	"errors"
	"fmt"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

const (
	// AllTenants, as an event's tenant, makes it a broadcast: an event for every tenant that has a subscribed endpoint.
	AllTenants = "*"
	// ReservedTenant owns the endpoints of the operator's notices. No list names it, and no broadcast reaches it.
	ReservedTenant = "hookferry"
	// MaxTenants is the limit on a list, in which a tenant that is named twice counts once.
	MaxTenants = 1000
	// MaxTenantsBytes is the most that a list adds to an encoded event.
	MaxTenantsBytes = MaxTenants * (maxTenantLength + 3)
)

// IsBroadcast reports whether e is for all tenants.
func IsBroadcast(e *hookferryv1.Event) bool { return e.GetTenant() == AllTenants }

// IsShared reports whether e has a list of tenants, even of one, or is a broadcast.
func IsShared(e *hookferryv1.Event) bool { return len(e.GetTenants()) > 0 || IsBroadcast(e) }

// SetTenants makes e an event for a list of tenants, each named once, in place of its tenant.
// If the list is invalid, it returns a *FieldError and leaves e as it was.
func SetTenants(e *hookferryv1.Event, tenants []string) error {
	distinct, err := distinctTenants(tenants)
	if err == nil {
		e.Tenant, e.Tenants = "", distinct
	}
	return err
}

// checkAudience accepts one tenant, AllTenants, or a list.
func checkAudience(e *hookferryv1.Event) error {
	switch {
	case IsBroadcast(e) && len(e.GetTenants()) == 0:
		return nil
	case len(e.GetTenants()) == 0:
		return CheckTenant(e.GetTenant())
	case e.GetTenant() != "":
		return &FieldError{Field: "tenants", Cause: "is given together with tenant; use one or the other"}
	}
	_, err := distinctTenants(e.GetTenants())
	return err
}

func distinctTenants(tenants []string) ([]string, error) {
	refuse := func(format string, args ...any) ([]string, error) {
		return nil, &FieldError{Field: "tenant", Cause: fmt.Sprintf(format, args...)}
	}
	if len(tenants) == 0 {
		return refuse(`the list is empty; name at least one tenant, or give "*" for all`)
	}
	size := min(len(tenants), MaxTenants)
	distinct, seen := make([]string, 0, size), make(map[string]bool, size)
	for i, tenant := range tenants {
		invalid, isInvalid := errors.AsType[*FieldError](CheckTenant(tenant))
		switch {
		case seen[tenant]:
			continue
		case tenant == "":
			return refuse("item %d of the list is empty", i+1)
		case tenant == AllTenants:
			return refuse(`item %d of the list is "*"; to reach all tenants, give "*" without a list`, i+1)
		case tenant == ReservedTenant:
			return refuse("item %d of the list is %s, which is reserved for notices", i+1, ReservedTenant)
		case isInvalid:
			return refuse("item %d of the list %s", i+1, invalid.Cause)
		case len(distinct) == MaxTenants:
			return refuse("the list has more than %d tenants; split it over several events", MaxTenants)
		}
		distinct, seen[tenant] = append(distinct, tenant), true
	}
	return distinct, nil
}
