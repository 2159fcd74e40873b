//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

func TestTheConsoleSearchesAllTenants(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror=alert(1)> & "y"`
	s, b := start(t), newTour(t)
	acme, globex := s.Tenant(t, "acme"), s.Tenant(t, "globex")
	e := acme.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, fmt.Sprintf(`"description": %q`, markup), `"external_id": "acme"`)
	acme.CreateEndpoint(rig.NewReceiver(t, http.StatusBadRequest).URL, `"event_types": ["order.paid"]`)
	// The oldest events are beyond what a first page reads on most machines.
	history := make([]rig.PastDelivery, 3000)
	for i := range history {
		history[i] = rig.PastDelivery{Endpoint: e, At: time.Now().Add(-time.Duration(i+1) * time.Minute), Status: delivery.Delivered, Data: `"filler"`}
	}
	history[len(history)-1].Data = `{"note": "long ago"}`
	acme.Record(s.Store(t), history...)
	globex.Post(globex.Event("order.shipped", "shp-2210", `{"order_number": 1042}`))
	s.Produce(t, fmt.Sprintf(`{"tenant": "acme", "id": "ref-7", "type": "order.refunded", "occurred_at": %q, "data": {"order": 1042}}`, markup))
	s.AwaitDeadLetters(t, 1)
	acme.Post(acme.KeyedEvent("order.paid", "pay-5521", order, "1042", "kim.lee@example.com", markup))
	acme.Await(2, "event_id=pay-5521&status=delivered,failed")
	rig.Until(t, "the event that nobody wanted", func() (string, bool) {
		found := s.Call(t, "GET /v1/events?id=shp-2210", "").Body
		return found, strings.Contains(found, "globex")
	})
	b.signIn(s, rig.APIKey)
	b.visit("console-search-help", s.ConsoleURL()+"/search", "What you can search for")

	b.find("order 1042")
	b.inspect("console-search", "Sent to nobody")
	assert.Equal(t, []string{"Search key", "Text in the payload", "Text in the payload"},
		evaluate[[]string](b.tab, `[...document.querySelectorAll(".match")].map(e => e.textContent)`))
	assert.Contains(t, b.text("#found-events .result"), "Failed for 1")
	assert.Contains(t, b.text("#found-events"), markup)
	assert.Zero(t, b.count("main img"))

	b.find("acme")
	b.inspect("console-search-names", markup)
	b.find(markup + "?")
	b.inspect("console-search-nothing", "Nothing matches")
	assert.Contains(t, b.text("h1"), markup)
	b.find("long ago")
	b.awaitText("#found-events", "Text in the payload")

	b.find("filler")
	b.await(`document.querySelectorAll("#found-events tbody tr").length === 25`)
	b.click("#further")
	b.await(`document.querySelectorAll("#found-events tbody tr").length === 50`)
	b.fill("[name=tenant]", "globex")
	b.follow("#filter")
	b.awaitText("#search-end", "Nothing matches within these filters")
	b.visit("console-search-mistake", s.ConsoleURL()+"/search?q=a&tenant=a+b", "The filters have a mistake")

	defer s.HideTable(t, "events_keys")()
	b.find("order 1042")
	b.inspect("console-search-log-down", "The delivery log is unavailable")
	assert.Equal(t, 1, b.count("#found-dead-letters tbody tr"))
}
