package demo

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// stepTimeout bounds a wait for the pipeline. The demo then goes on, with one problem less to show.
const stepTimeout = time.Minute

// disableShop has a receiver answer 410 until its endpoint is disabled. It works again from then on, so that a visitor can test the
// endpoint, enable it and recover what it missed.
func (d *demo) disableShop(ctx context.Context) error {
	e := d.shopEndpoints[disabledShop]
	if e.Health.Disabled() {
		return nil
	}
	d.receivers.isGone.Store(true)
	defer d.receivers.isGone.Store(false)
	if err := d.publish(ctx, nthEvent(disabledShop, 2000, 0)); err != nil {
		return err
	}
	await(ctx, func(ctx context.Context) bool {
		now, err := d.Control.Endpoints.Get(ctx, disabledShop, e.ID)
		return err == nil && now.Health.Disabled()
	})
	return nil
}

// pullOnce is a consumer that takes a few events and then stops.
func (d *demo) pullOnce(ctx context.Context) error {
	e := d.shopEndpoints[pullingShop]
	if e.Kind != endpoint.Pull {
		return nil
	}
	token, err := d.Control.Endpoints.PullToken(ctx, pullingShop, e.ID)
	if err != nil {
		return err
	}
	consumer, err := d.Control.Pulls.Authenticate(ctx, e.ID, token)
	if err != nil || e.Paused() || e.Health.Disabled() {
		return err
	}
	var receipts []string
	await(ctx, func(ctx context.Context) bool {
		received, _ := d.Control.Pulls.Receive(ctx, consumer, control.Poll{Max: 3, Lease: control.DefaultLease}) // It is tried again.
		defer received.Close(true)
		for _, item := range received.Items {
			receipts = append(receipts, item.Receipt)
		}
		return len(receipts) > 0
	})
	_, err = d.Control.Pulls.Acknowledge(ctx, consumer, receipts)
	return err
}

// await polls until done reports true, or stepTimeout is over.
func await(ctx context.Context, done func(context.Context) bool) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	for !done(ctx) {
		if !background.Sleep(ctx, 100*time.Millisecond) {
			return
		}
	}
}
