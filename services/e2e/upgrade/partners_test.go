//go:build integration && upgrade

package upgrade_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const profiles = `
default_profile: patient
profiles:
  patient:
    extends: localoy
    header_prefix: X-Test
    retry_delays: [1s, 2s, 2s, 2s, 2s, 2s]
    disable_after: {failures: 0}
  strict:
    extends: patient
    disable_on: [410]
`

// partner is a tenant with one endpoint. Its events are numbered from 0.
type partner struct {
	*rig.Tenant
	endpointID string

	mu        sync.Mutex
	published int
	// attempts counts each event's requests, and accepted has those that got a 200.
	attempts map[int]int
	accepted map[int]bool
	respond  func(event, attempt int) int
}

func accept(int, int) int { return http.StatusOK }

func newPartner(t *testing.T, s *rig.System, name string, respond func(event, attempt int) int, settings ...string) *partner {
	t.Helper()
	p := &partner{Tenant: s.Tenant(t, name), attempts: map[int]int{}, accepted: map[int]bool{}, respond: respond}
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	p.endpointID = p.CreateEndpoint(server.URL, settings...).ID
	return p
}

func (p *partner) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	event, err := strconv.Atoi(r.Header.Get("X-Test-Event-Id"))
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.attempts[event]++
	status := p.respond(event, p.attempts[event])
	if status == http.StatusOK {
		p.accepted[event] = true
	}
	w.WriteHeader(status)
}

func (p *partner) respondWith(respond func(event, attempt int) int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.respond = respond
}

// nextEvents counts the events as published, so the caller must produce all of them.
func (p *partner) nextEvents(count int) (records []*kgo.Record) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for range count {
		id := strconv.Itoa(p.published)
		records = append(records, kgo.KeyStringRecord(id, p.Event("order.paid", id, `{"total":1999}`)))
		p.published++
	}
	return records
}

type counts struct{ published, attempted, accepted int }

func (p *partner) counts() counts {
	p.mu.Lock()
	defer p.mu.Unlock()
	return counts{p.published, len(p.attempts), len(p.accepted)}
}

// awaitPublished waits until the endpoint has accepted every event that was published before the call.
func (p *partner) awaitPublished(t *testing.T) {
	t.Helper()
	wanted, next := p.counts().published, 0
	rig.Until(t, fmt.Sprintf("%s to accept %d events", p.Name, wanted), func() (string, bool) {
		p.mu.Lock()
		defer p.mu.Unlock()
		for p.accepted[next] {
			next++
		}
		return fmt.Sprintf("event %d is missing; %d have come", next, len(p.accepted)), next >= wanted
	})
}
