package control

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
)

// queueTest puts a test in a pull endpoint's queue, outside the order, and returns its pending state.
func (p *Pulls) queueTest(ctx context.Context, d *hookferryv1.Delivery) (*hookferryv1.DeliveryState, error) {
	d.Test = true
	now := time.Now()
	row := keyqueue.Row{
		DeliveryID: d.GetId(), EndpointID: d.GetEndpointId(), KeyID: keyqueue.KeyOf(d), Since: now, DueAt: now, Attempt: d.GetAttempt(),
		Record: p.kafka.Prefix.DeliveryRecord(d).Value,
	}
	err := p.query(ctx, d.GetEvent().GetTenant(), func(ctx context.Context) error {
		_, err := p.queue.Apply(ctx, keyqueue.Changes{Add: []keyqueue.Row{row}})
		return err
	})
	if err != nil {
		return nil, err
	}
	p.announce(d.GetEndpointId())
	return delivery.Queued(d), nil
}
