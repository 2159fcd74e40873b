package e2e_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestIsolation(t *testing.T) {
	t.Parallel()
	runScenarios(t, start(t, "--partitions=1"),
		aHangingEndpointIsParkedAndItsPartitionMovesOn, largeEventsThatHangDoNotFillTheWindow, aPausedEndpointWaitsAndLosesNothing,
		resumeDoesNotUndoDisabled, aRateLimitUsesNoAttempt, aLongRetryAfterParks, deletingAnEndpointEmptiesItsBacklog)
}

// produce publishes count events straight to Kafka, with the ids that eventIDs returns.
func produce(t *testing.T, s *rig.System, tenant *rig.Tenant, count int, data string) {
	t.Helper()
	var events []string
	for _, id := range eventIDs(count) {
		events = append(events, tenant.Event("order.paid", id, data))
	}
	s.Produce(t, events...)
}

func awaitBacklog(t *testing.T, tenant *rig.Tenant, endpointID string, count int) rig.Backlog {
	t.Helper()
	return rig.Until(t, "the backlog's size", func() (rig.Backlog, bool) {
		backlog := tenant.Endpoint(endpointID).Backlog
		return backlog, backlog.Count == count
	})
}

// assertEachOnce checks that count events arrived, each once and on its first attempt.
func assertEachOnce(t *testing.T, receiver *rig.Receiver, count int) {
	t.Helper()
	var ids []string
	for _, got := range receiver.Await(count) {
		ids = append(ids, got.Header.Get("X-Localoy-Event-Id"))
		assert.Equal(t, "1", got.Header.Get("X-Localoy-Delivery-Attempt"))
	}
	assert.ElementsMatch(t, eventIDs(count), ids)
}

func assertNeighbourIsServed(t *testing.T, s *rig.System) {
	t.Helper()
	neighbour := s.NewTenant(t)
	neighbour.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	neighbour.Publish("one")
	assert.Equal(t, 1, neighbour.AwaitOne("status=delivered").AttemptCount)
}

func aHangingEndpointIsParkedAndItsPartitionMovesOn(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	release := receiver.Hang()
	endpoint := tenant.CreateEndpoint(receiver.URL, unhurried, `"max_concurrency": 2`)
	// 16 MB, which is more than a partition's share of the sender's window.
	produce(t, s, tenant, 1000, `"`+strings.Repeat("x", 16000)+`"`)

	backlog := awaitBacklog(t, tenant, endpoint.ID, 998)
	assert.Equal(t, "max_concurrency", backlog.Reason)
	assert.WithinDuration(t, time.Now(), backlog.Since, 2*rig.Timeout)
	assertNeighbourIsServed(t, s)

	release()
	awaitBacklog(t, tenant, endpoint.ID, 0)
	assertEachOnce(t, receiver, 1000)
}

func largeEventsThatHangDoNotFillTheWindow(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	release := receiver.Hang()
	tenant.CreateEndpoint(receiver.URL, unhurried)
	produce(t, s, tenant, 16, `"`+strings.Repeat("x", 1_000_000)+`"`)
	receiver.Await(16)
	assertNeighbourIsServed(t, s)
	release()
}

func aPausedEndpointWaitsAndLosesNothing(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	endpoint := tenant.CreateEndpoint(receiver.URL, `"max_concurrency": 1`)
	assert.Equal(t, "paused", tenant.Switch(endpoint.ID, "pause").Status)
	produce(t, s, tenant, 100, "1")

	assert.Equal(t, "paused", awaitBacklog(t, tenant, endpoint.ID, 100).Reason)
	tenant.Await(100, "status=pending")
	assert.Empty(t, receiver.Requests())

	assert.Equal(t, "enabled", tenant.Switch(endpoint.ID, "resume").Status)
	awaitBacklog(t, tenant, endpoint.ID, 0)
	assertEachOnce(t, receiver, 100)
	for i, got := range receiver.Requests() {
		assert.Equal(t, eventIDs(100)[i], got.Header.Get("X-Localoy-Event-Id"), "the backlog is drained in order")
	}
}

func resumeDoesNotUndoDisabled(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	endpoint := tenant.CreateEndpoint(unused)
	tenant.Switch(endpoint.ID, "pause")
	tenant.Publish("one")
	awaitBacklog(t, tenant, endpoint.ID, 1)

	tenant.Switch(endpoint.ID, "disable")
	assert.Equal(t, "endpoint_disabled", tenant.AwaitOne("status=skipped").Reason)
	assert.Equal(t, "paused", tenant.Switch(endpoint.ID, "enable").Status)
	tenant.Switch(endpoint.ID, "disable")
	assert.Equal(t, "disabled", tenant.Switch(endpoint.ID, "resume").Status)
}

func aRateLimitUsesNoAttempt(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	endpoint := tenant.CreateEndpoint(receiver.URL, `"rate_limit": 20`)
	began := time.Now()
	produce(t, s, tenant, 100, "1")
	rig.Until(t, "a backlog", func() (rig.Backlog, bool) {
		backlog := tenant.Endpoint(endpoint.ID).Backlog
		return backlog, backlog.Reason == "rate_limit"
	})
	assertEachOnce(t, receiver, 100)
	for i, got := range receiver.Requests() {
		assert.GreaterOrEqual(t, got.At.Sub(began), time.Duration(i-1)*50*time.Millisecond)
	}
	assert.Zero(t, tenant.Patch(endpoint.ID, `{"rate_limit": 0}`).RateLimit)
}

func aLongRetryAfterParks(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	receiver.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3000")
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	endpoint := tenant.CreateEndpoint(receiver.URL, `"profile": "polite"`)
	tenant.Publish("first")
	tenant.AwaitAttempts(1)
	tenant.Publish("second")
	assert.Equal(t, "retry_after", awaitBacklog(t, tenant, endpoint.ID, 2).Reason)
	assert.Len(t, receiver.Requests(), 1)

	// Enable clears the Retry-After hold.
	receiver.RespondWith(http.StatusOK)
	tenant.Switch(endpoint.ID, "enable")
	tenant.Await(2, "status=delivered")
}

func deletingAnEndpointEmptiesItsBacklog(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	endpoint := tenant.CreateEndpoint(unused)
	tenant.Switch(endpoint.ID, "pause")
	produce(t, s, tenant, 20, "1")
	awaitBacklog(t, tenant, endpoint.ID, 20)
	tenant.Call("DELETE /endpoints/"+endpoint.ID, "")
	for _, d := range tenant.Await(20, "status=failed") {
		assert.Equal(t, "endpoint_deleted", d.Reason)
	}
}

func TestADeliveryThatIsParkedTooLongFailsAndCanBeReplayed(t *testing.T) {
	t.Parallel()
	s := start(t, "--max-parked-age=1s")
	tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	endpoint := tenant.CreateEndpoint(receiver.URL)
	tenant.Switch(endpoint.ID, "pause")
	produce(t, s, tenant, 50, "1")

	failed := tenant.Await(50, "status=failed")[0]
	assert.Equal(t, "waited_too_long", failed.Reason)
	assert.Zero(t, failed.AttemptCount)
	assert.Zero(t, tenant.Switch(endpoint.ID, "resume").ConsecutiveFailures)
	tenant.Replay(failed.ID)
	assert.Equal(t, failed.ID, tenant.AwaitOne("status=delivered").ReplayOf)
	assert.Len(t, receiver.Requests(), 1)
}

func TestABacklogOutlivesACrashAndAStop(t *testing.T) {
	t.Parallel()
	s := start(t)
	tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	endpoint := tenant.CreateEndpoint(receiver.URL, `"rate_limit": 100`)
	tenant.Switch(endpoint.ID, "pause")
	produce(t, s, tenant, 300, "1")
	awaitBacklog(t, tenant, endpoint.ID, 300)

	// Stop cleanly first, because a crash would repeat the most recent fan-out.
	s.Stop()
	s.StartAgain()
	s.Kill()
	s.StartAgain()
	tenant.Publish("n-300")
	awaitBacklog(t, tenant, endpoint.ID, 301)
	tenant.Switch(endpoint.ID, "resume")
	receiver.Await(50)
	s.Stop()
	s.StartAgain()

	awaitBacklog(t, tenant, endpoint.ID, 0)
	assertEachOnce(t, receiver, 301)
}

func TestSlowEndpointsLeaveSlotsForOthers(t *testing.T) {
	t.Parallel()
	s := start(t, "--max-in-flight=40")
	var hanging atomic.Int64
	receiver := rig.NewReceiver(t, http.StatusOK)
	receiver.Handle(func(_ http.ResponseWriter, r *http.Request) {
		hanging.Add(1)
		<-r.Context().Done()
	})
	tenant := s.NewTenant(t)
	for range 10 {
		tenant.CreateEndpoint(receiver.URL, unhurried)
	}
	produce(t, s, tenant, 100, "1")
	receiver.Await(20)
	assertNeighbourIsServed(t, s)
	// Slow endpoints get half of the slots, plus at most one for each endpoint's first request.
	assert.LessOrEqual(t, hanging.Load(), int64(20+10))
}
