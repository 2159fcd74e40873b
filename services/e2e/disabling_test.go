package e2e_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestDisabling(t *testing.T) {
	t.Parallel()
	runScenarios(t, start(t),
		anOutageIsRecoveredFrom, scatteredFailuresDisableNothing, goneDisablesAStandardEndpoint,
		aRetryThatComesDueWhileDisabledFails, aLateSuccessDoesNotEnable, aTestChangesNoHealth, everyReplayIsANewDelivery)
}

func anOutageIsRecoveredFrom(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusInternalServerError)
	endpoint := tenant.CreateEndpoint(receiver.URL, quick)

	// Six attempts of one event and four of the next make ten.
	tenant.Publish("first")
	assert.Equal(t, "attempts_exhausted", tenant.AwaitOne("status=failed").Reason)
	assert.Equal(t, "enabled", tenant.Endpoint(endpoint.ID).Status)
	tenant.Publish("second")
	second := tenant.AwaitOne("status=failed&event_id=second")
	assert.Equal(t, "endpoint_disabled", second.Reason)
	assert.Equal(t, 4, second.AttemptCount)
	endpoint = tenant.Endpoint(endpoint.ID)
	assert.Equal(t, []string{"disabled", "too_many_failures"}, []string{endpoint.Status, endpoint.DisabledReason})
	assert.Equal(t, 10, endpoint.ConsecutiveFailures)

	tenant.Publish("third")
	assert.Equal(t, "endpoint_disabled", tenant.AwaitOne("status=skipped").Reason)
	assert.Len(t, receiver.Requests(), 10)
	assert.Contains(t, rig.ProblemDetail(t, tenant.Call("POST /deliveries/"+second.ID+"/replay", ""), http.StatusConflict), "enable it first")

	receiver.RespondWith(http.StatusOK)
	test := rig.Decode[rig.Delivery](t, tenant.Call("POST /endpoints/"+endpoint.ID+"/test", ""), http.StatusOK)
	assert.Equal(t, "delivered", test.Status)
	assert.Equal(t, endpoint, tenant.Endpoint(endpoint.ID))

	missed := tenant.Await(3, "status=failed,skipped")
	endpoint = tenant.Switch(endpoint.ID, "enable")
	for _, d := range missed {
		tenant.Replay(d.ID)
	}
	assert.Equal(t, "enabled", endpoint.Status)
	assert.Zero(t, endpoint.ConsecutiveFailures)
	for _, d := range missed {
		replay := tenant.AwaitOne("status=delivered&event_id=" + d.EventID)
		assert.Equal(t, d.ID, replay.ReplayOf)
		assert.Equal(t, replay.ID, tenant.Delivery(d.ID).ReplayedBy)
		assert.Equal(t, 1, replay.AttemptCount)
	}
	assert.Len(t, receiver.Requests(), 14)
}

func scatteredFailuresDisableNothing(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	var requests atomic.Int64
	receiver := rig.NewReceiver(t, http.StatusOK)
	receiver.Handle(func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1)%50 == 0 {
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	endpoint := tenant.CreateEndpoint(receiver.URL, once)
	produce(t, s, tenant, 1000, "null")
	tenant.Await(20, "status=failed")
	tenant.Await(980, "status=delivered")
	assert.Equal(t, "enabled", tenant.Endpoint(endpoint.ID).Status)
}

func goneDisablesAStandardEndpoint(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	endpoint := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusGone).URL, `"profile": "polite"`)
	tenant.Publish("one")
	assert.Equal(t, 1, tenant.AwaitOne("status=failed").AttemptCount)
	assert.Equal(t, "disabling_status", tenant.Endpoint(endpoint.ID).DisabledReason)
}

// disableDuringAnAttempt lets one attempt end with status after its endpoint was disabled.
func disableDuringAnAttempt(t *testing.T, tenant *rig.Tenant, status int) (*rig.Receiver, rig.Endpoint) {
	t.Helper()
	disabled := make(chan struct{})
	receiver := rig.NewReceiver(t, status)
	receiver.Handle(func(w http.ResponseWriter, _ *http.Request) {
		<-disabled
		w.WriteHeader(status)
	})
	endpoint := tenant.CreateEndpoint(receiver.URL, unhurried)
	tenant.Publish("one")
	receiver.Await(1)
	defer close(disabled)
	return receiver, tenant.Switch(endpoint.ID, "disable")
}

func aRetryThatComesDueWhileDisabledFails(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver, endpoint := disableDuringAnAttempt(t, tenant, http.StatusInternalServerError)
	assert.Equal(t, "manual", endpoint.DisabledReason)
	assert.Equal(t, "endpoint_disabled", tenant.AwaitOne("status=failed").Reason)
	assert.Len(t, receiver.Requests(), 1)
}

func aLateSuccessDoesNotEnable(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	_, endpoint := disableDuringAnAttempt(t, tenant, http.StatusOK)
	tenant.AwaitOne("status=delivered")
	assert.Equal(t, "disabled", tenant.Endpoint(endpoint.ID).Status)
}

func aTestChangesNoHealth(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusInternalServerError)
	endpoint := tenant.CreateEndpoint(receiver.URL, twice)
	test := rig.Decode[rig.Delivery](t, tenant.Call("POST /endpoints/"+endpoint.ID+"/test", ""), http.StatusOK)
	assert.Equal(t, "failed", test.Status)
	assert.Contains(t, receiver.Await(1)[0].Body, `,"test":true}`)
	assert.True(t, tenant.Delivery(test.ID).Test)
	rig.ProblemDetail(t, tenant.Call("POST /deliveries/"+test.ID+"/replay", ""), http.StatusConflict)

	// By the end of a real delivery's schedule, a retry of the test would have come too.
	tenant.Publish("one")
	tenant.Await(2, "status=failed")
	assert.Len(t, receiver.Requests(), 1+5)
	assert.Equal(t, 5, tenant.Endpoint(endpoint.ID).ConsecutiveFailures)
}

func everyReplayIsANewDelivery(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	tenant.CreateEndpoint(receiver.URL)
	tenant.Publish("one")
	original := tenant.AwaitOne("status=delivered")
	first, second := tenant.Replay(original.ID), tenant.Replay(original.ID)
	require.NotEqual(t, first.ID, second.ID)
	assert.Equal(t, original.ID, tenant.Delivery(first.ID).ReplayOf)

	tenant.Await(3, "status=delivered&event_id=one")
	for _, got := range receiver.Await(3) {
		assert.Equal(t, original.Attempts[0].Request.Body, got.Body)
	}
}
