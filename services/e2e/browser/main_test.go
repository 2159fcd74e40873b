//go:build browser

package browser

import (
	"flag"
	"fmt"
	"net/http"
	"testing"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

var screenshots = flag.String("screenshots", "", "`folder` in which the tour saves a picture of each page")

func TestMain(m *testing.M) { rig.Main(m) }

const profiles = `
profiles:
  quick:
    extends: localoy
    retry_delays: [100ms, 100ms, 100ms, 100ms]
  lenient:
    extends: quick
    timeout: 2m
  healing:
    extends: quick
    self_heal: {probe_after: 1h}
  patient:
    extends: nexor
    grace_period: 30m
  unhurried:
    extends: quick
    timeout: 5m
  hourly:
    extends: localoy
    retry_delays: [1h]
    grace_period: 0s
  keyed:
    signature: ed25519
  hub:
    legacy_signature: {header: X-Hub-Signature-256, format: "sha256={signature}"}
event_types:
  order.paid:
    description: |
      The customer has paid for an order in full.
      It comes once for each order, and may come before order.created.
    schema:
      type: object
      required: [order_id, total]
      properties:
        order_id: {type: string}
        total: {type: number, description: With tax and shipping}
    example: '` + order + `'
  order.cancelled:
    description: The customer or the shop has cancelled an order <b>before</b> it was shipped.
    example: {order_id: ord_1042}
  shipment.created:
    description: A parcel has its label.
  ledger.adjusted:
    hidden: true
`

// quick fails a delivery after five attempts, so two deliveries disable an endpoint.
const quick = `"profile": "quick"`

func start(t *testing.T, flags ...string) *rig.System {
	t.Helper()
	// Chromium can starve the server for longer than a read may take by default.
	return rig.Start(t, append([]string{"--config=" + rig.File(t, profiles), "--max-read-time=1m"}, flags...)...)
}

// outage leaves the tenant with one endpoint, which is disabled and has missed count deliveries.
func outage(t *testing.T, tenant *rig.Tenant, count int) (rig.Endpoint, *rig.Receiver) {
	t.Helper()
	receiver := rig.NewReceiver(t, http.StatusBadGateway)
	e := tenant.CreateEndpoint(receiver.URL, quick, `"description": "Orders"`)
	tenant.Publish("first", "second")
	tenant.Await(2, "status=failed")
	awaitDisabled(t, tenant, e)
	for i := range count - 2 {
		tenant.Publish(fmt.Sprint("missed-", i))
	}
	tenant.Await(count-2, "status=skipped")
	return e, receiver
}

func awaitDisabled(t *testing.T, tenant *rig.Tenant, e rig.Endpoint) {
	t.Helper()
	rig.Until(t, "the endpoint to be disabled", func() (rig.Endpoint, bool) {
		now := tenant.Endpoint(e.ID)
		return now, now.Status == "disabled"
	})
}
