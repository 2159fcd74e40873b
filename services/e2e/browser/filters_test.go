//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// withHistory opens the list of a tenant that has one delivered and one failed delivery, at noon UTC and 20 seconds later.
func withHistory(t *testing.T) (b tab, tenant *rig.Tenant, noon time.Time) {
	t.Helper()
	s, b := start(t), newTab(t)
	tenant, noon = s.NewTenant(t), time.Now().UTC().Truncate(24*time.Hour).Add(-60*time.Hour)
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	tenant.Record(s.Store(t),
		rig.PastDelivery{Endpoint: e, At: noon, Status: delivery.Delivered}, rig.PastDelivery{Endpoint: e, At: noon.Add(20 * time.Second), Status: delivery.Failed})
	call(b, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "UTC"})
	b.open(tenant.Link("").URL)
	b.open(tenant.PortalURL() + "/deliveries")
	return b, tenant, noon
}

func TestFiltersSurviveGoingBack(t *testing.T) {
	t.Parallel()
	b, tenant, _ := withHistory(t)
	for _, status := range []string{"failed", "delivered"} {
		b.fill("[name=status]", status)
		b.follow("#filter")
	}
	b.back()
	// A page from the browser's memory loads again.
	b.await(`location.search === "?status=failed" && !document.body.left && document.readyState === "complete"`)
	assert.Equal(t, "failed", b.value("[name=status]"))
	assert.Equal(t, "Failed", b.text("tbody .badge"))

	list := run(b, chromedp.Location())
	b.follow(".row-link")
	b.follow("#replay")
	b.follow("#original")
	b.follow(".back")
	assert.Equal(t, list, run(b, chromedp.Location()))

	failed := tenant.Await(1, "status=failed")[0]
	b.open(tenant.PortalURL() + "/deliveries/" + failed.ID + "?list=/../../other")
	assert.Equal(t, tenant.PortalURL()+"/deliveries", evaluate[string](b, element(".back")+".href"))
}

func TestFilterMistakesAreShownAtTheirFields(t *testing.T) {
	t.Parallel()
	b, tenant, noon := withHistory(t)
	day := noon.Format(time.DateOnly)
	b.open(tenant.PortalURL() + "/deliveries?status=failed&since=yesterday&event_id=%00")
	assert.Contains(t, b.text("#since-problem"), `"yesterday" is not a time`)
	assert.NotEmpty(t, b.text("#event_id-problem"))
	assert.Equal(t, "failed", b.value("[name=status]"))

	b.fill("#q", "")
	b.fill("[name=status]", "")
	b.fill("[name=since]", day+"T12:00:10")
	b.fill("[name=until]", day+"T11:00")
	b.follow("#filter")
	assert.Contains(t, b.text("#until-problem"), "later than From")
	assert.Zero(t, b.count("tbody tr"))

	b.fill("[name=until]", day+"T12:00:30")
	b.follow("#filter")
	assert.Equal(t, day+"T12:00:10", b.value("[name=since]"))
	require.Equal(t, 1, b.count("tbody tr"))
	assert.Equal(t, "Failed", b.text("tbody .badge"))
}

func TestDaysAreTheViewers(t *testing.T) {
	t.Parallel()
	s, b := start(t), newTab(t)
	tenant := s.NewTenant(t)
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	// In Tokyo, this is five in the morning of the next day.
	evening := time.Now().UTC().Truncate(24 * time.Hour).Add(-76 * time.Hour)
	tenant.Record(s.Store(t), rig.PastDelivery{Endpoint: e, At: evening, Status: delivery.Delivered})
	tenant.Publish("today")
	tenant.Await(2, "status=delivered")
	call(b, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"})
	call(b, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: "en_GB"})

	b.openEndpoint(tenant, e, "?window=month")
	b.await(element("#charts") + `.dataset.zone === "Asia/Tokyo"`)
	column := evaluate[string](b, element("g:has(.good) title")+".textContent")
	assert.Regexp(t, fmt.Sprintf(`^%d \w+.* 0?0:00: 1 delivered`, evening.Add(9*time.Hour).Day()), column)

	// A day later, on a page that was left open, no time is today's.
	b.open(tenant.PortalURL() + "/endpoints/" + e.ID + "?window=day")
	evaluate[bool](b, `Date = class extends Date { constructor(at = Date.now() + 25 * 3600000) { super(at) } }, true`)
	b.await(`[...document.querySelectorAll("#recent time, .ticks time")].every(time => /^\d+ [A-Z]/.test(time.textContent))`)
	assert.Equal(t, 6, b.count(".ticks time"))
}
