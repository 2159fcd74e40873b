package e2e_test

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestRetrying(t *testing.T) {
	t.Parallel()
	runScenarios(t, start(t),
		retriesFollowTheScheduleAndAreNeverEarly, aPendingDeliveryShowsItsNextAttempt, otherStatusesFailAtOnce,
		aTimeoutIsRetried, threeEndpointsRetryIndependently, aFixRescuesAWaitingRetry,
		deletingAnEndpointEndsItsRetries, retryAfterHoldsTheWholeEndpoint)
}

func retriesFollowTheScheduleAndAreNeverEarly(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusServiceUnavailable)
	tenant.CreateEndpoint(receiver.URL, `"profile": "doubling"`)
	tenant.Publish("one")

	d := tenant.AwaitOne("status=failed")
	assert.Equal(t, "attempts_exhausted", d.Reason)
	assert.Nil(t, d.NextAttemptAt)
	require.Len(t, d.Attempts, 4)
	arrivals := receiver.Requests()
	require.Len(t, arrivals, 4)
	for i, delay := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second} {
		before, retry := arrivals[i], arrivals[i+1]
		assert.GreaterOrEqual(t, retry.At.Sub(before.At), delay)
		assert.Equal(t, strconv.Itoa(i+2), retry.Header.Get("X-Localoy-Delivery-Attempt"))
		assert.Equal(t, d.ID, retry.Header.Get("X-Localoy-Delivery-Id"))
		assert.Equal(t, before.Body, retry.Body)
		assert.NotEqual(t, before.Header.Get("X-Localoy-Signature"), retry.Header.Get("X-Localoy-Signature"))
	}
}

func aPendingDeliveryShowsItsNextAttempt(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusTooManyRequests).URL, `"profile": "nexor"`)
	tenant.Publish("one")
	d := tenant.AwaitAttempts(1)
	assert.Equal(t, "pending", d.Status)
	ended := d.LastAttempt.StartedAt.Add(time.Duration(d.LastAttempt.DurationMS) * time.Millisecond)
	assert.WithinDuration(t, ended.Add(time.Minute), *d.NextAttemptAt, 5*time.Millisecond)
}

func otherStatusesFailAtOnce(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	moved, elsewhere := rig.NewReceiver(t, http.StatusOK), rig.NewReceiver(t, http.StatusOK)
	moved.Handle(http.RedirectHandler(elsewhere.URL, http.StatusMovedPermanently).ServeHTTP)
	redirecting := tenant.CreateEndpoint(moved.URL, quick)
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusNotFound).URL, quick)
	tenant.Publish("one")

	for _, d := range tenant.Await(2, "status=failed") {
		assert.Equal(t, "not_retryable", d.Reason)
		assert.Equal(t, 1, d.AttemptCount)
	}
	assert.Contains(t, tenant.AwaitOne("endpoint_id="+redirecting.ID).LastAttempt.Error, "register the new URL")
	assert.Empty(t, elsewhere.Requests())
}

func aTimeoutIsRetried(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	receiver.Hang()
	tenant.CreateEndpoint(receiver.URL, `"profile": "impatient"`)
	tenant.Publish("one")
	d := tenant.AwaitOne("status=failed")
	require.Len(t, d.Attempts, 2)
	assert.Equal(t, "timeout", d.Attempts[0].ErrorKind)
	assert.Nil(t, d.Attempts[0].Response)
	// The delay counts from the end of the attempt.
	assert.GreaterOrEqual(t, d.Attempts[1].StartedAt.Sub(d.Attempts[0].StartedAt), 400*time.Millisecond)
}

func threeEndpointsRetryIndependently(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	attemptsNeeded := map[string]int{}
	for needed := 2; needed <= 4; needed++ {
		receiver := rig.NewReceiver(t, http.StatusOK)
		receiver.Handle(func(w http.ResponseWriter, _ *http.Request) {
			if len(receiver.Requests()) < needed {
				w.WriteHeader(http.StatusBadGateway)
			}
		})
		attemptsNeeded[tenant.CreateEndpoint(receiver.URL, quick).ID] = needed
	}
	tenant.Publish("one")
	for _, d := range tenant.Await(3, "status=delivered") {
		assert.Equal(t, attemptsNeeded[d.EndpointID], d.AttemptCount)
		assert.Zero(t, tenant.Endpoint(d.EndpointID).ConsecutiveFailures)
	}
}

func aFixRescuesAWaitingRetry(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	broken, fixed := rig.NewReceiver(t, http.StatusOK), rig.NewReceiver(t, http.StatusOK)
	patched := make(chan struct{})
	broken.Handle(func(w http.ResponseWriter, _ *http.Request) {
		<-patched
		w.WriteHeader(http.StatusInternalServerError)
	})
	endpoint := tenant.CreateEndpoint(broken.URL, unhurried)
	tenant.Publish("one")
	broken.Await(1)
	tenant.Patch(endpoint.ID, fmt.Sprintf(`{"url": %q, "headers": {"X-Fixed": "yes"}, "profile": "bare"}`, fixed.URL))
	close(patched)

	assert.Equal(t, 2, tenant.AwaitOne("status=delivered").AttemptCount)
	got := fixed.Await(1)[0].Header
	assert.Equal(t, []string{"yes", "2"}, []string{got.Get("X-Fixed"), got.Get("X-Acme-Delivery-Attempt")})
}

func deletingAnEndpointEndsItsRetries(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	endpoint := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusInternalServerError).URL, `"profile": "nexor"`)
	tenant.Publish("one")
	tenant.AwaitAttempts(1)
	assert.Equal(t, http.StatusNoContent, tenant.Call("DELETE /endpoints/"+endpoint.ID, "").Status)

	d := tenant.AwaitOne("status=failed")
	assert.Equal(t, "endpoint_deleted", d.Reason)
	assert.Contains(t, rig.ProblemDetail(t, tenant.Call("POST /deliveries/"+d.ID+"/replay", ""), http.StatusConflict), "deleted")
	rig.ProblemDetail(t, tenant.Call("GET /endpoints/"+endpoint.ID, ""), http.StatusNotFound)
}

func retryAfterHoldsTheWholeEndpoint(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	receiver.Handle(func(w http.ResponseWriter, _ *http.Request) {
		if len(receiver.Requests()) == 1 {
			w.Header().Set("Retry-After", "3")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	tenant.CreateEndpoint(receiver.URL, `"profile": "polite"`)
	tenant.Publish("first")
	tenant.AwaitAttempts(1)
	tenant.Publish("second")

	assert.Equal(t, 1, tenant.AwaitOne("status=delivered&event_id=second").AttemptCount)
	arrivals := receiver.Await(3)
	assert.GreaterOrEqual(t, arrivals[1].At.Sub(arrivals[0].At), 3*time.Second)
}
