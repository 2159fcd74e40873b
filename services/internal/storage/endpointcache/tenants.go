package endpointcache

import (
	"maps"
	"slices"
)

// tenantList is the sorted tenants as of one value of Cache.changes.
type tenantList struct {
	changes int
	names   []string
}

// Tenants lists the tenants that have an endpoint, by name. Callers share the list until the cache changes.
func (c *Cache) Tenants() []string {
	if list := c.tenants.Load(); list != nil && list.changes == c.Changes() {
		return list.names
	}
	c.mu.RLock()
	list := &tenantList{changes: c.changes, names: slices.AppendSeq(make([]string, 0, len(c.byTenant)), maps.Keys(c.byTenant))}
	c.mu.RUnlock()
	// Sorting takes far longer than copying, so it is done without the lock.
	slices.Sort(list.names)
	c.tenants.Store(list)
	return list.names
}
