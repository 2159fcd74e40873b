//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestEveryPageIsAccessibleAndFitsItsWindow(t *testing.T) {
	t.Parallel()
	s, b := start(t), newTour(t)
	c := newShowcase(t, s)
	endpoint := func(e rig.Endpoint) string { return c.PortalURL() + "/endpoints/" + e.ID }

	b.visit("endpoints", c.Link("").URL, "of 20 failures")
	b.visit("endpoint-healthy", endpoint(c.healthy)+"?window=day", "Healthy")
	b.visit("endpoint-failing", endpoint(c.failing), "502 Bad Gateway")
	b.visit("endpoint-held", endpoint(c.held), "They go out as soon as one delivery succeeds")
	assert.Contains(t, b.text("#troubleshooting"), "502 Bad Gateway", "the backlog does not hide the cause")
	b.visit("endpoint-disabled", endpoint(c.disabled), "Fix the cause")
	b.follow("#troubleshooting-test")
	b.inspect("endpoint-test-failed", "Test again")
	b.visit("deliveries", c.PortalURL()+"/deliveries", "Older")
	b.visit("delivery-failed", c.PortalURL()+"/deliveries/"+c.failed, "Attempt 5")
	b.visit("delivery-delivered", c.PortalURL()+"/deliveries/"+c.delivered, "200 OK")
	b.visit("delivery-pending", c.PortalURL()+"/deliveries/"+c.pending, "The next try")
	b.visit("delivery-skipped", c.PortalURL()+"/deliveries/"+c.skipped, "No attempt was made")
	b.visit("endpoint-suspended", endpoint(c.suspended), "Suspended")
	b.visit("endpoint-paused", endpoint(c.paused), "7 deliveries wait")
	b.follow("#resume")
	b.awaitText("body", "Healthy")
	b.visit("endpoint-missed", endpoint(c.enabledAgain), "412 events")
	c.AwaitReplayed(c.Recover(c.recovering.ID, rig.SinceStart, `"rate": 2`).ID, 2)
	b.visit("endpoint-recovering", endpoint(c.recovering), "Replaying missed events")
	b.follow("#cancel")
	b.visit("endpoint-empty", endpoint(c.unused), "The log has no deliveries")
	b.follow("#test")
	b.inspect("endpoint-test-passed", "The test was delivered")
	b.visit("endpoint-deliveries", endpoint(c.disabled)+"/deliveries?status=failed,skipped", "Clear filters")
	b.visit("deliveries-no-match", c.PortalURL()+"/deliveries?event_id=none", "No deliveries match")
	b.visit("deliveries-mistakes", c.PortalURL()+"/deliveries?since=yesterday", "is not a time")
	b.visit("setup", endpoint(c.healthy)+"/setup", "Signing secret")
	b.follow("#reveal")
	b.inspect("setup-revealed", "whsec_")
	b.visit("setup-public-key", endpoint(c.keyed)+"/setup", "whpk_")
	b.visit("setup-legacy", endpoint(c.legacy)+"/setup", "X-Hub-Signature-256")
	b.click("#rotation summary")
	b.follow("#rotate")
	b.click("#rotation summary")
	b.inspect("setup-rotated", "has room for only one")
	b.visit("endpoint-healing", endpoint(c.healing), "It can recover by itself")
	b.visit("delivery-filter-error", c.PortalURL()+"/deliveries/"+c.filtered, "no such key: stars")
	b.visit("event-types", c.PortalURL()+"/event-types", "A parcel has its label")
	b.visit("event-type", c.PortalURL()+"/event-types?name=order.paid", "With tax and shipping")
	b.visit("edit", endpoint(c.disabled)+"/edit", "Edit endpoint")
	b.fill("#url", "ftp://127.0.0.1/hooks")
	b.fill("#description", "Orders, new warehouse")
	c.Patch(c.disabled.ID, `{"description": "Orders, old warehouse"}`)
	b.follow("#save")
	b.inspect("edit-error", "changed elsewhere")
	b.click("#catalogue")
	b.inspect("edit-catalogue", "What we can send you")
	b.visit("disable", endpoint(c.healthy)+"/disable", "Back to the form")
	b.click("#draft button")
	b.visit("delete", endpoint(c.healthy)+"/delete", "cannot be undone")
	b.visit("not-found", c.PortalURL()+"/deliveries/none", "There is no such delivery")
	b.open(c.Link(`{"read_only": true}`).URL)
	b.visit("read-only", endpoint(c.disabled), "Read-only")

	damaged := s.NewTenant(t)
	broken := damaged.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	damaged.DamageCredentials(broken.ID)
	b.open(damaged.Link("").URL)
	b.visit("endpoint-damaged", damaged.PortalURL()+"/endpoints/"+broken.ID, "a repair replaces them")
	b.follow("#repair")
	b.inspect("repair", "Repair and pause")

	cutOff, unreachable := ourOutage(t, s)
	b.visit("endpoints-our-outage", cutOff.Link("").URL, "A problem on our side")
	b.visit("endpoint-our-outage", cutOff.PortalURL()+"/endpoints/"+unreachable.ID, "Nothing counts against it")
	b.visit("delivery-our-outage", cutOff.PortalURL()+"/deliveries/"+cutOff.AwaitOne("event_id=ord-3").ID, "Nothing counts against it")

	empty := s.NewTenant(t)
	b.visit("expired", empty.PortalURL()+"/", "Your link has expired")
	b.visit("endpoints-empty", empty.Link("").URL, "No endpoints yet")
	b.visit("deliveries-empty", empty.PortalURL()+"/deliveries", "No deliveries yet")
	b.visit("new", empty.PortalURL()+"/endpoints/new", "Add an endpoint")
	b.fill("#url", "http://127.0.0.1/hooks")
	revokeLinks(t, empty)
	b.follow("#save")
	b.inspect("new-expired", "What you typed is still in the form")
}

type tour struct {
	tab
	axe string
}

func newTour(t *testing.T) tour {
	t.Helper()
	axe, err := os.ReadFile(os.Getenv("HOOKFERRY_TEST_AXE"))
	require.NoError(t, err, "HOOKFERRY_TEST_AXE must name axe.min.js; run make test-browser")
	return tour{newTab(t), string(axe)}
}

func (b tour) visit(name, url, text string) {
	b.t.Helper()
	b.open(url)
	b.inspect(name, text)
}

const seriousViolations = `axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) => violations
	.filter(v => ["serious", "critical"].includes(v.impact))
	.flatMap(v => v.nodes.map(node => v.id + " at " + node.target + ": " + node.failureSummary)))`

type view struct {
	width  int64
	scheme string
}

// views has each width and each colour scheme once, because axe takes most of these tests' time. Screenshots get all four pairs.
func views() []view {
	if *screenshots != "" {
		return []view{{390, "dark"}, {390, "light"}, {1280, "dark"}, {1280, "light"}}
	}
	return []view{{390, "dark"}, {1280, "light"}}
}

// inspect checks the open page, which must have the text, in each view.
func (b tour) inspect(name, text string) {
	b.t.Helper()
	b.awaitText("body", text)
	// Stop live updates, which would replace elements while axe checks them.
	b.freeze()
	evaluate[bool](b.tab, b.axe+";true")
	for _, v := range views() {
		shown := fmt.Sprintf("%s-%d-%s", name, v.width, v.scheme)
		run(b.tab, chromedp.EmulateViewport(v.width, 800))
		call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: v.scheme}},
		})
		assert.Empty(b.t, evaluate[[]string](b.tab, seriousViolations), shown)
		assert.LessOrEqual(b.t, evaluate[int64](b.tab, "document.documentElement.scrollWidth"), v.width, "%s scrolls sideways", shown)
		b.save(shown)
	}
}

func (b tab) save(name string) {
	b.t.Helper()
	if *screenshots != "" {
		require.NoError(b.t, os.MkdirAll(*screenshots, 0o750))
		require.NoError(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), run(b, chromedp.FullScreenshot(100)), 0o600))
	}
}
