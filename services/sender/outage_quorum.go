package sender

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const (
	// outageQuorum is the fewest tenants, on as many hosts, whose silence is taken for our fault.
	outageQuorum = 5
	// outageWindow is how long an answer or a silence says something about our network.
	outageWindow = time.Minute
	// responseHeadStart lets answers catch up with refusals, which come back sooner.
	responseHeadStart = 250 * time.Millisecond
)

// tenantStatus is a tenant's latest news. Each has one, so none can cause an outage or hide one, however many endpoints it has.
type tenantStatus struct {
	unresponsive bool
	host         string
	// at is when the tenant last answered, or fell silent. seenAt is its latest silence.
	at, seenAt time.Time
}

// tenantStatuses are the tenants that were heard from, or missed, of late.
type tenantStatuses struct {
	byTenant     map[string]*tenantStatus
	unresponsive int
	// lastUnresponsiveAt is when a tenant last fell silent.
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

// mostAreUnresponsive reports whether there is a moment since which most tenants, on most hosts, have been
// silent. What answered before that moment says nothing of the network now. A host
// counts once, because one that many tenants share is no sign of our fault.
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

// enoughResponded spares a busy sender the sorting: enough tenants have answered since the latest fell silent.
func (t *tenantStatuses) enoughResponded() bool {
	responding := 0
	for _, status := range t.byTenant {
		if responding += countIf(!status.unresponsive && status.at.After(t.lastUnresponsiveAt)); responding >= t.unresponsive {
			return true
		}
	}
	return false
}

// expire drops old votes. During an outage only silences go, and only once they are no longer
// seen: it must end even if the tenants that answer are seldom heard from.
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
