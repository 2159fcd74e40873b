//go:build browser

package browser

import (
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

func TestNewRowsAppearAndLeaveTheFocusAlone(t *testing.T) {
	t.Parallel()
	tenant, b := start(t).NewTenant(t), newTab(t)
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	b.open(tenant.Link("").URL)
	b.open(tenant.PortalURL() + "/deliveries")
	evaluate[bool](b, "window.samePage = true")

	tenant.Publish("first")
	b.awaitText("#list", "first")
	first := tenant.AwaitOne("").ID
	b.tabTo("#" + first)
	tenant.Publish("second")
	b.awaitText("#list", "second")

	assert.Equal(t, first, evaluate[string](b, "document.activeElement.id"))
	assert.True(t, evaluate[bool](b, "window.samePage === true"))
}

func TestFiltersLiveInTheURL(t *testing.T) {
	t.Parallel()
	s, b := start(t), newTab(t)
	tenant := s.NewTenant(t)
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	var history []rig.PastDelivery
	for i := range 240 {
		history = append(history, rig.PastDelivery{
			Endpoint: e, At: time.Now().Add(-time.Duration(i) * time.Minute),
			Status: []delivery.Status{delivery.Failed, delivery.Delivered}[i%2], Type: []string{"order.paid", "order.paid", "refund.issued"}[i%3],
		})
	}
	tenant.Record(s.Store(t), history...)
	b.open(tenant.Link("").URL)
	b.open(tenant.PortalURL() + "/deliveries")

	b.fill("[name=status]", "failed")
	b.fill("[name=event_type]", "order.paid")
	b.follow("#filter")
	assert.Equal(t, "?status=failed&event_type=order.paid", evaluate[string](b, "location.search"))
	assert.Equal(t, 50, b.count("tbody .badge.bad"))

	b.follow("[rel=next]")
	b.open(run(b, chromedp.Location()))
	assert.Equal(t, "failed", b.value("[name=status]"))
	assert.Equal(t, "order.paid", b.value("[name=event_type]"))
	assert.Equal(t, 30, b.count("tbody tr"))
}

func TestTimesAreInTheViewersZone(t *testing.T) {
	t.Parallel()
	s, b := start(t), newTab(t)
	tenant := s.NewTenant(t)
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	noon := time.Now().UTC().Truncate(24 * time.Hour).Add(-60 * time.Hour)
	tenant.Record(s.Store(t),
		rig.PastDelivery{Endpoint: e, At: noon, Status: delivery.Delivered}, rig.PastDelivery{Endpoint: e, At: noon.Add(-time.Hour), Status: delivery.Delivered})
	call(b, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"})
	call(b, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: "en_GB"})
	b.open(tenant.Link("").URL)
	b.open(tenant.PortalURL() + "/deliveries")
	assert.Contains(t, b.text("tbody time"), "21:00")
	assert.Equal(t, "Asia/Tokyo", b.text("#zone"))

	day := noon.Format(time.DateOnly)
	b.fill("[name=since]", day+"T20:30")
	b.follow("#filter")
	assert.Equal(t, day+"T11:30:00.000Z", evaluate[string](b, `new URL(location).searchParams.get("since")`))
	assert.Equal(t, day+"T20:30", b.value("[name=since]"))
	assert.Equal(t, 1, b.count("tbody tr"))
}

func TestMarkupStaysText(t *testing.T) {
	t.Parallel()
	const markup = `</pre></title><b class=stray>x</b><script>document.title=1</script>`
	tenant, b := start(t).NewTenant(t), newTab(t)
	receiver := rig.NewReceiver(t, http.StatusOK)
	receiver.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Note", markup)
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, markup)
	})
	e := tenant.CreateEndpoint(receiver.URL+"/<b>x</b>", fmt.Sprintf(`"description": %q`, markup))
	b.open(tenant.Link("").URL)
	b.follow("#" + e.ID)

	// The markup first arrives in a live update, which is parsed by different code than a full page.
	tenant.Post(tenant.Event("order.paid", "one", fmt.Sprintf("{%q: %[1]q}", markup)))
	b.awaitText(".excerpt", markup)
	assert.Zero(t, b.count("b, body script"))

	endpoint := "/endpoints/" + e.ID
	for _, path := range []string{"/", endpoint, endpoint + "/setup", endpoint + "/delete", "/deliveries", "/deliveries/" + tenant.AwaitOne("").ID} {
		b.open(tenant.PortalURL() + path)
		assert.Contains(t, b.text("main"), markup, path)
		assert.Zero(t, b.count("b, body script"), path)
	}
	assert.Contains(t, b.text("#payload"), markup)
	b.open(tenant.PortalURL() + endpoint + "/edit")
	assert.Equal(t, markup, b.value("#description"))
}
