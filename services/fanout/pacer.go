package fanout

import (
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const (
	// These limits fit in one partition's share of a sender's window.
	pacedDeliveries, pacedBytes = 2000, 4 << 20
	// pacedPerEndpoint is small enough that a fast endpoint clears it long before the sender would park it.
	pacedPerEndpoint = 256
	// pacedShared is the limit for the copies of shared events. Each goes to another endpoint, and so needs a new connection.
	pacedShared = 500
)

// pacer limits the deliveries from overflow that the senders have not yet taken. The workers that have such deliveries share
// the limits equally.
type pacer struct {
	mu sync.Mutex
	// active counts those workers, and copying the ones that have copies.
	active, copying int
}

// pacerShare is one overflow worker's part of the limits.
type pacerShare struct {
	pacer *pacer
	// freed is signalled when there may be room again.
	freed chan struct{}
	// shared is true while the worker expands an event for several tenants, or a copy of one. Only the worker uses it.
	shared bool

	deliveries, copies, bytes int
	byEndpoint                map[string]int
}

func (p *pacer) newShare() *pacerShare {
	return &pacerShare{pacer: p, freed: make(chan struct{}, 1), byEndpoint: map[string]int{}}
}

// hasRoom reports whether the worker may produce a delivery for the endpoint. Its first is always allowed, however large.
func (p *pacerShare) hasRoom(endpointID string) bool {
	p.pacer.mu.Lock()
	defer p.pacer.mu.Unlock()
	if p.shared && p.copies*p.pacer.copying >= pacedShared {
		return false
	}
	shares := p.pacer.active
	return p.deliveries*shares < pacedDeliveries && p.bytes*shares < pacedBytes && p.byEndpoint[endpointID] < pacedPerEndpoint
}

// wait is how long the endpoint's next delivery counts against the limits if a sender has read it but not finished it.
func (p *pacerShare) wait(endpointID string) time.Duration {
	p.pacer.mu.Lock()
	defer p.pacer.mu.Unlock()
	// A shared event's deliveries are all the first to their endpoints, so requestWait would hardly slow them.
	if p.shared || p.byEndpoint[endpointID] > 0 {
		return queueWait
	}
	return requestWait
}

// take counts a delivery until free is called.
func (p *pacerShare) take(endpointID string, bytes int) (free func()) {
	isCopy := p.shared
	p.add(endpointID, 1, bytes, isCopy)
	return func() {
		p.add(endpointID, -1, -bytes, isCopy)
		background.Signal(p.freed)
	}
}

func (p *pacerShare) add(endpointID string, deliveries, bytes int, areCopies bool) {
	p.pacer.mu.Lock()
	defer p.pacer.mu.Unlock()
	p.bytes += bytes
	if addToShare(&p.deliveries, deliveries, &p.pacer.active); areCopies {
		addToShare(&p.copies, deliveries, &p.pacer.copying)
	}
	if p.byEndpoint[endpointID] += deliveries; p.byEndpoint[endpointID] == 0 {
		delete(p.byEndpoint, endpointID)
	}
}

// addToShare changes a worker's count, and keeps track of how many workers have one above zero.
func addToShare(count *int, change int, workers *int) {
	if *count == 0 {
		*workers++
	}
	if *count += change; *count == 0 {
		*workers--
	}
}
