package control

import (
	"context"
	"errors"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
)

const (
	// pullBytes limits a response, and each read behind it. The last delivery may exceed it.
	pullBytes = 1 << 20
	// pullShapingTime ends a response early if its transforms are costly.
	pullShapingTime = 250 * time.Millisecond
	// pullSearchTime is how long a poll goes on while all that it finds is cancelled, fails its transform, or is taken by other replicas.
	pullSearchTime = 5 * time.Second

	errVersionUnknown = UnavailableError("this replica does not know a delivery's payload version yet; try again in a moment")
)

// leased is deliveries that a consumer holds or is about to. items and leases have the same order.
type leased struct {
	items  []PulledItem
	leases []keyqueue.Lease
	// next is when the queue has something due again, or zero if it has nothing.
	next time.Time
}

// ending is deliveries that end without being handed out.
type ending struct {
	records []*kgo.Record
	changes keyqueue.Changes
	reasons []delivery.Reason
}

// leaseDue hands out nothing that was paused, disabled or cancelled before the call.
func (p *Pulls) leaseDue(ctx context.Context, c Consumer, poll Poll) (leased, error) {
	for began := time.Now(); ; {
		e, err := p.tokens.lookUpAsOf(ctx, c, time.Now())
		if err != nil || !handsOut(e.Endpoint) {
			return leased{}, err
		}
		got, err := p.leaseOnce(ctx, c, e, poll)
		isMoreDue := !got.next.IsZero() && !got.next.After(time.Now())
		if err != nil || len(got.items) > 0 || !isMoreDue || time.Since(began) > pullSearchTime {
			return got, err
		}
	}
}

// leaseOnce makes the requests before it takes the leases, so that no transform runs while the queue is locked.
func (p *Pulls) leaseOnce(ctx context.Context, c Consumer, e *pullEndpoint, poll Poll) (leased, error) {
	var rows []keyqueue.Row
	var next time.Time
	now := time.Now()
	err := p.query(ctx, e.Tenant, func(ctx context.Context) (err error) {
		rows, next, err = p.queue.Due(ctx, keyqueue.Want{EndpointID: e.ID, Now: now, Rows: poll.Max, Bytes: pullBytes, Run: 1})
		return err
	})
	if keyIDs := keyqueue.OrderedKeys(rows); err == nil && !e.Ordered && len(keyIDs) > 0 {
		next, err = now, p.separate(ctx, c, keyIDs)
	}
	if err != nil || len(rows) == 0 {
		return leased{next: next}, err
	}
	wanted, ended, err := p.prepare(ctx, e, rows)
	if err == nil {
		err = p.end(ctx, e, ended)
	}
	if err != nil {
		return leased{}, err
	}
	until := time.Now().Add(poll.Lease)
	got, err := p.takeLeases(ctx, e, wanted, until)
	switch {
	case len(got.items) < len(rows):
		got.next = now
	case next.IsZero() || until.Before(next):
		got.next = until
	default:
		got.next = next
	}
	return got, err
}

// separate releases what waits in the keys, if the order was switched off. It looks at the endpoint again, because the order may
// instead have been switched on just before the keys were read.
func (p *Pulls) separate(ctx context.Context, c Consumer, keyIDs []string) error {
	e, err := p.tokens.lookUpAsOf(ctx, c, time.Now())
	if err != nil || e.Ordered {
		return err
	}
	return p.query(ctx, e.Tenant, func(ctx context.Context) error { return p.queue.Separate(ctx, e.ID, keyIDs) })
}

// prepare makes the requests of as many rows as fit in a response.
func (p *Pulls) prepare(ctx context.Context, e *pullEndpoint, rows []keyqueue.Row) (wanted leased, ended ending, err error) {
	cancellations, rules := p.endpoints.Cancellations(), e.ProfileIn(p.profiles)
	began, size := time.Now(), 0
	for i, row := range rows {
		if i > 0 && (size >= pullBytes || time.Since(began) > pullShapingTime) {
			break
		}
		d, err := topics.DecodeDelivery(row.Record)
		if err != nil {
			p.log.Error("dropping a delivery whose record in the key queue is damaged", "delivery", row.DeliveryID, "error", err)
			ended.changes.Remove = append(ended.changes.Remove, row)
			continue
		}
		if row.Update(d); cancellations.Cover(d) {
			p.addEnding(&ended, row, d, delivery.EndWithoutAttempt(d, delivery.Cancelled).State)
			continue
		}
		shaped, _, err := p.shaper.Shape(ctx, e.Endpoint, d.GetEvent())
		switch {
		case ctx.Err() != nil:
			return wanted, ended, ctx.Err()
		case err == nil, d.GetTest() && d.GetEvent().GetType() == testEventType: // attemptTest says why.
		case !p.shaper.AwaitsConfig(e.Endpoint, d, err):
			p.addEnding(&ended, row, d, payload.Failed(d, err))
			continue
		case i == 0:
			return wanted, ended, errors.Join(errVersionUnknown, err)
		default:
			return wanted, ended, nil
		}
		now := time.Now()
		signed, err := e.signer.Sign(outbound.Request{Delivery: d, Payload: shaped, Profile: rules, Test: d.GetTest()}, now)
		if err != nil {
			return wanted, ended, err
		}
		entry, err := proto.Marshal(handedOutEntry(d, signed.Record("", nil), now))
		if err != nil {
			return wanted, ended, err
		}
		row.Record, size = nil, size+len(signed.Body())+len(entry)
		wanted.items = append(wanted.items, PulledItem{Receipt: receiptOf(e.ID, d.GetId()), Message: signed})
		wanted.leases = append(wanted.leases, keyqueue.Lease{Row: row, HandedOut: entry})
	}
	return wanted, ended, nil
}

func (p *Pulls) addEnding(ended *ending, row keyqueue.Row, d *hookferryv1.Delivery, state *hookferryv1.DeliveryState) {
	ended.reasons = append(ended.reasons, state.GetReason())
	ended.records = append(ended.records, p.kafka.Prefix.LogRecord(delivery.LogEntry(d, state)))
	if !d.GetTest() && notice.ReportsFailure(d, state) && len(p.endpoints.Subscribers(notice.Tenant, notice.DeliveryFailed)) > 0 {
		ended.records = append(ended.records, p.kafka.Prefix.EventRecord(notice.AboutDelivery(d, state)))
	}
	if d.GetOrdered() {
		ended.changes.End = append(ended.changes.End, row)
	} else {
		ended.changes.Remove = append(ended.changes.Remove, row)
	}
}

// end logs the deliveries, and then frees their keys.
func (p *Pulls) end(ctx context.Context, e *pullEndpoint, ended ending) error {
	if len(ended.changes.Remove)+len(ended.changes.End) == 0 {
		return nil
	}
	if err := p.logAndApply(ctx, e.Endpoint, ended.records, ended.changes); err != nil {
		return err
	}
	for _, reason := range ended.reasons {
		pulled(delivery.ReasonName(reason), 1)
	}
	return nil
}

// takeLeases returns those of the wanted deliveries that no other replica took first.
func (p *Pulls) takeLeases(ctx context.Context, e *pullEndpoint, wanted leased, until time.Time) (got leased, err error) {
	if len(wanted.leases) == 0 {
		return got, nil
	}
	for i := range wanted.leases {
		wanted.leases[i].Until = until
	}
	if err := p.logExpiredLeases(ctx, e, wanted.leases); err != nil {
		return got, err
	}
	var taken map[string]bool
	err = p.query(ctx, e.Tenant, func(ctx context.Context) (err error) {
		taken, err = p.queue.Lease(ctx, e.ID, wanted.leases)
		return err
	})
	if err != nil {
		return got, err
	}
	for i, lease := range wanted.leases {
		if !taken[lease.DeliveryID] {
			continue
		}
		got.items, got.leases = append(got.items, wanted.items[i]), append(got.leases, lease)
		if lease.Attempt > 1 {
			pulled(leaseExpiredOutcome, 1)
		}
	}
	return got, nil
}
