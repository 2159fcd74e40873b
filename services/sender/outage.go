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
	// quorumWait is how long the first silences wait for others to join them, before they are the endpoints' fault.
	quorumWait = time.Second
	quorumPoll = 10 * time.Millisecond
	// recountInterval bounds the work of counting the votes.
	recountInterval = 100 * time.Millisecond
	// routeFaultTTL is how long a failure of the resolver or the proxy counts as an outage. Held lanes renew it.
	routeFaultTTL = 15 * time.Second
)

var errOutage = errors.New("most working endpoints have stopped answering, so the fault is taken to be ours")

// outageDetector tells our own outage from partners' failures.
type outageDetector struct {
	log       *slog.Logger
	startedAt time.Time

	mu                 sync.Mutex
	tenants            tenantStatuses
	active             bool
	countedAt, endedAt time.Time
	// responded are the tenants that answered last, and refused those that the proxy refused last.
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

// since is the time since which it has happened to all of them.
func (r recentTenants) since() time.Time { return r[len(r)-1].at }

func newOutageDetector(log *slog.Logger) *outageDetector {
	return &outageDetector{
		log: log, startedAt: time.Now(), tenants: tenantStatuses{byTenant: map[string]*tenantStatus{}},
		responded: make(recentTenants, outageQuorum), refused: make(recentTenants, 2),
	}
}

// noteResponse takes a response, whatever its status.
func (d *outageDetector) noteResponse(tenant, host string, now time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.responded.note(tenant, now)
	d.tenants.set(tenant, tenantStatus{host: host, at: now})
}

// noResponse is a request that got no response.
type noResponse struct {
	tenant, host string
	startedAt    time.Time
	// working says that the endpoint was delivering until a moment ago. Only then is its silence news.
	working bool
	// mayWait says that its failures are rare enough for a wait to cost it nothing.
	mayWait bool
}

// isOurs judges a silence. The first ones of an outage cannot be told from partners' failures, so they wait briefly for more.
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

// noteNoResponse returns until when the verdict may wait.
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

// noteFault takes an error that kept a tenant's request from being an attempt.
func (d *outageDetector) noteFault(tenant string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch now := time.Now(); {
	case errors.Is(err, egress.ErrResolver):
		d.resolverFailedAt = now
	case errors.Is(err, egress.ErrProxyRefused):
		// It may be a rule against one tenant's destination.
		d.refused.note(tenant, now)
		d.proxyFailedAt = latest(d.proxyFailedAt, d.refused.since())
	case errors.Is(err, egress.ErrProxy):
		d.proxyFailedAt = now
	}
}

// causes says what is broken on our side, and tells the log and the metrics. anyHeld says whether deliveries wait for it.
func (d *outageDetector) causes(anyHeld bool) (causes []redis.OutageCause) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	if d.recount(now); d.active {
		causes = append(causes, redis.NoAnswers)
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
