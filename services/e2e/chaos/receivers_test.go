//go:build chaos && linux

package chaos

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// profiles keep the default timeout, which is shorter than freezeTime. Endpoints that
// fail most attempts by design have no grace period, which would hold them for minutes.
const profiles = `
default_profile: touchy
profiles:
  touchy:
    extends: localoy
    retry_delays: [1s, 1s]
    disable_after: {failures: 3}
  forgiving:
    extends: touchy
    disable_after: {failures: 0}
    grace_period: 0s
  lenient:
    extends: forgiving
    retry_delays: [1s, 1s, 1s]
  polite:
    extends: forgiving
    honor_retry_after: true
  persistent:
    extends: touchy
    retry_delays: [1s, 1s, 1s, 1s, 1s]
  steadfast:
    extends: forgiving
    retry_delays: [1s, 1s, 1s, 1s, 1s]
  hourly:
    extends: forgiving
    retry_delays: [1h]
  patient:
    extends: touchy
    timeout: 2m
`

// retryDelay is every delay of every profile but hourly.
const retryDelay = time.Second

// kind is how a receiver behaves.
type kind uint8

const (
	healthy kind = iota
	// flaky fails each event's first one or two attempts.
	flaky
	slow
	limited
	// hanging does not respond while receivers.gate is locked.
	hanging
	// dead fails every attempt, and is never disabled.
	dead
	// disabled fails every attempt, and is disabled before the first fault.
	disabled
	// busy is healthy except during blips, when it gets 200 events a second.
	busy
	// pausing is paused for every other round.
	pausing
	// throttling responds with Retry-After before every third round.
	throttling
	// wide is one tenant's many endpoints. Each gets all of its events, which are large.
	wide
	// dump gets thousands of events at once.
	dump
)

var kinds = [...]struct {
	name      string
	endpoints int
	// share is how many of every 1,000 published events go to this kind.
	share int
	// attempts is how many its profile allows.
	attempts int32
	settings string
}{
	healthy: {"healthy", 24, 910, 3, `"profile": "touchy"`},
	// It has an attempt to spare for the onset of a network outage.
	flaky:      {"flaky", 8, 35, 4, `"profile": "lenient"`},
	slow:       {"slow", 2, 10, 3, `"max_concurrency": 8`},
	limited:    {"rate-limited", 1, 5, 3, `"rate_limit": 60`},
	hanging:    {"hanging", 8, 5, 3, `"profile": "patient", "max_concurrency": 1`},
	dead:       {"dead", 2, 10, 3, `"profile": "forgiving"`},
	disabled:   {"disabled", 1, 5, 3, `"profile": "touchy"`},
	busy:       {"busy", 2, 5, 6, `"profile": "persistent"`},
	pausing:    {"pausing", 2, 10, 3, `"profile": "touchy"`},
	throttling: {"throttling", 3, 5, 3, `"profile": "polite", "max_concurrency": 1`},
	wide:       {"wide", 100, 0, 3, `"profile": "touchy"`},
	dump:       {"dump", 1, 0, 3, `"profile": "touchy"`},
}

// fastKinds respond at once, so their recovery time depends only on Hookferry.
var fastKinds = []kind{healthy, flaky, dead, busy}

func allKinds() (all []kind) {
	for k := range kinds {
		all = append(all, kind(k))
	}
	return all
}

// deliveries is how many one event makes.
func (k kind) deliveries() int {
	if k == wide {
		return kinds[wide].endpoints
	}
	return 1
}

const slowResponse = 400 * time.Millisecond

// attemptsNeeded returns the attempt that gets a 200, or 0 if none does.
func (k kind) attemptsNeeded(number int) int {
	switch k {
	case flaky:
		return 2 + number%2
	case dead, disabled:
		return 0
	default:
		return 1
	}
}

// target is an endpoint. Each has a tenant and a host of its own, except the wide ones, which share both.
type target struct {
	kind kind
	// index is its position among the endpoints of its kind.
	index      int
	tenant, id string
	host       *host
	// throttleNext makes it respond to the next first attempt with Retry-After.
	throttleNext atomic.Bool
}

func (t *target) path() string { return "/v1/tenants/" + t.tenant + "/endpoints/" + t.id }

// number returns the entry number of an event's delivery to t. A wide event's entries are consecutive.
func (t *target) number(eventID int) int {
	if t.kind == wide {
		return eventID + t.index
	}
	return eventID
}

// receivers serves every endpoint, and records each request.
type receivers struct {
	recorder *recorder
	targets  [len(kinds)][]*target
	hosts    []*host
	gate     sync.RWMutex
	// inFlight counts the requests that have no response yet, and hung those that wait for the gate.
	inFlight, hung atomic.Int64
}

func startReceivers(t *testing.T, system *rig.System, l *recorder) *receivers {
	r := &receivers{recorder: l}
	for k, spec := range kinds {
		var tenant *rig.Tenant
		var routes *http.ServeMux
		for i := range spec.endpoints {
			if i == 0 || kind(k) != wide {
				tenant, routes = system.NewTenant(t), http.NewServeMux()
				r.hosts = append(r.hosts, startHost(t, fmt.Sprintf("127.1.%d.%d", k, i+1), routes))
			}
			to := &target{kind: kind(k), index: i, tenant: tenant.Name, host: r.hosts[len(r.hosts)-1]}
			routes.HandleFunc(fmt.Sprint("/", i), func(w http.ResponseWriter, request *http.Request) { r.serve(to, w, request) })
			to.id = tenant.CreateEndpoint(fmt.Sprintf("http://%s/%d", to.host.address, i), spec.settings).ID
			r.targets[k] = append(r.targets[k], to)
		}
	}
	return r
}

func (r *receivers) serve(to *target, w http.ResponseWriter, incoming *http.Request) {
	r.inFlight.Add(1)
	defer r.inFlight.Add(-1)
	body, err := io.ReadAll(incoming.Body)
	if err != nil {
		// Its sender died while writing it.
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	eventID, _ := strconv.Atoi(incoming.Header.Get("X-Localoy-Event-Id"))
	attempt, _ := strconv.Atoi(incoming.Header.Get("X-Localoy-Delivery-Attempt"))
	number, broken, throttleNext := to.number(eventID), to.host.broken.Load(), attempt == 1 && to.throttleNext.CompareAndSwap(true, false)
	seen := request{attempt: int32(attempt), delivery: fingerprint(incoming.Header.Get("X-Localoy-Delivery-Id")), rejected: broken || throttleNext}
	r.recorder.receive(number, seen, func(e *entry) bool { return e.kind == to.kind && e.target == to.index && carries(body, eventID) })
	r.delay(to.kind)
	switch needed := to.kind.attemptsNeeded(number); {
	case broken:
		w.WriteHeader(http.StatusBadGateway)
	case throttleNext:
		r.recorder.beginHold(to.kind, to.index, r.recorder.now()+retryAfter)
		w.Header().Set("Retry-After", fmt.Sprint(retryAfter.Seconds()))
		w.WriteHeader(http.StatusTooManyRequests)
	case needed == 0 || attempt < needed:
		w.WriteHeader(http.StatusServiceUnavailable)
	}
}

func (r *receivers) delay(k kind) {
	switch k {
	case slow:
		time.Sleep(slowResponse)
	case hanging:
		r.hung.Add(1)
		r.gate.RLock()
		r.hung.Add(-1)
		r.gate.RUnlock()
	default:
	}
}
