package fanout

import (
	"sync"
	"time"
)

const (
	// All that overflow has ahead of the senders fits in one partition's share of a sender's window.
	pacedDeliveries, pacedBytes = 2000, 4 << 20
	// pacedPerEndpoint is a queue that a fast endpoint works off long before the sender would park it.
	pacedPerEndpoint = 256
)

// pacer bounds the deliveries from overflow that the senders have not yet taken. The streams that have any share the bounds equally.
type pacer struct {
	mu     sync.Mutex
	active int
}

// pacerShare is one stream's part.
type pacerShare struct {
	pacer *pacer
	// freed is signalled when there may be room again.
	freed chan struct{}

	deliveries, bytes int
	byEndpoint        map[string]int
}

func (p *pacer) newShare() *pacerShare {
	return &pacerShare{pacer: p, freed: make(chan struct{}, 1), byEndpoint: map[string]int{}}
}

// hasRoom is true for a stream's first delivery, however large.
func (p *pacerShare) hasRoom(endpointID string) bool {
	p.pacer.mu.Lock()
	defer p.pacer.mu.Unlock()
	shares := p.pacer.active
	return p.deliveries*shares < pacedDeliveries && p.bytes*shares < pacedBytes && p.byEndpoint[endpointID] < pacedPerEndpoint
}

// wait is how long the endpoint's next delivery counts once a sender has it.
func (p *pacerShare) wait(endpointID string) time.Duration {
	p.pacer.mu.Lock()
	defer p.pacer.mu.Unlock()
	if p.byEndpoint[endpointID] > 0 {
		return queueWait
	}
	return requestWait
}

// take counts a delivery until free is called.
func (p *pacerShare) take(endpointID string, bytes int) (free func()) {
	p.add(endpointID, 1, bytes)
	return func() {
		p.add(endpointID, -1, -bytes)
		signal(p.freed)
	}
}

func (p *pacerShare) add(endpointID string, deliveries, bytes int) {
	p.pacer.mu.Lock()
	defer p.pacer.mu.Unlock()
	if p.deliveries == 0 {
		p.pacer.active++
	}
	p.deliveries, p.bytes = p.deliveries+deliveries, p.bytes+bytes
	if p.deliveries == 0 {
		p.pacer.active--
	}
	if p.byEndpoint[endpointID] += deliveries; p.byEndpoint[endpointID] == 0 {
		delete(p.byEndpoint, endpointID)
	}
}
