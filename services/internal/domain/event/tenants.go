package event

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// readTenant sets e's tenant, or its tenants if value is a list.
func readTenant(e *hookferryv1.Event, value jsontext.Value) (err error) {
	if value.Kind() != '[' {
		e.Tenant, err = readIdentifier("tenant", value)
		return err
	}
	tenants, err := readTenantList(value)
	if err != nil {
		return err
	}
	return eventrule.SetTenants(e, tenants)
}

// readTenantList returns the items of a JSON array whose syntax has been checked. After an error, it has those that it could read.
func readTenantList(list jsontext.Value) (tenants []string, firstErr error) {
	for item := range itemsOf(list) {
		tenant, err := readIdentifier("tenant", item)
		if err != nil && firstErr == nil {
			firstErr = &FieldError{Field: "tenant", Cause: fmt.Sprintf("item %d of the list must be a string, or an integer in plain digits", len(tenants)+1)}
		}
		tenants = append(tenants, tenant)
	}
	return tenants, firstErr
}

// TenantsIn returns the names in a header or a CloudEvent's attribute. Neither can be a list, so the text holds one as JSON, or
// with commas. It does not check the names.
func TenantsIn(text string) (tenants []string, isList bool, err error) {
	if list := jsontext.Value(text); list.Kind() == '[' && list.IsValid() {
		tenants, err = readTenantList(list)
		return tenants, true, err
	}
	tenants = splitAtCommas(text)
	return tenants, len(tenants) > 1, nil
}

// readCloudTenant returns a CloudEvent's attribute as text, even if it is written as a JSON array.
func readCloudTenant(value jsontext.Value) (string, error) {
	if value.Kind() == '[' {
		return string(value), nil
	}
	return readIdentifier("tenant", value)
}

// splitCloudTenant makes a list of e's tenant, if that is the text of one. After an error, e is unchanged.
func splitCloudTenant(e *hookferryv1.Event) error {
	if !strings.ContainsAny(e.GetTenant(), "[,") {
		return nil
	}
	tenants, isList, err := TenantsIn(e.GetTenant())
	if err != nil || !isList {
		return err
	}
	return eventrule.SetTenants(e, tenants)
}

// CopyFor returns one tenant's own event, of one that is for several. It names no other tenant, and shares e's data.
func CopyFor(tenant string, e *hookferryv1.Event) *hookferryv1.Event {
	own := ShallowCopy(e)
	own.Tenant, own.Tenants = tenant, nil
	return own
}
