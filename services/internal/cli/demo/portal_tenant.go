package demo

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const (
	// tenant is the one whose portal and deliveries the demo prints.
	tenant = "demo"
	// The first events come quickly, so that the dead receiver is disabled within half a minute.
	quickEvents, quickPause = 6, 2 * time.Second
	totalEvents, slowPause  = 180, 20 * time.Second

	// oldTransform works only in the older payload version, so an upgrade has something to warn of.
	oldTransform = `{"event": type, "at": occurred_at, "paid": data.total}`
	// patientProfile retries for days, so what fails is still failing when someone looks. It disables an endpoint at one 410.
	patientProfile = "standard"
)

func (d *demo) registerPortalTenant(ctx context.Context) error {
	for _, name := range []string{pulled, ordered, dead, flaky, healthy} {
		settings := control.Settings{URL: new(d.receiversURL + "/" + name), Description: &name}
		switch {
		case name == healthy && d.hasVersions():
			settings.PayloadVersion, settings.Transform = new(oldVersion), new(oldTransform)
		case name == ordered:
			settings.Ordered, settings.Profile = new(true), new(patientProfile)
		case name == pulled && !d.offersPull():
			continue
		case name == pulled:
			settings.URL, settings.Kind = nil, new(endpoint.Pull.String())
		}
		e, err := d.saveEndpoint(ctx, tenant, settings)
		if err != nil {
			return err
		}
		d.endpointIDs[name] = e.ID
	}
	return nil
}

// nthPortalEvent passes over the numbers of the lost orders, so that a search for one of those finds nothing else.
func nthPortalEvent(n int) orderEvent {
	e := nthEvent(tenant, 1001, n)
	if e.order >= firstLostOrder {
		e.order += 100
	}
	return e
}

func (d *demo) publishPortalEvents(ctx context.Context) {
	for n := range totalEvents {
		d.trickle(ctx, nthPortalEvent(n))
		pause := slowPause
		if n < quickEvents {
			pause = quickPause
		}
		if !background.Sleep(ctx, pause) {
			return
		}
	}
}
