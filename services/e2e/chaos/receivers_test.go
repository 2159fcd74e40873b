//go:build chaos && linux

package chaos

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// profiles keep the default timeout, which a frozen sender outlasts.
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
  patient:
    extends: touchy
    timeout: 2m
`

// The schedule of the profiles.
const (
	retryDelay  = time.Second
	lastAttempt = 3
)

// kind is how a receiver behaves.
type kind uint8

const (
	healthy kind = iota
	// flaky fails each event's first one or two attempts.
	flaky
	slow
	limited
	// hanging does not answer while the gate is shut.
	hanging
	// dead fails every attempt, and is never disabled.
	dead
	// disabled fails every attempt, and is disabled before the first fault.
	disabled
)

var kinds = [...]struct {
	name      string
	endpoints int
	// share is in events of a thousand.
	share    int
	settings string
}{
	healthy:  {"healthy", 24, 930, `"profile": "touchy"`},
	flaky:    {"flaky", 8, 35, `"profile": "forgiving"`},
	slow:     {"slow", 2, 10, `"max_concurrency": 8`},
	limited:  {"rate-limited", 1, 5, `"rate_limit": 60`},
	hanging:  {"hanging", 8, 5, `"profile": "patient", "max_concurrency": 1`},
	dead:     {"dead", 2, 10, `"profile": "forgiving"`},
	disabled: {"disabled", 1, 5, `"profile": "touchy"`},
}

const slowAnswer = 400 * time.Millisecond

// attemptsNeeded is the attempt that is answered with a 200, or 0 if none is.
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

// target is an endpoint, with a tenant of its own.
type target struct{ tenant, id string }

// receivers answer for every endpoint, and write each request in the ledger.
type receivers struct {
	ledger  *ledger
	targets [len(kinds)][]target
	gate    sync.RWMutex
	// inFlight counts the requests that are not yet answered, and hung those at the gate.
	inFlight, hung atomic.Int64
}

func startReceivers(t *testing.T, system *rig.System, l *ledger) *receivers {
	r := &receivers{ledger: l}
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	for k, spec := range kinds {
		for range spec.endpoints {
			tenant := system.NewTenant(t)
			created := tenant.CreateEndpoint(fmt.Sprintf("%s/%s", server.URL, tenant.Name), spec.settings)
			r.targets[k] = append(r.targets[k], target{tenant.Name, created.ID})
		}
	}
	return r
}

func (r *receivers) targetOf(k kind, number int) target {
	return r.targets[k][number%len(r.targets[k])]
}

func (r *receivers) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.inFlight.Add(1)
	defer r.inFlight.Add(-1)
	body, err := io.ReadAll(request.Body)
	if err != nil {
		// Its sender died while writing it.
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	number, _ := strconv.Atoi(request.Header.Get("X-Localoy-Event-Id"))
	attempt, _ := strconv.Atoi(request.Header.Get("X-Localoy-Delivery-Attempt"))
	k := r.ledger.receive(number, attempt, request.Header.Get("X-Localoy-Delivery-Id"), func(k kind) bool {
		return request.URL.Path == "/"+r.targetOf(k, number).tenant && carries(body, number)
	})
	switch k {
	case slow:
		time.Sleep(slowAnswer)
	case hanging:
		r.hung.Add(1)
		r.gate.RLock()
		r.hung.Add(-1)
		r.gate.RUnlock()
	default:
	}
	if needed := k.attemptsNeeded(number); needed == 0 || attempt < needed {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
}
