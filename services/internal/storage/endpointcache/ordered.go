package endpointcache

import (
	"maps"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// HasOrdered reports whether the tenant has an ordered endpoint.
func (c *Cache) HasOrdered(tenant string) bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.ordered[tenant] > 0
}

// OrderedTenants lists by name the tenants that have an ordered endpoint.
func (c *Cache) OrderedTenants() []string {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.Sorted(maps.Keys(c.ordered))
}

// countOrdered must be called with mu held.
func (c *Cache) countOrdered(e *endpoint.Endpoint, change int) {
	if !e.Ordered {
		return
	}
	if c.ordered[e.Tenant] += change; c.ordered[e.Tenant] == 0 {
		delete(c.ordered, e.Tenant)
	}
}
