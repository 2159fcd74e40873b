//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// markup must stay text wherever a page shows it.
const markup = `<b id="stray">'&`

// newTourist is a tenant without endpoints, whose retries take an hour, and a browser with its session.
func newTourist(t *testing.T, flags ...string) (*rig.Tenant, tour) {
	t.Helper()
	tenant, b := start(t, append(flags, "--config="+rig.File(t, hourlyProfile))...).NewTenant(t), newTour(t)
	b.open(tenant.Link("").URL)
	return tenant, b
}

func TestAWaitingKeyIsTriedNowOrGivenUp(t *testing.T) {
	t.Parallel()
	tenant, b := newTourist(t)
	receiver := rig.NewReceiver(t, http.StatusBadGateway)
	e := tenant.CreateEndpoint(receiver.URL, `"ordered": true`, `"description": "Payments"`)
	page := tenant.PortalURL() + "/endpoints/" + e.ID
	publish := func(eventType, id string) string {
		tenant.Post(fmt.Sprintf(`{"tenant": %q, "type": %q, "id": %q, "ordering_key": %q, "data": {}}`, tenant.Name, eventType, id, "pay_1042"+markup))
		return tenant.PortalURL() + "/deliveries/" + tenant.AwaitOne("event_id="+id).ID
	}
	first := publish("payment.created", "first")
	tenant.AwaitAttempts(1)
	second := publish("payment.captured", "second")

	b.open(page)
	b.awaitText(".keys .behind", "1")
	b.awaitText("#recent", "Waits for an earlier payment.created")
	b.inspect("ordered-endpoint", "pay_1042"+markup)
	b.visit("ordered-keys", page+"/keys", "2 deliveries wait")
	b.follow(".try-now")
	b.awaitText("#attempts", "Attempt 2")
	b.inspect("ordered-first", "Later events with its key wait for it")
	b.visit("ordered-second", second, "It waits for an earlier event with its key")
	assert.Equal(t, first, evaluate[string](b.tab, element("#waits-for")+".href"))
	assert.Zero(t, b.count("#try-now, #give-up"))

	b.open(page + "/disable")
	assert.NotContains(t, b.text("#question"), "skipped")
	b.follow("#confirm")
	b.inspect("ordered-disabled", "Its deliveries wait, and go out in order")
	assert.Zero(t, b.count(".try-now"))
	giveUp := "POST " + strings.TrimPrefix(first, tenant.PortalURL()) + "/give-up"
	tenant.Switch(e.ID, "suspend")
	assert.Equal(t, http.StatusConflict, tenant.OpenPortal("").Do(giveUp, "").Status, "a suspended endpoint's deliveries stay")
	tenant.Switch(e.ID, "enable")
	b.open(page)

	receiver.RespondWith(http.StatusOK)
	b.follow(".give-up")
	b.inspect("ordered-give-up", "pay_1042"+markup)
	require.Len(t, receiver.Requests(), 2, "asking gives nothing up")
	b.follow("#confirm")
	b.awaitText("#notice", "given up")
	assert.Equal(t, "second", tenant.AwaitOne("status=delivered").EventID)
	b.await(`!document.querySelector(".keys")`)
	b.open(first)
	b.awaitText("#standing", "given up by hand")
	b.open(first + "/give-up")
	assert.Zero(t, b.count("#confirm"))
}

func TestEveryWaitingKeyIsOnExactlyOnePage(t *testing.T) {
	t.Parallel()
	tenant, b := newTourist(t)
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusBadGateway).URL, `"ordered": true`)
	// An attempt would move its key in the list.
	tenant.Switch(e.ID, "pause")
	var keys []string
	for i := range 53 {
		keys = append(keys, fmt.Sprint("pay_", i))
		tenant.Post(fmt.Sprintf(`{"tenant": %q, "type": "payment.created", "ordering_key": %q, "data": {}}`, tenant.Name, keys[i]))
	}
	listed := func() []string {
		return evaluate[[]string](b.tab, `[...document.querySelectorAll(".keys .name bdi")].map(e => e.textContent)`)
	}
	b.open(tenant.PortalURL() + "/endpoints/" + e.ID)
	b.awaitText("#keys-summary", "53 deliveries wait")
	assert.Len(t, listed(), 10)
	b.follow("#all-keys")
	first := listed()
	b.follow(".pager [rel=next]")
	b.inspect("keys-last", "First")
	assert.ElementsMatch(t, keys, append(listed(), first...))
	assert.Zero(t, b.count(".pager [rel=next]"))
	b.follow(".pager a")
	assert.Equal(t, first, listed())
}
