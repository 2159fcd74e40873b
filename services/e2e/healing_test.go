package e2e_test

import (
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const healingProfiles = `
profiles:
  fragile:
    retry_delays: []
    disable_after: 4
    grace_period: 0
    disable_on: [410]
  healing:
    extends: fragile
    self_heal: {probe_after: 200ms, probe_at_least_every: 800ms, rate: 20}
  unhurried:
    extends: fragile
    self_heal: {probe_after: 400ms, probe_at_least_every: 3200ms, rate: 20}
`

const fragile, healing = `"profile": "fragile"`, `"profile": "healing"`

func startHealing(t *testing.T, flags ...string) *rig.System {
	t.Helper()
	return rig.Start(t, append(flags, "--config="+rig.File(t, healingProfiles))...)
}

func awaitEndpoint(t *testing.T, tenant *rig.Tenant, id, want string) {
	t.Helper()
	rig.Until(t, "the endpoint to be "+want, func() (string, bool) {
		is := tenant.Endpoint(id).Status
		return is, is == want
	})
}

// awaitAllDelivered waits until each of the events has a delivery that was delivered.
func awaitAllDelivered(t *testing.T, tenant *rig.Tenant, eventIDs []string) {
	t.Helper()
	rig.Until(t, "every event", func() ([]string, bool) {
		missing := slices.Clone(eventIDs)
		for _, d := range tenant.Deliveries("status=delivered") {
			missing = slices.DeleteFunc(missing, func(id string) bool { return id == d.EventID })
		}
		return missing, len(missing) == 0
	})
}

func awaitLatestRecovery(t *testing.T, s *rig.System, endpointID string) {
	t.Helper()
	database := s.Store(t)
	rig.Until(t, "the recovery to end", func() (controldb.JobStatus, bool) {
		job, err := database.Recoveries.Latest(t.Context(), endpointID)
		require.NoError(t, err)
		return job.Status, job.Status == controldb.JobCompleted
	})
}

func TestSelfHealing(t *testing.T) {
	t.Parallel()
	runScenarios(t, startHealing(t), anEndpointComesBackByItself, aSecondOutageCutsTheRecoveryShort, aPoisonEventDoesNotKeepItDown,
		aRetryThatLaggedIsRecovered, whatLagsPastAHealingIsRecoveredByTheNext,
		eventsFromAFastClockAreRecovered, manualDisablesAreNotHealed, aManualDisableThatRedisMissedIsNotHealed)
}

func anEndpointComesBackByItself(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusBadGateway)
	e := tenant.CreateEndpoint(receiver.URL, `"profile": "unhurried"`)
	// This delivery failed long before the outage and a later one succeeded, so self-healing must not replay it.
	old := tenant.Record(s.Store(t), rig.PastDelivery{Endpoint: e, At: time.Now().Add(-2 * time.Hour), Status: delivery.Failed},
		rig.PastDelivery{Endpoint: e, At: time.Now().Add(-time.Hour), Status: delivery.Delivered})
	events := eventIDs(30)
	tenant.Patch(e.ID, `{"filter": "data.total > 0"}`)
	tenant.Post(tenant.Event("order.paid", "unjudged", "{}"))
	tenant.Publish(events[:4]...)
	awaitEndpoint(t, tenant, e.ID, "disabled")
	tenant.Publish(events[4:]...)

	probes := receiver.Await(8)[4:]
	// Shorter waits cannot be told apart from the job's polling interval.
	assert.GreaterOrEqual(t, probes[2].At.Sub(probes[1].At), 1600*time.Millisecond)
	assert.GreaterOrEqual(t, probes[3].At.Sub(probes[2].At), 3200*time.Millisecond)
	receiver.RespondWith(http.StatusOK)
	awaitAllDelivered(t, tenant, events)
	assert.Len(t, tenant.Deliveries("status=delivered"), len(events)+1)
	assert.Equal(t, "enabled", tenant.Endpoint(e.ID).Status)
	assert.Empty(t, tenant.Delivery(old[0]).ReplayedBy)
	assert.Empty(t, tenant.AwaitOne("event_id=unjudged").ReplayedBy)
	assert.Contains(t, s.Call(t, "GET /v1/audit?tenant="+tenant.Name, "").Body, `"actor_id":"self_heal"`)
}

func aSecondOutageCutsTheRecoveryShort(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusBadGateway)
	e := tenant.CreateEndpoint(receiver.URL, healing)
	// These lagged for an hour on one partition, and are far older than what was last delivered.
	var lagged []rig.PastDelivery
	events := eventIDs(60)
	for _, id := range events[4:] {
		lagged = append(lagged, rig.PastDelivery{Endpoint: e, EventID: id, At: time.Now().Add(-time.Hour), Status: delivery.Skipped})
	}
	tenant.Record(s.Store(t), append(lagged, rig.PastDelivery{Endpoint: e, At: time.Now(), Status: delivery.Delivered})...)
	tenant.Publish(events[:4]...)
	awaitEndpoint(t, tenant, e.ID, "disabled")

	var requests atomic.Int32
	receiver.Handle(func(w http.ResponseWriter, _ *http.Request) {
		if n := requests.Add(1); n > 10 && n <= 30 {
			w.WriteHeader(http.StatusBadGateway)
		}
	})
	awaitAllDelivered(t, tenant, events)
}

func aPoisonEventDoesNotKeepItDown(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusBadGateway)
	e := tenant.CreateEndpoint(receiver.URL, healing)
	tenant.Publish(eventIDs(4)...)
	awaitEndpoint(t, tenant, e.ID, "disabled")
	tenant.Publish("poison")
	tenant.AwaitOne("event_id=poison&status=skipped")
	receiver.Handle(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Localoy-Event-Id") == "poison" {
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	awaitAllDelivered(t, tenant, eventIDs(4))
}

func aRetryThatLaggedIsRecovered(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusBadGateway)
	e := tenant.CreateEndpoint(receiver.URL, healing)
	// This retry waited behind an hour's backlog, and came due after the endpoint was disabled.
	tenant.Record(s.Store(t),
		rig.PastDelivery{Endpoint: e, EventID: "retry", At: time.Now().Add(-time.Hour), Status: delivery.Failed, Reason: delivery.EndpointDisabled},
		rig.PastDelivery{Endpoint: e, At: time.Now(), Status: delivery.Delivered})
	tenant.Publish(eventIDs(4)...)
	awaitEndpoint(t, tenant, e.ID, "disabled")
	receiver.RespondWith(http.StatusOK)
	awaitAllDelivered(t, tenant, append(eventIDs(4), "retry"))
}

func whatLagsPastAHealingIsRecoveredByTheNext(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusBadGateway)
	e := tenant.CreateEndpoint(receiver.URL, healing)
	// Simulate a source that is always read an hour late.
	for _, lagged := range []string{"first", "second"} {
		receiver.RespondWith(http.StatusBadGateway)
		tenant.Record(s.Store(t), rig.PastDelivery{Endpoint: e, EventID: lagged, At: time.Now().Add(-time.Hour), Status: delivery.Skipped})
		tenant.Publish(eventIDs(4)...)
		awaitEndpoint(t, tenant, e.ID, "disabled")
		receiver.RespondWith(http.StatusOK)
		awaitAllDelivered(t, tenant, []string{lagged})
		awaitEndpoint(t, tenant, e.ID, "enabled")
		awaitLatestRecovery(t, s, e.ID)
	}
}

func eventsFromAFastClockAreRecovered(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusBadGateway)
	e := tenant.CreateEndpoint(receiver.URL, healing)
	// A source's records carry their producer's time, which may be ahead of ours.
	ahead, events := time.Now().Add(10*time.Minute), eventIDs(30)
	history := []rig.PastDelivery{{Endpoint: e, At: ahead, Status: delivery.Delivered}, {Endpoint: e, EventID: "refused", At: ahead, Status: delivery.Skipped}}
	for _, id := range events[4:] {
		history = append(history, rig.PastDelivery{Endpoint: e, EventID: id, At: ahead.Add(time.Second), Status: delivery.Skipped})
	}
	tenant.Record(s.Store(t), history...)
	tenant.Publish(events[:4]...)
	awaitEndpoint(t, tenant, e.ID, "disabled")
	receiver.Handle(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Localoy-Event-Id") == "refused" {
			w.WriteHeader(http.StatusBadRequest)
		}
	})
	awaitAllDelivered(t, tenant, events)

	awaitLatestRecovery(t, s, e.ID)
	tenant.Await(1, "event_id=refused&status=failed")
	assert.Len(t, tenant.Deliveries("event_id=refused"), 2, "the job does not replay its own replay")
}

func manualDisablesAreNotHealed(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver, reference := rig.NewReceiver(t, http.StatusBadGateway), rig.NewReceiver(t, http.StatusBadGateway)
	gone := rig.NewReceiver(t, http.StatusGone)
	byHand := tenant.Switch(tenant.CreateEndpoint(receiver.URL, healing).ID, "disable")
	takenOver, notOptedIn := tenant.CreateEndpoint(receiver.URL, healing), tenant.CreateEndpoint(receiver.URL, fragile)
	told, last := tenant.CreateEndpoint(gone.URL, healing), tenant.CreateEndpoint(reference.URL, healing)
	tenant.Publish(eventIDs(4)...)
	for _, e := range []rig.Endpoint{takenOver, notOptedIn, told, last} {
		awaitEndpoint(t, tenant, e.ID, "disabled")
	}
	assert.Equal(t, "manual", tenant.Switch(takenOver.ID, "disable").DisabledReason)
	receiver.RespondWith(http.StatusOK)
	gone.RespondWith(http.StatusOK)

	// Once the reference endpoint has had three more probes, the others would have been probed too.
	reference.Await(len(reference.Requests()) + 3)
	for _, e := range []rig.Endpoint{byHand, takenOver, notOptedIn, told} {
		assert.Equal(t, "disabled", tenant.Endpoint(e.ID).Status)
	}
}

func aManualDisableThatRedisMissedIsNotHealed(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver, reference := rig.NewReceiver(t, http.StatusBadGateway), rig.NewReceiver(t, http.StatusBadGateway)
	e := tenant.CreateEndpoint(receiver.URL, healing)
	tenant.CreateEndpoint(reference.URL, healing)
	tenant.Publish(eventIDs(4)...)
	receiver.Await(5)
	// This is the state that Disable leaves if the last failure reaches Redis first.
	_, err := s.Store(t).Endpoints.Update(t.Context(), tenant.Name, e.ID, func(stored *endpoint.Endpoint) error {
		stored.DisabledState.DisabledReason = endpoint.Manual
		return nil
	})
	require.NoError(t, err)
	receiver.RespondWith(http.StatusOK)

	reference.Await(len(reference.Requests()) + 3)
	assert.Equal(t, "disabled", tenant.Endpoint(e.ID).Status)
}
