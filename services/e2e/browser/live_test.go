//go:build browser

package browser

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

func TestAttemptsGoOnUpdatingWhileTheyAreRead(t *testing.T) {
	t.Parallel()
	s, proxy := startBehindProxy(t)
	tenant, b := s.NewTenant(t), newTab(t)
	receiver, mayAnswer := rig.NewReceiver(t, http.StatusOK), make(chan struct{})
	receiver.Handle(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-mayAnswer:
		case <-r.Context().Done():
		}
		w.WriteHeader(http.StatusBadGateway)
	})
	e := tenant.CreateEndpoint(receiver.URL, `"profile": "unhurried"`)
	b.open(tenant.Link("").URL)
	tenant.Publish("one")
	receiver.Await(1)
	mayAnswer <- struct{}{}
	b.open(tenant.PortalURL() + "/deliveries/" + tenant.AwaitAttempts(1).ID)

	b.click("#attempt-1 pre")
	selected := evaluate[string](b, `getSelection().selectAllChildren(document.querySelector("#attempt-1 strong")), getSelection().toString()`)
	receiver.RespondWith(http.StatusOK)
	close(mayAnswer)
	b.awaitText("h1", "Delivered")
	assert.Contains(t, b.text("#attempts"), "200 OK")
	assert.Equal(t, "PRE", evaluate[string](b, "document.activeElement.nodeName"))
	assert.Equal(t, selected, evaluate[string](b, "getSelection().toString()"))

	assert.Equal(t, "Newer", evaluate[string](b, `(async () => {
		const [refreshing, newer] = [refresh(liveAddress), document.cloneNode(true)];
		newer.querySelector("h1").textContent = "Newer";
		showPage(newer);
		await refreshing;
		return document.querySelector("h1").textContent;
	})()`), "a refresh that began before a post's page was shown is dropped")

	b.outage.Store(true)
	proxy.hangsUp.Store(true)
	b.awaitText("#stale", "This page is out of date")
	b.save("stale")
	proxy.hangsUp.Store(false)
	b.await("!" + element("#stale"))

	overview := b.another()
	overview.open(tenant.PortalURL() + "/endpoints/" + e.ID)
	assert.Equal(t, http.StatusNoContent, tenant.Call("DELETE /endpoints/"+e.ID, "").Status)
	overview.freeze()()
	overview.awaitText("#stale", "There is no such endpoint")
	b.freeze()()
	b.awaitText("#summary", "A deleted endpoint")
	revokeLinks(t, tenant)
	b.awaitText("h1", "Your link has expired")
}

func TestAStoppedTestLeavesThePageWorkingAndIsLogged(t *testing.T) {
	t.Parallel()
	tenant, b := start(t).NewTenant(t), newTab(t)
	receiver := rig.NewReceiver(t, http.StatusOK)
	release := receiver.Hang()
	e := tenant.CreateEndpoint(receiver.URL, `"profile": "unhurried"`)
	b.openEndpoint(tenant, e, "")

	b.click("#test")
	receiver.Await(1)
	b.click("#test")
	run(b, chromedp.Stop())
	b.awaitText("#test", "Send test")
	b.follow("#pause")
	assert.Equal(t, "paused", tenant.Endpoint(e.ID).Status)

	release()
	b.awaitText("#recent", "Delivered")
	assert.Len(t, receiver.Requests(), 1, "the second click came while the first was under way")
}

func TestAPartThatLoadsLaterIsKeptUpToDate(t *testing.T) {
	t.Parallel()
	p := newPartner(t, http.StatusOK)
	p.Switch(p.endpoint.ID, "disable")
	database, skipped := p.system.Store(t), rig.PastDelivery{Endpoint: p.endpoint, At: time.Now().Add(-time.Minute), Status: delivery.Skipped}
	p.Record(database, slices.Repeat([]rig.PastDelivery{skipped}, 501)...)
	p.openEndpoint()
	p.awaitText("#troubleshooting", "So far, 501 events")

	// The page's own refresh brings the new row, and must not put the outline back.
	skipped.At = time.Now()
	p.await(element("#recent #" + p.Record(database, skipped)[0]))
	assert.Contains(t, p.text("#troubleshooting"), "So far, 50")
	p.awaitText("#troubleshooting", "So far, 502 events")
	p.Switch(p.endpoint.ID, "enable")
	p.awaitText("#offer", "has missed 502 events")
}
