//go:build browser

package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// openEndpoint opens the portal, and then one of an endpoint's pages.
func (b tab) openEndpoint(tenant *rig.Tenant, e rig.Endpoint, page string) {
	b.t.Helper()
	b.open(tenant.Link("").URL)
	b.open(tenant.PortalURL() + "/endpoints/" + e.ID + page)
}

func TestTwoTabsOverwriteNothingUnseen(t *testing.T) {
	t.Parallel()
	tenant, first := start(t).NewTenant(t), newTab(t)
	receiver := rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL, `"headers": {"X-Key": "stored"}`, `"description": "Two\nlines"`)
	first.openEndpoint(tenant, e, "/edit")
	second := first.another()
	second.openEndpoint(tenant, e, "/edit")

	first.fill("#url", receiver.URL+"/moved")
	first.follow("#save")
	assert.Contains(t, first.text("#notice"), "from the next attempt on")
	second.fill("#rate_limit", "5")
	second.follow("#save")
	saved := tenant.Endpoint(e.ID)
	assert.Equal(t, receiver.URL+"/moved", saved.URL)
	assert.Equal(t, "Two\nlines", saved.Description)
	assert.Contains(t, second.text("#settings"), "5 a second")

	// The stars look the same for any value, and the change is still noticed.
	first.follow("#edit")
	second.follow("#edit")
	first.fill("#headers", "X-Key: first")
	first.fill("#description", "First")
	first.fill("#contact_email", "kim@acme.example")
	first.fill("#rate_limit", "7")
	first.follow("#save")
	second.fill("#headers", "X-Key: second")
	second.fill("#description", "Second")
	second.fill("#rate_limit", "7")
	second.follow("#save")
	assert.Contains(t, second.text("#headers-problem"), "changed elsewhere")
	assert.Contains(t, second.text("#description-problem"), "First")
	assert.Zero(t, second.count("#rate_limit-problem"), "both want the same")
	assert.Equal(t, "Second", second.value("#description"))
	assert.Equal(t, "kim@acme.example", second.value("#contact_email"))
	assert.Equal(t, "First", tenant.Endpoint(e.ID).Description)

	second.follow("#save")
	second.follow("#test")
	assert.Equal(t, "second", receiver.Await(1)[0].Header.Get("X-Key"))
	assert.Equal(t, "kim@acme.example", tenant.Endpoint(e.ID).ContactEmail)
}

func TestAButtonOnAnOutdatedPageDoesNoHarm(t *testing.T) {
	t.Parallel()
	tenant, b := start(t).NewTenant(t), newTab(t)
	receiver := rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL)
	secret := func() string { return tenant.Call("GET /endpoints/"+e.ID+"/secret", "").Body }

	b.openEndpoint(tenant, e, "/setup")
	b.click("#rotation summary")
	b.follow("#rotate")
	b.follow("#reveal")
	tenant.Patch(e.ID, `{"description": "Renamed"}`)
	b.awaitText("h1", "Renamed")
	assert.Contains(t, secret(), b.text("#secret"), "a live update keeps the revealed secret")

	thaw := b.freeze()
	elsewhere := tenant.OpenPortal("")
	assert.Equal(t, http.StatusSeeOther, elsewhere.Do("POST /endpoints/"+e.ID+"/rotate", "").Status)
	rotated := secret()
	b.click("#rotation summary")
	for _, button := range []string{"#rotate", "#end-overlap"} {
		b.follow(button)
		assert.Contains(t, b.text("#failure"), "nothing was done", button)
	}
	assert.Equal(t, rotated, secret())
	assert.NotZero(t, tenant.Endpoint(e.ID).OverlapEndsAt)
	thaw()
	b.await("!" + element("#secret") + " && " + element("#reveal"))
	assert.Equal(t, http.StatusSeeOther, elsewhere.Do("POST /endpoints/"+e.ID+"/end-overlap", "").Status)
	b.await("!" + element("#overlap"))

	b.follow("#pause")
	assert.Equal(t, "Endpoint paused.", b.text("#notice"))
	tenant.Switch(e.ID, "resume")
	b.await(`!document.getElementById("notice") && document.getElementById("pause")`)

	b.follow("#delete")
	thaw = b.freeze()
	tenant.Patch(e.ID, `{"url": "`+receiver.URL+`/production"}`)
	b.follow("#confirm")
	assert.Contains(t, b.text("#failure"), "nothing was done")
	thaw()
	b.awaitText("#question", "/production")
	b.follow("#confirm")
	assert.Equal(t, "Endpoint deleted.", b.text("#notice"))
}

func TestAFormShowsAllItsMistakesAndSendsNoStars(t *testing.T) {
	t.Parallel()
	tenant, b := start(t).NewTenant(t), newTab(t)
	receiver := rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(strings.Replace(receiver.URL, "//", "//shop:password@", 1), `"headers": {"X-Key": "stored"}`)
	b.openEndpoint(tenant, e, "/edit")

	mistakes := map[string][2]string{
		"url":             {strings.Replace(e.URL, ":*", ":new*", 1), "stars"},
		"headers":         {"X-Key: Bearer ********", "stars"},
		"filter":          {"data.total = 5", "Line 1, column 12: write == in place of ="},
		"contact_email":   {"kim", "address"},
		"max_concurrency": {"many", "whole number"},
		"rate_limit":      {"-1", "Must be from"},
	}
	for field, mistake := range mistakes {
		b.fill("#"+field, mistake[0])
	}
	b.follow("#save")
	for field, mistake := range mistakes {
		assert.Equal(t, mistake[0], b.value("#"+field))
		assert.Contains(t, b.text("#"+field+"-problem"), mistake[1])
	}
	b.save("edit-mistakes")
	assert.Equal(t, e.URL, tenant.Endpoint(e.ID).URL)

	// Stars that were left alone do not take the saved value to another server.
	b.follow("[data-discard]")
	b.follow("#edit")
	b.fill("#url", rig.NewReceiver(t, http.StatusOK).URL)
	b.follow("#save")
	assert.Contains(t, b.text("#headers-problem"), "each value again")

	b.follow("[data-discard]")
	b.follow("#test")
	assert.Equal(t, "stored", receiver.Await(1)[0].Header.Get("X-Key"))
	assert.Zero(t, evaluate[int](b, "sessionStorage.length"))
}

func TestWhatWasTypedOutlivesAFailedSave(t *testing.T) {
	t.Parallel()
	s, proxy := startBehindProxy(t)
	tenant, receiver, b := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK), newTab(t)
	b.open(tenant.Link("").URL)
	b.follow("#add")
	b.fill("#url", receiver.URL)
	b.fill("#headers", "X-Key: typed")
	b.click(`[name=event_types][value="order.paid"]`)
	isFilled := func(after string) {
		t.Helper()
		assert.Equal(t, receiver.URL, b.value("#url"), after)
		assert.Equal(t, "X-Key: typed", b.value("#headers"), after)
		assert.Equal(t, "order.paid", b.value("[name=event_types]:checked"), after)
		assert.Zero(t, evaluate[int](b, "sessionStorage.length"), "nothing is stored while the form shows, after %s", after)
	}
	saveFails := func(why string) {
		t.Helper()
		b.follow("#save")
		assert.Contains(t, b.text("#failure"), why)
		isFilled(why)
	}

	b.outage.Store(true)
	proxy.hangsUp.Store(true)
	saveFails("did not answer")
	proxy.hangsUp.Store(false)
	for _, table := range []string{"portal_links", "endpoints"} {
		restore := s.HideTable(t, table)
		saveFails("wrong on our side")
		restore()
	}
	revokeLinks(t, tenant)
	saveFails("Your link has expired")

	b.open(tenant.Link("").URL)
	b.follow("#draft a")
	isFilled("a new link")
	b.follow(".top [href$=deliveries]")
	b.back()
	b.await(element("#draft") + " && !sessionStorage.length")
	isFilled("Back")

	b.follow("#save")
	assert.Zero(t, evaluate[int](b, "sessionStorage.length"))
	b.follow("#test")
	assert.Equal(t, "typed", receiver.Await(1)[0].Header.Get("X-Key"))
}

func TestALostResponseAddsNoSecondEndpoint(t *testing.T) {
	t.Parallel()
	s, proxy := startBehindProxy(t)
	tenant, b := s.NewTenant(t), newTab(t)
	endpoints := func() []rig.Endpoint {
		return rig.Decode[rig.List[rig.Endpoint]](t, tenant.Call("GET /endpoints", ""), http.StatusOK).Items
	}
	b.open(tenant.Link("").URL)
	b.follow("#add")
	b.fill("#url", "http://shop:password@127.0.0.1:9/hooks")

	b.outage.Store(true)
	proxy.losesResponses.Store(true)
	b.follow("#save")
	assert.Contains(t, b.text("#failure"), "may or may not have been saved")
	proxy.losesResponses.Store(false)
	b.follow("#save")
	assert.Len(t, endpoints(), 1)
	assert.Contains(t, b.text("#url-problem"), "was added while this form was open")

	b.follow("#save")
	assert.Len(t, endpoints(), 2, "a partner who has been told may have both")
}

func TestALongDescriptionLeavesRoomInListsAndOnADelivery(t *testing.T) {
	t.Parallel()
	p := newPartner(t, http.StatusOK)
	p.Patch(p.endpoint.ID, `{"description": "`+strings.Repeat("Long text ", 100)+`"}`)
	p.Publish("one")
	run(p.tab, chromedp.EmulateViewport(390, 800))
	for page, name := range map[string]string{
		"/": "td.name", "/deliveries": "td.endpoint", "/deliveries/" + p.AwaitOne("status=delivered").ID: ".facts dd",
	} {
		p.open(p.PortalURL() + page)
		assert.Less(t, evaluate[int](p.tab, element(name)+".offsetHeight"), 100, page)
	}
}

func TestAnEndpointsPageTellsItsSettingsTruly(t *testing.T) {
	t.Parallel()
	tenant, b := start(t).NewTenant(t), newTab(t)
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, `"max_concurrency": 3`, `"description": "`+strings.Repeat("Long text ", 100)+`"`)
	b.openEndpoint(tenant, e, "/edit")
	b.follow("#save")
	assert.Equal(t, "There were no changes to save.", b.text("#notice"))

	b.follow("#edit")
	b.fill("#filter", "data.total > 10")
	b.fill("#other_types", "order.payed, shipment.*")
	b.follow("#save")
	assert.Contains(t, b.text("#notice"), "apply to new events")
	assert.NotContains(t, b.text("#notice"), "next attempt")
	assert.Contains(t, b.text("#settings"), "data.total > 10")
	assert.Contains(t, b.text("#settings"), "3 requests at a time")
	assert.Equal(t, 1, b.count(".hint"))
	assert.Contains(t, b.text(".hint"), `Did you mean "order.paid"?`)

	run(b, chromedp.EmulateViewport(390, 800))
	b.save("endpoint-long-description")
	tenant.Patch(e.ID, `{"event_types": ["shipment.created"]}`)
	b.follow("#edit")
	assert.Equal(t, "shipment.created", b.value("[name=event_types]"), "what is chosen comes first")
	for _, page := range []string{"", "/delete", "/disable"} {
		b.open(tenant.PortalURL() + "/endpoints/" + e.ID + page)
		assert.Less(t, evaluate[int](b, element("h1")+".offsetHeight"), 100, "the description leaves room on %q", page)
	}

	b.follow(".back")
	b.follow("#disable")
	assert.Equal(t, "enabled", tenant.Endpoint(e.ID).Status)
	b.follow("#confirm")
	assert.Equal(t, "disabled", tenant.Endpoint(e.ID).Status)
	b.follow("#delete")
	assert.NotContains(t, b.text("main"), "pause it instead", "it has no such button")
}
