package control

import (
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/outbound/message"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
)

// The defaults and limits of a poll.
const (
	DefaultPullItems = 10
	MaxPullItems     = 1000
	DefaultLease     = 30 * time.Second
	maxPullWait      = time.Minute
	minLease         = time.Second
	maxLease         = 12 * time.Hour
)

const (
	// maxPullResponses and maxPullResponsesPerTenant limit the responses that are being made or written.
	maxPullResponses          = 64
	maxPullResponsesPerTenant = 4

	errPullsBusy = UnavailableError("too many responses are still being read by their consumers; try again")
)

// Poll is what a consumer asks for.
type Poll struct {
	Max int
	// Wait is how long to wait if nothing is due.
	Wait, Lease time.Duration
}

func (p Poll) check() error {
	switch {
	case p.Max < 1 || p.Max > MaxPullItems:
		return invalidf("max", "must be from 1 to %d", MaxPullItems)
	case p.Wait < 0 || p.Wait > maxPullWait:
		return invalidf("wait", "must be from 0 to 60 seconds")
	case p.Lease < minLease || p.Lease > maxLease:
		return invalidf("lease", "must be from 1 second to 12 hours")
	}
	return nil
}

// PulledItem is the signed request that a delivery would have been.
type PulledItem struct {
	Receipt string
	message.Message
}

// Received is the leased deliveries for one response. The caller must close it.
type Received struct {
	Items []PulledItem
	// finish is nil if there are no items.
	finish func(sent bool)
}

// Close frees the response's room. If it could not be sent, its deliveries are due again at once.
func (r Received) Close(sent bool) {
	if r.finish != nil {
		r.finish(sent)
	}
}

// Receive leases deliveries that are due. It returns none if the wait is over, or the process stops, before there are any.
func (p *Pulls) Receive(ctx context.Context, c Consumer, poll Poll) (Received, error) {
	if err := poll.check(); err != nil {
		return Received{}, err
	}
	e, err := p.tokens.lookUp(c)
	if err != nil {
		return Received{}, err
	}
	group, err := p.polls.join(e.Endpoint)
	if err != nil {
		refusedPolls.Inc()
		return Received{}, err
	}
	defer p.polls.leave(group, c.Tenant)
	background.Signal(p.used)
	if poll.Wait == 0 {
		return p.take(ctx, c, group, poll)
	}
	return p.await(ctx, c, group, poll)
}

// await reads the queue only when the group's signal says that something may be due.
func (p *Pulls) await(ctx context.Context, c Consumer, group *pollGroup, poll Poll) (Received, error) {
	deadline := time.NewTimer(poll.Wait)
	defer deadline.Stop()
	for {
		changed := p.polls.nextChange(group)
		if _, err := p.tokens.lookUp(c); err != nil {
			return Received{}, err
		}
		select {
		case <-group.maybeDue:
			received, err := p.take(ctx, c, group, poll)
			if err != nil {
				group.signal()
			}
			if err != nil || len(received.Items) > 0 {
				return received, err
			}
		case <-changed:
		case <-deadline.C:
			return Received{}, nil
		case <-p.stopped:
			return Received{}, nil
		case <-ctx.Done():
			return Received{}, ctx.Err()
		}
	}
}

// take leases what is due now, and sets the group's signal for what it leaves.
func (p *Pulls) take(ctx context.Context, c Consumer, group *pollGroup, poll Poll) (Received, error) {
	if err := group.reading.Acquire(ctx, 1); err != nil {
		return Received{}, err
	}
	defer group.reading.Release(1)
	freeRoom, err := p.reserveResponse(ctx, c.Tenant)
	if err != nil {
		return Received{}, err
	}
	got, err := p.leaseDue(ctx, c, poll)
	if err == nil {
		group.signalAt(got.next)
	}
	if err != nil || len(got.items) == 0 {
		freeRoom()
		return Received{}, err
	}
	return Received{Items: got.items, finish: func(sent bool) {
		defer freeRoom()
		if sent {
			pulled(handedOutOutcome, len(got.items))
		} else {
			p.release(ctx, c, got.leases)
		}
	}}, nil
}

func (p *Pulls) reserveResponse(ctx context.Context, tenant string) (free func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, pullTimeout)
	defer cancel()
	freeTenants, err := p.tenantResponses.Acquire(ctx, storage.Caller{Tenant: tenant}, maxPullResponsesPerTenant)
	if err != nil {
		return nil, errors.Join(errPullsBusy, err)
	}
	if err := p.responses.Acquire(ctx, 1); err != nil {
		freeTenants()
		return nil, errors.Join(errPullsBusy, err)
	}
	return func() {
		p.responses.Release(1)
		freeTenants()
	}, nil
}

// release undoes leases. If that fails, they run out.
func (p *Pulls) release(ctx context.Context, c Consumer, leases []keyqueue.Lease) {
	err := p.query(context.WithoutCancel(ctx), c.Tenant, func(ctx context.Context) error { return p.queue.Release(ctx, c.EndpointID, leases) })
	if err != nil {
		p.log.Warn("cannot release the deliveries of a consumer that left; they come again after their lease", "endpoint", c.EndpointID, "error", err)
		return
	}
	p.announce(c.EndpointID)
}
