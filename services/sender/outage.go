package sender

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

const (
	// quorumWait is how long the first requests without a response wait for other tenants to fail too. After that they count as
	// their endpoints' failures.
	quorumWait = time.Second
	quorumPoll = 10 * time.Millisecond
	// recountInterval limits how often the tenants are counted.
	recountInterval = 100 * time.Millisecond
	// routeFaultTTL is how long a failure of the resolver or the proxy counts as an outage. Each failed trial renews it.
	routeFaultTTL = 15 * time.Second
)

var errOutage = errors.New("most working endpoints have stopped answering, so the fault is taken to be ours")

// outageDetector distinguishes a network outage on our side from failures of partners' endpoints.
type outageDetector struct {
	log       *slog.Logger
	startedAt time.Time

	mu                 sync.Mutex
	tenants            tenantStatuses
	active             bool
	countedAt, endedAt time.Time
	// responded has the tenants that responded most recently, and refused those that the proxy refused most recently.
	responded, refused recentTenants

	resolverFailedAt, proxyFailedAt time.Time
	// reported is what causes last returned, at reportedAt.
	reported   []redis.OutageCause
	reportedAt time.Time
}

// recentTenants are the last few different tenants to which something happened, the latest first.
type recentTenants []tenantTime

type tenantTime struct {
	tenant string
	at     time.Time
}

func (r recentTenants) note(tenant string, now time.Time) {
	last := len(r) - 1
	if known := slices.IndexFunc(r, func(entry tenantTime) bool { return entry.tenant == tenant }); known >= 0 {
		last = known
	}
	copy(r[1:], r[:last])
	r[0] = tenantTime{tenant, now}
}

// since is the time of the oldest entry. It is zero until the list is full.
func (r recentTenants) since() time.Time { return r[len(r)-1].at }

func newOutageDetector(log *slog.Logger) *outageDetector {
	return &outageDetector{
		log: log, startedAt: time.Now(), tenants: tenantStatuses{byTenant: map[string]*tenantStatus{}},
		responded: make(recentTenants, outageQuorum), refused: make(recentTenants, 2),
	}
}

// noteResponse records a response, whatever its status.
func (d *outageDetector) noteResponse(tenant, host string, now time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.responded.note(tenant, now)
	d.tenants.set(tenant, tenantStatus{host: host, at: now})
}

// noResponse describes a request that got no response.
type noResponse struct {
	tenant, host string
	startedAt    time.Time
	// working is true if the endpoint was delivering until recently. Only then does its failure suggest an outage.
	working bool
	// mayWait is true if the endpoint fails so rarely that waiting for quorumWait does not slow it down.
	mayWait bool
}

// isOurs reports whether an outage on our side explains the missing response. The first failures of an outage look like
// partners' failures, so it may block for up to quorumWait to see whether more follow.
func (d *outageDetector) isOurs(ctx context.Context, request noResponse) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	failedAt := time.Now()
	deadline := d.noteNoResponse(request, failedAt)
	for now := failedAt; ; now = time.Now() {
		if d.active || now.Before(deadline) {
			d.recount(now)
		}
		if d.active || d.endedAt.After(request.startedAt) || ctx.Err() != nil {
			return true
		}
		if !now.Before(deadline) || d.responded.since().After(failedAt) {
			return false
		}
		d.mu.Unlock()
		time.Sleep(quorumPoll)
		d.mu.Lock()
	}
}

// activeSince reports whether an outage has been under way at any time since then.
func (d *outageDetector) activeSince(then time.Time) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.recount(time.Now())
	return d.active || d.endedAt.After(then)
}

// noteNoResponse updates the tenant's status, and returns how long isOurs may wait.
func (d *outageDetector) noteNoResponse(request noResponse, now time.Time) (deadline time.Time) {
	status := d.tenants.byTenant[request.tenant]
	switch {
	case status != nil && status.unresponsive:
		status.seenAt = now
	case !request.working, status != nil && status.at.After(request.startedAt):
		return now
	default:
		status = d.tenants.set(request.tenant, tenantStatus{unresponsive: true, host: request.host, at: now, seenAt: now})
	}
	// A sender that has just started does not know its tenants yet.
	if request.working && request.mayWait && (len(d.tenants.byTenant) >= outageQuorum || now.Sub(d.startedAt) < outageWindow) {
		return status.at.Add(quorumWait)
	}
	return now
}

func (d *outageDetector) recount(now time.Time) {
	if now.Sub(d.countedAt) < recountInterval {
		return
	}
	active := d.tenants.mostAreUnresponsive(now)
	if d.active && !active {
		d.endedAt = now
	}
	d.active, d.countedAt = active, now
}

func (d *outageDetector) expire(context.Context) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.tenants.expire(time.Now(), d.active)
}

// noteFault records an error on our side, if it comes from the resolver or the proxy.
func (d *outageDetector) noteFault(tenant string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch now := time.Now(); {
	case errors.Is(err, egress.ErrResolver):
		d.resolverFailedAt = now
	case errors.Is(err, egress.ErrProxyRefused):
		// The proxy may only have a rule against one tenant's destination, so an outage takes two tenants.
		d.refused.note(tenant, now)
		d.proxyFailedAt = latest(d.proxyFailedAt, d.refused.since())
	case errors.Is(err, egress.ErrProxy):
		d.proxyFailedAt = now
	}
}

// causes returns what is broken on our side, logs any change, and updates the metrics. anyHeld says whether any lane is held.
func (d *outageDetector) causes(anyHeld bool) (causes []redis.OutageCause) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	if d.recount(now); d.active {
		causes = append(causes, redis.NoResponses)
	}
	if anyHeld && now.Sub(d.proxyFailedAt) < routeFaultTTL {
		causes = append(causes, redis.ProxyDown)
	}
	if anyHeld && now.Sub(d.resolverFailedAt) < routeFaultTTL {
		causes = append(causes, redis.ResolverDown)
	}
	switch {
	case slices.Equal(causes, d.reported):
	case len(causes) > 0:
		d.log.Error("network outage on our side; deliveries wait, and use no attempt", "causes", causes)
	default:
		d.log.Info("the network outage is over")
	}
	measureOutage(len(causes) > 0, len(d.reported) > 0, now.Sub(d.reportedAt))
	d.reported, d.reportedAt = causes, now
	return causes
}
