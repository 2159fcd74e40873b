package console

import (
	"cmp"
	"maps"
	"net/url"
)

// These paths are below base, as redirect takes them. A link puts base in front.

func tenantPath(tenant string) string       { return "/tenants/" + url.PathEscape(tenant) }
func endpointPath(tenant, id string) string { return tenantPath(tenant) + "/endpoints/" + id }
func deliveryPath(tenant, id string) string { return tenantPath(tenant) + "/deliveries/" + id }
func eventPath(ref string) string           { return "/events/" + ref }
func deadLetterPath(id string) string       { return "/dead-letters/" + id }
func repairPath(id string) string           { return "/repairs/" + id }

// withQuery leaves out the empty parameters.
func withQuery(path string, query url.Values) string {
	maps.DeleteFunc(query, func(_ string, values []string) bool { return cmp.Or(values...) == "" })
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}
