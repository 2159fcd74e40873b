//go:build browser

package browser

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

const order = `{"order_id":"ord_1042","total":19.90,"currency":"EUR","ledger_entry":12345678901234567890,"gift":false,` +
	`"lines":[{"sku":"MUG-BLUE","quantity":2,"price":7.45},{"sku":"SHIPPING","quantity":1,"price":5.00}],"coupon":null,"tags":[]}`

// showcase is a tenant with an endpoint in each state, and a day of history.
type showcase struct {
	*rig.Tenant
	healthy, failing, held, disabled, suspended, enabledAgain, recovering, paused, unused, keyed, legacy, healing rig.Endpoint
	delivered, failed, skipped, pending, filtered                                                                 string
}

func newShowcase(t *testing.T, s *rig.System) showcase {
	t.Helper()
	c := showcase{Tenant: s.NewTenant(t)}
	c.Name = "acme"
	up, down := rig.NewReceiver(t, http.StatusOK), rig.NewReceiver(t, http.StatusOK)
	down.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadGateway)
		_, _ = io.WriteString(w, `{"error": "upstream connect error", "upstream": "orders-api:8443"}`)
	})
	create := func(name, url, types, profile string) rig.Endpoint {
		return c.CreateEndpoint(url, fmt.Sprintf(`"description": %q, "event_types": [%s], "profile": %q`, name, types, profile))
	}
	c.unused = create("Staging", up.URL+"/staging/webhooks", `"subscription.*"`, "standard")
	c.paused = c.Switch(create("Search index", up.URL+"/reindex", `"product.*"`, "localoy").ID, "pause")
	c.keyed = create("Payments", up.URL+"/payments", `"payout.*"`, "keyed")
	c.legacy = c.Patch(create("Loyalty", up.URL+"/points", `"review.posted"`, "hub").ID, `{"filter": "data.stars >= 4"}`)
	c.healing = create("Newsletter", down.URL+"/subscribers", `"customer.joined"`, "healing")
	c.suspended = create("Old shop", up.URL+"/legacy/notify.php", `"cart.abandoned"`, "localoy")
	c.recovering = create("Data warehouse", up.URL+"/ingest/webhooks", `"customer.updated"`, "localoy")
	c.enabledAgain = create("Support desk", up.URL+"/integrations/shop", `"refund.issued"`, "localoy")
	c.failing = create("Accounting", down.URL+"/api/v2/invoices/hooks", `"invoice.paid"`, "nexor")
	c.held = create("Inventory", down.URL+"/stock", `"stock.changed"`, "patient")
	c.disabled = create("Fulfilment", down.URL+"/webhooks/shipments", `"shipment.created", "shipment.delayed"`, "quick")
	c.healthy = create("Order service", up.URL+"/webhooks/orders", `"order.*"`, "localoy")
	c.Switch(c.suspended.ID, "suspend")
	c.recordHistory(t, s)

	c.Post(c.Event("shipment.created", "shp-2210", order))
	c.Post(c.Event("shipment.created", "shp-2211", order))
	c.failed = c.Await(2, "event_type=shipment.created&status=failed")[0].ID
	awaitDisabled(t, c.Tenant, c.disabled)
	c.Post(c.Event("customer.joined", "cus-71", order))
	c.Post(c.Event("customer.joined", "cus-72", order))
	awaitDisabled(t, c.Tenant, c.healing)
	c.Post(c.Event("review.posted", "rev-9", order))
	c.filtered = c.AwaitOne("event_id=rev-9").ID
	for i := range 7 {
		c.Post(c.Event("shipment.delayed", fmt.Sprint("shp-", 2212+i), order))
		c.Post(c.Event("product.updated", fmt.Sprint("prd-", 310+i), order))
		c.Post(c.Event("order.paid", fmt.Sprint("ord-", 1042+i), order))
	}
	c.Post(c.Event("invoice.paid", "inv-885", order))
	c.Post(c.Event("invoice.paid", "inv-886", order))
	for i := range 120 {
		c.Post(c.Event("stock.changed", fmt.Sprint("stk-", 100+i), order))
	}
	c.skipped = c.Await(7, "status=skipped&endpoint_id="+c.disabled.ID)[0].ID
	c.delivered = c.AwaitOne("status=delivered&event_id=ord-1042").ID
	c.pending = rig.Until(t, "an attempt", func() (rig.Delivery, bool) {
		d := c.AwaitOne("event_id=inv-886")
		return d, d.AttemptCount > 0
	}).ID
	return c
}

func (c showcase) recordHistory(t *testing.T, s *rig.System) {
	t.Helper()
	random, now := rand.New(rand.NewPCG(1, 2)), time.Now()
	var history []rig.PastDelivery
	add := func(e rig.Endpoint, eventType string, ago time.Duration, status delivery.Status) {
		took := time.Duration(60+random.IntN(120)) * time.Millisecond
		history = append(history, rig.PastDelivery{Endpoint: e, Type: eventType, Data: order, At: now.Add(-ago), Status: status, Took: took})
	}
	for ago := time.Second; ago < 24*time.Hour; ago += time.Duration(random.Float64() * (45 + 25*math.Sin(ago.Hours()/3)) * float64(time.Second)) {
		status := delivery.Delivered
		if random.IntN(70) == 0 {
			status = delivery.Failed
		}
		add(c.healthy, []string{"order.created", "order.paid", "order.cancelled"}[random.IntN(3)], ago, status)
		switch random.IntN(5) {
		case 0:
			add(c.failing, "invoice.paid", ago, delivery.Delivered)
		case 3:
			add(c.held, "stock.changed", ago, delivery.Delivered)
		case 1, 2:
			add(c.disabled, "shipment.created", ago, delivery.Delivered)
		}
	}
	for i := range 412 {
		ago := 3*time.Hour + time.Duration(i)*20*time.Second
		add(c.enabledAgain, "refund.issued", ago, delivery.Skipped)
		add(c.recovering, "customer.updated", ago, delivery.Skipped)
	}
	c.Record(s.Store(t), history...)
}

// ourOutage has the receivers of several tenants stop answering at once. It returns one of the tenants, and its endpoint.
func ourOutage(t *testing.T, s *rig.System) (tenant *rig.Tenant, e rig.Endpoint) {
	t.Helper()
	var receivers []*rig.Receiver
	var events []string
	for range 8 {
		receiver := rig.NewReceiver(t, http.StatusOK)
		tenant = s.NewTenant(t)
		e = tenant.CreateEndpoint(receiver.URL, `"description": "Orders"`)
		tenant.Publish("ord-1")
		tenant.AwaitOne("status=delivered")
		receivers = append(receivers, receiver)
		events = append(events, tenant.Event("order.paid", "ord-2", order), tenant.Event("order.paid", "ord-3", order))
	}
	for _, receiver := range receivers {
		receiver.Handle(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	}
	s.Produce(t, events...)
	return tenant, e
}
