package sender

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const (
	// outageQuorum is how many tenants, on as many hosts, must stop responding before the fault is taken to be ours.
	outageQuorum = 5
	// outageWindow is how long a response, or the lack of one, counts in detecting an outage.
	outageWindow = time.Minute
	// responseHeadStart delays counting a failure, because a refused connection returns sooner than a response.
	responseHeadStart = 250 * time.Millisecond
)

// tenantStatus is whether a tenant's endpoints currently respond. There is one for each tenant, so no tenant can cause an
// outage or hide one, however many endpoints it has.
type tenantStatus struct {
	unresponsive bool
	host         string
	// at is when the tenant last responded, or stopped responding. seenAt is when a request last got no response.
	at, seenAt time.Time
}

// tenantStatuses has the status of each tenant with recent requests.
type tenantStatuses struct {
	byTenant     map[string]*tenantStatus
	unresponsive int
	// lastUnresponsiveAt is when a tenant last stopped responding.
	lastUnresponsiveAt time.Time
}

func (t *tenantStatuses) set(tenant string, update tenantStatus) *tenantStatus {
	status := t.byTenant[tenant]
	if status == nil {
		status = &tenantStatus{}
		t.byTenant[tenant] = status
	}
	t.unresponsive += countIf(update.unresponsive) - countIf(status.unresponsive)
	if *status = update; update.unresponsive {
		t.lastUnresponsiveAt = update.at
	}
	return status
}

// mostAreUnresponsive reports whether there is a moment since which most tenants, on most hosts, have not responded. Responses
// before that moment say nothing about the network now. Each host counts once, because the failure of a host that many tenants
// share is not our fault.
func (t *tenantStatuses) mostAreUnresponsive(now time.Time) bool {
	if t.unresponsive < outageQuorum || t.enoughResponded() {
		return false
	}
	newestFirst := slices.SortedFunc(maps.Values(t.byTenant), func(a, b *tenantStatus) int {
		return cmp.Or(b.at.Compare(a.at), countIf(a.unresponsive)-countIf(b.unresponsive))
	})
	var unresponsive, responding int
	unresponsiveHosts, confirmedHosts, respondingHosts := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, status := range newestFirst {
		if !status.unresponsive {
			responding, respondingHosts[status.host] = responding+1, true
			continue
		}
		unresponsive, unresponsiveHosts[status.host] = unresponsive+1, true
		if now.Sub(status.at) >= responseHeadStart {
			confirmedHosts[status.host] = true
		}
		if len(confirmedHosts) >= outageQuorum && unresponsive > responding && len(unresponsiveHosts) > len(respondingHosts) {
			return true
		}
	}
	return false
}

// enoughResponded is a shortcut that saves the sort: enough tenants have responded since the latest failure to rule out an
// outage.
func (t *tenantStatuses) enoughResponded() bool {
	responding := 0
	for _, status := range t.byTenant {
		if responding += countIf(!status.unresponsive && status.at.After(t.lastUnresponsiveAt)); responding >= t.unresponsive {
			return true
		}
	}
	return false
}

// expire drops old statuses. During an outage it drops only unresponsive tenants with no recent failure. Responsive ones stay,
// so that the outage can end even if they have little traffic.
func (t *tenantStatuses) expire(now time.Time, inOutage bool) {
	maps.DeleteFunc(t.byTenant, func(_ string, status *tenantStatus) bool {
		old := now.Sub(status.at) > outageWindow && (!inOutage || status.unresponsive && now.Sub(status.seenAt) > outageWindow)
		t.unresponsive -= countIf(old && status.unresponsive)
		return old
	})
}

func countIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
