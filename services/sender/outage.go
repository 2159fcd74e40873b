package sender

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/egress"
	"github.com/hookferry/hookferry/services/internal/health"
)

const (
	// outageQuorum is the fewest tenants, on as many hosts, whose silence is taken for our fault.
	outageQuorum = 5
	// evidenceLife is how long an answer or a silence says something about our network.
	evidenceLife = time.Minute
	// verdictWait is how long the first silences wait for others to join them, before they are the endpoints' fault.
	verdictWait = time.Second
	verdictPoll = 10 * time.Millisecond
	// routeFaultLife is how long a failure of the resolver or the proxy counts as an outage. Held lanes renew it.
	routeFaultLife = 15 * time.Second
)

var errOutage = errors.New("most working endpoints have stopped answering, so the fault is taken to be ours")

// outageDetector tells our own outage from partners' failures. Each tenant has one vote, which
// is its latest news, so no tenant can cause an outage or hide one, however many endpoints it has.
type outageDetector struct {
	log       *slog.Logger
	startedAt time.Time

	mu    sync.Mutex
	votes map[string]*vote
	// answering and silent count the votes by host. A host that many tenants share is no sign of our fault.
	answering, silent tally
	// answers counts every response.
	answers int
	active  bool
	endedAt time.Time

	resolverFailedAt, proxyFailedAt time.Time
	// reported is what causes last returned, at reportedAt.
	reported   []health.OutageCause
	reportedAt time.Time
}

type vote struct {
	side *tally
	host string
	at   time.Time
}

type tally struct {
	tenants int
	hosts   map[string]int
}

func (t *tally) add(host string, votes int) {
	t.tenants += votes
	if t.hosts[host] += votes; t.hosts[host] == 0 {
		delete(t.hosts, host)
	}
}

func newOutageDetector(log *slog.Logger) *outageDetector {
	return &outageDetector{
		log: log, startedAt: time.Now(), votes: map[string]*vote{},
		answering: tally{hosts: map[string]int{}}, silent: tally{hosts: map[string]int{}},
	}
}

// answered takes a response, whatever its status.
func (d *outageDetector) answered(tenant, host string, now time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.answers++
	// A proxy may refuse one destination in a way that reads as its own failure.
	d.proxyFailedAt = time.Time{}
	d.cast(tenant, host, &d.answering).at = now
	d.endIfOver(now)
}

// silence is a request that got no response.
type silence struct {
	tenant, host string
	startedAt    time.Time
	// working says that the endpoint was delivering until a moment ago. Only then is its silence news.
	working bool
	// mayWait says that its failures are rare enough for a wait to cost it nothing.
	mayWait bool
}

// isOurs judges a silence. The first ones of an outage cannot be told from partners' failures, so they wait briefly for more.
func (d *outageDetector) isOurs(ctx context.Context, s silence) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	deadline, enoughAnswers := d.noteSilence(s, now), d.answers+outageQuorum
	for !d.active && !d.endedAt.After(s.startedAt) {
		if !time.Now().Before(deadline) || d.answers >= enoughAnswers || ctx.Err() != nil {
			return false
		}
		d.mu.Unlock()
		time.Sleep(verdictPoll)
		d.mu.Lock()
	}
	return true
}

// noteSilence returns until when the verdict may wait.
func (d *outageDetector) noteSilence(s silence, now time.Time) (deadline time.Time) {
	v := d.votes[s.tenant]
	switch {
	case v != nil && v.side == &d.silent:
		// Renewed outside an outage, dead endpoints' silences would outlast the answers of quiet ones.
		if d.active {
			v.at = now
		}
	case !s.working, v != nil && v.at.After(s.startedAt):
		return now
	default:
		v = d.cast(s.tenant, s.host, &d.silent)
		v.at = now
		d.active = d.mostAreSilent()
	}
	// A sender that has just started does not know its tenants yet.
	if s.working && s.mayWait && (len(d.votes) >= outageQuorum || now.Sub(d.startedAt) < evidenceLife) {
		return v.at.Add(verdictWait)
	}
	return now
}

func (d *outageDetector) cast(tenant, host string, side *tally) *vote {
	v := d.votes[tenant]
	switch {
	case v == nil:
		v = &vote{}
		d.votes[tenant] = v
	case v.side == side:
		return v
	default:
		v.side.add(v.host, -1)
	}
	v.side, v.host = side, host
	side.add(host, 1)
	return v
}

func (d *outageDetector) mostAreSilent() bool {
	return len(d.silent.hosts) >= outageQuorum && d.silent.tenants > d.answering.tenants && len(d.silent.hosts) > len(d.answering.hosts)
}

func (d *outageDetector) endIfOver(now time.Time) {
	if d.active && !d.mostAreSilent() {
		d.active, d.endedAt = false, now
	}
}

// expire drops old votes. During an outage answers stay, so that it ends although the others are seldom heard from.
func (d *outageDetector) expire(context.Context) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	for tenant, v := range d.votes {
		if now.Sub(v.at) > evidenceLife && (v.side == &d.silent || !d.active) {
			v.side.add(v.host, -1)
			delete(d.votes, tenant)
		}
	}
	d.endIfOver(now)
}

// noteFault takes an error that kept a request from being an attempt.
func (d *outageDetector) noteFault(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if errors.Is(err, egress.ErrResolver) {
		d.resolverFailedAt = time.Now()
	} else if errors.Is(err, egress.ErrProxy) {
		d.proxyFailedAt = time.Now()
	}
}

// causes says what is broken on our side, and tells the log and the metrics. anyHeld says whether deliveries wait for it.
func (d *outageDetector) causes(anyHeld bool) (causes []health.OutageCause) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	if d.active {
		causes = append(causes, health.NoAnswers)
	}
	if anyHeld && now.Sub(d.proxyFailedAt) < routeFaultLife {
		causes = append(causes, health.ProxyDown)
	}
	if anyHeld && now.Sub(d.resolverFailedAt) < routeFaultLife {
		causes = append(causes, health.ResolverDown)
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
