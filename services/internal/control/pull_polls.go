package control

import (
	"fmt"
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// The limits on one replica's polls. They leave a quarter of a listener's connections to other requests.
const (
	maxPollsPerEndpoint = 1024
	maxPollsPerTenant   = 1536
	maxPolls            = 3072
	// Beyond busyPolls in all, a tenant gets only modestPolls, so that a few tenants cannot lock out the others.
	busyPolls   = 2048
	modestPolls = 8
)

// pollGroupLifetime is how long a group outlives its last poll. A consumer that is back by then needs no query to learn that nothing is due.
const pollGroupLifetime = 10 * time.Second

// TooManyPollsError says which limit a poll met.
type TooManyPollsError string

func (e TooManyPollsError) Error() string { return string(e) }

// polls has the calls of Receive that are under way in this process.
type polls struct {
	mu       sync.Mutex
	groups   map[string]*pollGroup
	byTenant map[string]int
	total    int
}

// pollGroup is the polls of one endpoint.
type pollGroup struct {
	// maybeDue wakes one poll. That poll reads the queue, and passes the signal on if it leaves anything.
	maybeDue chan struct{}
	// reading lets one poll at a time read the queue, and guards timer.
	reading *semaphore.Weighted
	timer   *time.Timer

	// polls.mu guards the rest.
	count     int
	idleSince time.Time
	// changed is closed and replaced when the cache no longer has this revision of the endpoint.
	endpoint *endpoint.Endpoint
	changed  chan struct{}
}

func newPolls() *polls { return &polls{groups: map[string]*pollGroup{}, byTenant: map[string]int{}} }

// join admits a poll, which must leave again.
func (p *polls) join(e *endpoint.Endpoint) (*pollGroup, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	g := p.groups[e.ID]
	switch ofTenant := p.byTenant[e.Tenant]; {
	case g != nil && g.count >= maxPollsPerEndpoint:
		return nil, TooManyPollsError(fmt.Sprintf("this endpoint has %d polls under way; use fewer consumers, with a higher max", maxPollsPerEndpoint))
	case ofTenant >= maxPollsPerTenant:
		return nil, TooManyPollsError(fmt.Sprintf("your endpoints have %d polls under way; use fewer consumers, with a higher max", maxPollsPerTenant))
	case p.total >= maxPolls, p.total >= busyPolls && ofTenant >= modestPolls:
		return nil, TooManyPollsError("the server has too many polls under way; use fewer consumers, or try again later")
	case g == nil:
		g = &pollGroup{maybeDue: make(chan struct{}, 1), reading: semaphore.NewWeighted(1), endpoint: e, changed: make(chan struct{})}
		g.signal()
		p.groups[e.ID] = g
	}
	g.count++
	p.byTenant[e.Tenant]++
	p.total++
	pollsUnderWay.Inc()
	return g, nil
}

func (p *polls) leave(g *pollGroup, tenant string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	g.count, g.idleSince = g.count-1, time.Now()
	if p.byTenant[tenant]--; p.byTenant[tenant] == 0 {
		delete(p.byTenant, tenant)
	}
	p.total--
	pollsUnderWay.Dec()
}

// nextChange returns a channel that is closed when the group's endpoint changes.
func (p *polls) nextChange(g *pollGroup) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	return g.changed
}

// wake signals one poll of each endpoint.
func (p *polls) wake(endpointIDs []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, id := range endpointIDs {
		if g := p.groups[id]; g != nil {
			g.signal()
		}
	}
}

// noteChanges tells the polls of each endpoint that has changed, and returns the endpoints that hand out.
func (p *polls) noteChanges(current func(id string) *endpoint.Endpoint) (active []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for id, g := range p.groups {
		e := current(id)
		if e != g.endpoint {
			close(g.changed)
			g.endpoint, g.changed = e, make(chan struct{})
			g.signal()
		}
		if e != nil && handsOut(e) {
			active = append(active, id)
		}
	}
	return active
}

// forgetIdle reports whether any group is left.
func (p *polls) forgetIdle(now time.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.groups, func(_ string, g *pollGroup) bool {
		idle := g.count == 0 && now.Sub(g.idleSince) > pollGroupLifetime
		if idle {
			g.signalAt(time.Time{})
		}
		return idle
	})
	return len(p.groups) > 0
}

func (g *pollGroup) signal() { background.Signal(g.maybeDue) }

// signalAt replaces the time that was set before. Zero means never. The caller holds reading, or knows that the group has no poll.
func (g *pollGroup) signalAt(at time.Time) {
	if g.timer != nil {
		g.timer.Stop()
	}
	if wait := time.Until(at); wait > 0 {
		g.timer = time.AfterFunc(wait, g.signal)
	} else if !at.IsZero() {
		g.signal()
	}
}
