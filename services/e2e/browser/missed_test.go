//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// Under this profile no retry comes due during a test, and no endpoint is held or disabled.
const hourlyProfile = `
default_profile: hourly
profiles:
  hourly: {extends: localoy, timeout: 5m, retry_delays: [1h], disable_after: {failures: 0}, grace_period: 0s}
`

// partner is a tenant with one endpoint, and a browser with its session.
type partner struct {
	*rig.Tenant
	tab
	system   *rig.System
	endpoint rig.Endpoint
	receiver *rig.Receiver
}

func newPartner(t *testing.T, status int, flags ...string) partner {
	t.Helper()
	s := start(t, append(flags, "--config="+rig.File(t, hourlyProfile))...)
	p := partner{Tenant: s.NewTenant(t), tab: newTab(t), system: s, receiver: rig.NewReceiver(t, status)}
	p.endpoint = p.CreateEndpoint(p.receiver.URL)
	p.open(p.Link("").URL)
	return p
}

func (p partner) openEndpoint()          { p.open(p.PortalURL() + "/endpoints/" + p.endpoint.ID) }
func (p partner) openDelivery(id string) { p.open(p.PortalURL() + "/deliveries/" + id) }

func (p partner) publishMany(prefix string, count int) {
	for i := range count {
		p.Publish(fmt.Sprint(prefix, i))
	}
}

// picture saves the page as a phone and a wide window show it, if -screenshots is set.
func (b tab) picture(name string) {
	if *screenshots == "" {
		return
	}
	for _, width := range []int64{390, 1280} {
		run(b, chromedp.EmulateViewport(width, 800))
		b.save(fmt.Sprint(name, "-", width))
	}
}

// keepForm returns a function that submits a button's form as it is at this call, as a second tab that was left open would.
func (p partner) keepForm(button string) (submit func()) {
	p.await(element(button))
	form := evaluate[string](p.tab, element(button)+".form.outerHTML")
	return func() {
		evaluate[bool](p.tab, fmt.Sprintf(`document.body.insertAdjacentHTML("beforeend", %q), true`, `<div id="kept">`+form+`</div>`))
		p.follow("#kept button")
	}
}

func TestRecoverySendsAnEventOnceAndNoneThatArrived(t *testing.T) {
	t.Parallel()
	p := newPartner(t, http.StatusBadRequest)
	p.Publish("in-vain", "arrives")
	inVain, arrives := p.AwaitOne("status=failed&event_id=in-vain"), p.AwaitOne("status=failed&event_id=arrives")
	replay := func(d rig.Delivery, result string) {
		p.openDelivery(d.ID)
		p.follow("#replay")
		p.awaitText("h1", result)
	}
	for _, d := range []rig.Delivery{inVain, inVain, inVain, arrives} {
		replay(d, "Failed")
	}
	p.receiver.RespondWith(http.StatusOK)
	replay(arrives, "Delivered")
	p.openDelivery(inVain.ID)
	replayInAnotherTab := p.keepForm("#replay")

	p.openEndpoint()
	assert.Equal(t, "This endpoint has missed 1 event", p.text("#offer"))
	p.follow("#see-missed")
	assert.Equal(t, 1, p.count("tbody tr"))
	p.openEndpoint()
	recoverInAnotherTab := p.keepForm("#recover")
	p.follow("#recover")
	p.awaitText("#recovery.good", "1 of 1 replayed: 1 arrived, 0 failed, 0 still wait")

	replayInAnotherTab()
	assert.Contains(t, p.text(".notice"), "Nothing more was sent")
	assert.Contains(t, p.text("#standing"), "A replay of this event has arrived")
	recoverInAnotherTab()
	p.awaitText("#recovery", "There was nothing to replay")
	assert.Len(t, p.receiver.Requests(), 8)
}

func TestRecoveryShowsWhatStillWaitsAndSendsItNow(t *testing.T) {
	t.Parallel()
	p := newPartner(t, http.StatusBadGateway)
	p.publishMany("waiting-", 20)
	p.receiver.Await(20)
	p.Switch(p.endpoint.ID, "disable")
	p.publishMany("missed-", 8)
	p.Await(8, "status=skipped")
	p.receiver.RespondWith(http.StatusOK)

	p.openEndpoint()
	p.awaitText(".steps", "20 deliveries wait for a retry")
	p.picture("recovery-steps")
	p.follow("#enable")
	p.follow("#recover")
	p.awaitText("#recovery.warn", "Replay finished, but other events have not arrived")
	assert.Contains(t, p.text("#recovery"), "8 of 8 replayed: 8 arrived")
	assert.Contains(t, p.text("#retries"), "20 deliveries wait for a retry")
	p.picture("recovery-others-wait")

	p.follow("#retry")
	p.awaitText("#recovery.good", "every replay has arrived")
	assert.Zero(t, p.count("#retries"))
	p.picture("recovery-arrived")
	assert.Len(t, p.Await(28, "status=delivered"), 28)
	assert.Len(t, p.receiver.Requests(), 48)
}

func TestRecoveryIsNotGreenWhileTheReceiverFails(t *testing.T) {
	t.Parallel()
	p := newPartner(t, http.StatusBadGateway)
	p.Switch(p.endpoint.ID, "disable")
	p.publishMany("missed-", 8)
	p.Await(8, "status=skipped")
	p.openEndpoint()
	p.follow("#enable")
	p.follow("#recover")
	p.awaitText("#retries", "8 deliveries wait for a retry")
	p.awaitText("#recovery.warn", "8 of 8 replayed: 0 arrived, 0 failed, 8 still wait")

	retryInAnotherTab := p.keepForm("#retry")
	p.follow("#retry")
	p.receiver.Await(16)
	retryInAnotherTab()
	assert.Contains(t, p.text(".notice"), "Nothing more was sent")

	rig.Until(t, "every second attempt to be logged", func() ([]rig.Delivery, bool) {
		pending := p.Deliveries("status=pending")
		return pending, !slices.ContainsFunc(pending, func(d rig.Delivery) bool { return d.AttemptCount < 2 })
	})
	p.receiver.RespondWith(http.StatusBadRequest)
	p.openEndpoint()
	p.follow("#retry")
	p.awaitText("#recovery.bad", "0 arrived, 8 failed, 0 still wait")
	p.awaitText("#offer", "missed 8 events")
	p.picture("recovery-failed")
	assert.Len(t, p.receiver.Requests(), 24)
}

func TestRecoveryOfAPendingDeliveryTriesItNowOnce(t *testing.T) {
	t.Parallel()
	p := newPartner(t, http.StatusBadGateway)
	p.Publish("one")
	p.openDelivery(p.AwaitAttempts(1).ID)
	assert.Zero(t, p.count("#replay"))
	tryInAnotherTab := p.keepForm("#try-now")

	p.follow("#try-now")
	p.awaitText("#attempts", "Attempt 2")
	tryInAnotherTab()
	assert.Contains(t, p.text(".notice"), "Nothing more was sent")
	assert.Contains(t, p.text("#standing"), "The next try is at", "its one retry is not used up")
	p.picture("delivery-try-now")

	release := p.receiver.Hang()
	p.follow("#try-now")
	assert.Contains(t, p.text("#standing"), "It is being sent")
	assert.Zero(t, p.count("#try-now"))
	release()
	p.awaitText("h1", "Delivered")
	assert.Len(t, p.Deliveries(""), 1)
	assert.Len(t, p.receiver.Requests(), 3)
}

func TestRecoveryLeavesCancelledDeliveriesWhichTheFilterShows(t *testing.T) {
	t.Parallel()
	p := newPartner(t, http.StatusBadRequest)
	p.Publish("failed", "replayed")
	failed, replayed := p.AwaitOne("status=failed&event_id=failed"), p.AwaitOne("status=failed&event_id=replayed")
	p.openEndpoint()
	p.awaitText("#offer", "missed 2 events")
	recoverInAnotherTab := p.keepForm("#recover")

	rig.Decode[struct{}](t, p.system.Call(t, "POST /v1/repairs", `{"kind": "cancel", `+rig.SinceStart+`}`), http.StatusAccepted)
	p.await("!" + element("#offer"))
	recoverInAnotherTab()
	p.awaitText("#recovery", "There was nothing to replay")

	p.receiver.RespondWith(http.StatusOK)
	p.openDelivery(replayed.ID)
	assert.Contains(t, p.text("#standing"), "cancelled this before it was delivered. Replay it if you still want it")
	p.picture("delivery-cancelled")
	p.follow("#replay")
	p.awaitText("h1", "Delivered")
	assert.Len(t, p.receiver.Requests(), 3)

	p.open(p.PortalURL() + "/deliveries?status=failed")
	p.click("[name=not_replayed]")
	p.follow("#filter")
	assert.Equal(t, 1, p.count("tbody tr"))
	assert.Equal(t, 1, p.count("#"+failed.ID))
	assert.Contains(t, p.text("tbody"), "Cancelled")
	p.picture("deliveries-not-replayed")
}

func TestALargeOutageIsNotCountedToItsEnd(t *testing.T) {
	t.Parallel()
	p := newPartner(t, http.StatusOK)
	skipped := rig.PastDelivery{Endpoint: p.endpoint, At: time.Now().Add(-time.Minute), Status: delivery.Skipped}
	p.Record(p.system.Store(t), slices.Repeat([]rig.PastDelivery{skipped}, 1001)...)
	p.openEndpoint()
	p.awaitText("#offer", "has missed at least 1,000 events")
	p.awaitText("#recover", "Replay all events missed since")
	p.follow("#recover")
	p.awaitText("#recovery", "of 1,001 replayed")
}

func TestAFailedReplayOfAnEventThatArrivedSaysSo(t *testing.T) {
	t.Parallel()
	p := newPartner(t, http.StatusOK)
	p.Publish("one")
	arrived := p.AwaitOne("status=delivered")
	p.receiver.RespondWith(http.StatusBadRequest)
	p.openDelivery(arrived.ID)
	p.follow("#replay")
	p.awaitText("h1", "Failed")
	assert.Contains(t, p.text("#standing"), "The first delivery of this event has arrived")
	assert.NotContains(t, p.text("#standing"), "replay it")
	p.picture("delivery-replay-failed")
	p.openEndpoint()
	assert.Zero(t, p.count("#offer"))
}

func TestADeliverysTextsFollowItsEndpoint(t *testing.T) {
	t.Parallel()
	p := newPartner(t, http.StatusBadGateway)
	p.Publish("one")
	pending := p.AwaitAttempts(1).ID
	for _, step := range []struct{ action, page, row string }{
		{"pause", "because its endpoint is paused", "Endpoint paused"},
		{"resume", "The next try is at", "Next try at"},
		{"disable", "It fails unless that is enabled by", "Fails unless the endpoint is enabled by"},
	} {
		p.Switch(p.endpoint.ID, step.action)
		p.openDelivery(pending)
		assert.Contains(t, p.text("#standing"), step.page)
		assert.Equal(t, step.action == "resume", p.count("#try-now") == 1, step.action)
		p.open(p.PortalURL() + "/deliveries")
		assert.Contains(t, p.text("tbody"), step.row)
		p.picture("deliveries-" + step.action)
	}

	p.openDelivery(p.Record(p.system.Store(t),
		rig.PastDelivery{Endpoint: p.endpoint, At: time.Now(), Status: delivery.Failed, Reason: delivery.EndpointDisabled})[0])
	assert.Contains(t, p.text("#standing"), "so it got no further attempt. Enable the endpoint")
	p.Switch(p.endpoint.ID, "enable")
	p.awaitText("#standing", "You can replay it")
	assert.NotContains(t, p.text("#summary"), "Enable the endpoint")
}
