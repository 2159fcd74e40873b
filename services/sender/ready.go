package sender

import "iter"

// readyLanes are the lanes that wait for a slot, by rank. Within a rank the tenants take
// turns, and so do a tenant's lanes: a thousand endpoints get no more turns than one.
type readyLanes struct {
	tenants map[string]*tenantShare
	turns   [ranks]fifo[*tenantShare]
}

// tenantShare is one tenant's ready lanes and slot usage.
type tenantShare struct {
	name  string
	ready [ranks]fifo[*lane]
	// lanes counts the tenant's lanes, and slots is how many their requests hold.
	lanes, slots int
}

// readyEntry is a lane's entry in readyLanes.
type readyEntry struct {
	tenant *tenantShare
	listed [ranks]bool
}

// shareOf returns the lane's tenant. The lane must have a job in memory, which names the tenant even if the endpoint is
// deleted.
func (r *readyLanes) shareOf(l *lane) *tenantShare {
	if l.ready.tenant == nil {
		name := l.head().delivery.GetEvent().GetTenant()
		if r.tenants[name] == nil {
			r.tenants[name] = &tenantShare{name: name}
		}
		l.ready.tenant = r.tenants[name]
		l.ready.tenant.lanes++
	}
	return l.ready.tenant
}

func (r *readyLanes) push(l *lane, at rank) {
	if l.ready.listed[at] {
		return
	}
	tenant := r.shareOf(l)
	if tenant.ready[at].empty() {
		r.turns[at].push(tenant)
	}
	l.ready.listed[at] = true
	tenant.ready[at].push(l)
}

// pop returns nil if no lane is listed. The lane may no longer be ready.
func (r *readyLanes) pop(at rank) *lane {
	if r.turns[at].empty() {
		return nil
	}
	tenant := r.turns[at].pop()
	l := tenant.ready[at].pop()
	if l.ready.listed[at] = false; !tenant.ready[at].empty() {
		r.turns[at].push(tenant)
	}
	return l
}

func (r *readyLanes) all(at rank) iter.Seq[*lane] {
	return func(yield func(*lane) bool) {
		for _, tenant := range r.turns[at].items() {
			for _, l := range tenant.ready[at].items() {
				if !yield(l) {
					return
				}
			}
		}
	}
}

// forget releases a closed lane's reference to its tenant.
func (r *readyLanes) forget(l *lane) {
	if tenant := l.ready.tenant; tenant != nil {
		if tenant.lanes--; tenant.lanes == 0 {
			delete(r.tenants, tenant.name)
		}
	}
}
