package demo

import (
	"context"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// The shops are tenants with one endpoint each. Their prefix keeps the demo's events from a tenant that the user has made.
const (
	bakery = "demo-bakery"
	bikes  = "demo-bikes"
	books  = "demo-books"
	coffee = "demo-coffee"
	garden = "demo-garden"
	music  = "demo-music"
	// These are in trouble.
	failingShop  = "demo-florist"
	disabledShop = "demo-pharmacy"
	pausedShop   = "demo-toys"
	pullingShop  = "demo-furniture"
)

var shops = []string{bakery, bikes, books, coffee, garden, music, failingShop, disabledShop, pausedShop, pullingShop}

const (
	shopDescription = "Order updates"
	// Each shop gets its first events at once, so that the console has something to show. The others come in turns, for an hour.
	firstShopEvents, totalShopEvents, shopPause = 6, 186, 2 * time.Second
)

func (d *demo) shopSettings(shop string) control.Settings {
	settings := control.Settings{URL: new(d.receiversURL + "/" + healthy), Description: new(shopDescription)}
	switch shop {
	case bakery:
		settings.EventTypes = &[]string{"order.created", "order.paid"}
	case books:
		settings.Filter = new(`data.currency == "EUR"`)
		if d.hasVersions() {
			settings.PayloadVersion, settings.Filter = new(newVersion), new(`data.amount.currency == "EUR"`)
		}
	case failingShop:
		settings.URL, settings.Profile = new(d.receiversURL+"/"+overloaded), new(patientProfile)
	case disabledShop:
		settings.URL, settings.Profile = new(d.receiversURL+"/"+gone), new(patientProfile)
	case pullingShop:
		if d.offersPull() {
			settings.URL, settings.Kind = nil, new(endpoint.Pull.String())
		}
	}
	return settings
}

func (d *demo) registerShops(ctx context.Context) (err error) {
	for _, shop := range shops {
		if shop == bikes {
			continue // Its endpoint has to be later than an order, so loseOrders saves it.
		}
		if d.shopEndpoints[shop], err = d.saveEndpoint(ctx, shop, d.shopSettings(shop)); err != nil {
			return err
		}
	}
	_, err = d.Control.Endpoints.Pause(ctx, pausedShop, d.shopEndpoints[pausedShop].ID)
	return err
}

func (d *demo) runShops(ctx context.Context) error {
	for _, step := range []func(context.Context) error{d.makeUpHistory, d.loseOrders, d.disableShop} {
		if err := step(ctx); err != nil {
			return fmt.Errorf("set up the demo's shops: %w", err)
		}
	}
	for n := range totalShopEvents {
		if n == firstShopEvents {
			if err := d.pullOnce(ctx); err != nil {
				return fmt.Errorf("pull the demo's events: %w", err)
			}
		}
		for i, shop := range shops {
			d.trickle(ctx, nthEvent(shop, 2001+100*i, n))
			if n >= firstShopEvents && !background.Sleep(ctx, shopPause) {
				return nil
			}
		}
	}
	return nil
}
