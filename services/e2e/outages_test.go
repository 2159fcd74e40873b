package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

const graceProfiles = `
profiles:
  quick: {extends: localoy, retry_delays: [1s, 1s, 1s, 1s, 1s]}
  brief: {extends: quick, grace_period: 2s}
  graceless: {extends: quick, grace_period: 0}
`

func TestGracePeriod(t *testing.T) {
	t.Parallel()
	runScenarios(t, rig.Start(t, "--config="+rig.File(t, graceProfiles)),
		aBusyEndpointIsHeldThroughAnOutageAndGetsEverything, anEndpointThatStaysDownIsDisabled, withoutAGracePeriodABurstDisables)
}

// startOutage creates an endpoint that accepts one event, and then responds with 502 to a burst.
func startOutage(t *testing.T, s *rig.System, tenant *rig.Tenant, profile string) (*rig.Receiver, rig.Endpoint) {
	t.Helper()
	receiver := rig.NewReceiver(t, http.StatusOK)
	endpoint := tenant.CreateEndpoint(receiver.URL, `"profile": "`+profile+`"`)
	tenant.Publish("before")
	tenant.AwaitOne("status=delivered")
	receiver.RespondWith(http.StatusBadGateway)
	produce(t, s, tenant, 200, "1")
	return receiver, endpoint
}

func awaitReason(t *testing.T, tenant *rig.Tenant, endpointID, reason string) rig.Endpoint {
	t.Helper()
	return rig.Until(t, "a backlog for "+reason, func() (rig.Endpoint, bool) {
		endpoint := tenant.Endpoint(endpointID)
		return endpoint, endpoint.Backlog.Reason == reason
	})
}

func awaitDisabled(t *testing.T, tenant *rig.Tenant, endpointID string) rig.Endpoint {
	t.Helper()
	return rig.Until(t, "the endpoint to be disabled", func() (rig.Endpoint, bool) {
		endpoint := tenant.Endpoint(endpointID)
		return endpoint, endpoint.DisabledReason == "too_many_failures"
	})
}

func aBusyEndpointIsHeldThroughAnOutageAndGetsEverything(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver, endpoint := startOutage(t, s, tenant, "quick")
	held := awaitReason(t, tenant, endpoint.ID, "endpoint_failing")
	assert.Equal(t, "enabled", held.Status)
	assert.WithinDuration(t, held.Backlog.Since.Add(2*time.Minute), held.GraceEndsAt, rig.Timeout)
	awaitStatus(t, s, "the hold", func(r status.Status) bool {
		return r.Held.EndpointFailing > 0 && slices.ContainsFunc(r.Database.LargestBacklogs, func(b status.EndpointBacklog) bool {
			return b.EndpointID == endpoint.ID && b.Reason == health.WaitFailing
		})
	})

	receiver.RespondWith(http.StatusOK)
	// Editing the endpoint makes its next trial delivery happen sooner.
	tenant.Patch(endpoint.ID, `{"description": "fixed"}`)
	tenant.Await(201, "status=delivered")
	endpoint = tenant.Endpoint(endpoint.ID)
	assert.Equal(t, "enabled", endpoint.Status)
	assert.Zero(t, endpoint.GraceEndsAt)
}

func anEndpointThatStaysDownIsDisabled(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver, endpoint := startOutage(t, s, tenant, "brief")
	awaitDisabled(t, tenant, endpoint.ID)
	tenant.Await(200, "status=failed,skipped")
	arrivals := receiver.Requests()
	assert.GreaterOrEqual(t, arrivals[len(arrivals)-1].At.Sub(arrivals[1].At), 2*time.Second)
}

func withoutAGracePeriodABurstDisables(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	_, endpoint := startOutage(t, s, tenant, "graceless")
	awaitDisabled(t, tenant, endpoint.ID)
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func TestOurOwnOutageIsWaitedOutAndReported(t *testing.T) {
	t.Parallel()
	s := rig.Start(t, "--config="+rig.File(t, graceProfiles))
	var tenants []*rig.Tenant
	var receivers []*rig.Receiver
	var endpoints []rig.Endpoint
	for range 8 {
		tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
		// Without a grace period, only outage detection can keep the endpoints from being disabled.
		endpoints = append(endpoints, tenant.CreateEndpoint(receiver.URL, `"profile": "graceless"`))
		tenants, receivers = append(tenants, tenant), append(receivers, receiver)
		tenant.Publish("before")
	}
	var events []string
	// The receivers fail together, however long a busy machine takes to reach them all.
	reached := make(chan struct{})
	for i, tenant := range tenants {
		tenant.AwaitOne("status=delivered")
		receivers[i].Handle(func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-reached:
			case <-r.Context().Done():
			}
			hangUp(w, r)
		})
	}
	for _, id := range eventIDs(20) {
		for _, tenant := range tenants {
			events = append(events, tenant.Event("order.paid", id, "1"))
		}
	}
	s.Produce(t, events...)
	for _, receiver := range receivers {
		receiver.Await(2)
	}
	close(reached)

	assert.Zero(t, awaitReason(t, tenants[0], endpoints[0].ID, "network_outage").ConsecutiveFailures)
	snapshot := awaitStatus(t, s, "the outage", func(r status.Status) bool { return r.Held.NetworkOutage == len(tenants) })
	assert.Equal(t, []redis.OutageCause{redis.NoResponses}, snapshot.Held.OutageCauses)
	assert.Contains(t, runAdmin(t, s, "status"), "NETWORK OUTAGE: most working endpoints have stopped answering")
	assert.Contains(t, scrape(t, s), "\nhookferry_network_outage 1\n")

	for _, receiver := range receivers {
		receiver.RespondWith(http.StatusOK)
	}
	for _, tenant := range tenants {
		for _, d := range tenant.Await(21, "status=delivered") {
			assert.Equal(t, 1, d.AttemptCount)
		}
	}
	awaitStatus(t, s, "the outage to end", func(r status.Status) bool { return r.Held.NetworkOutage+len(r.Held.OutageCauses) == 0 })
}

func TestCancelAndPauseHoldWhileTheProxyIsDown(t *testing.T) {
	t.Parallel()
	receiver := rig.NewReceiver(t, http.StatusOK)
	proxy := &testProxy{receiver: strings.TrimPrefix(receiver.URL, "http://")}
	// The proxy clears its fault only on the second CONNECT, so starting at 2 keeps it broken.
	proxy.connects.Store(2)
	proxy.fault.Store(new(http.HandlerFunc(hangUp)))
	server := httptest.NewUnstartedServer(proxy)
	server.Config.DisableGeneralOptionsHandler = true
	server.Start()
	defer server.Config.Close()
	s := start(t, "--partitions=1", "--egress-proxy="+strings.Replace(server.URL, "//", "//hookferry:proxy-password@", 1))

	paused, cancelled, reference := s.NewTenant(t), s.NewTenant(t), s.NewTenant(t)
	endpoint := paused.CreateEndpoint(receiver.URL)
	cancelled.CreateEndpoint(receiver.URL)
	reference.CreateEndpoint(receiver.URL)
	produce(t, s, paused, 50, "1")
	produce(t, s, cancelled, 50, "1")
	awaitReason(t, paused, endpoint.ID, "network_outage")
	paused.Switch(endpoint.ID, "pause")
	runAdmin(t, s, "repair", "cancel", "--since=1h", "--tenant", cancelled.Name)
	// Once the sender has applied the cancellation, it has also seen the earlier pause.
	for _, d := range cancelled.Await(50, "status=failed") {
		require.Equal(t, "cancelled", d.Reason)
	}

	proxy.fault.Store(nil)
	reference.Publish("witness")
	reference.AwaitOne("status=delivered")
	assert.Len(t, receiver.Requests(), 1)
	awaitBacklog(t, paused, endpoint.ID, 50)
	paused.Switch(endpoint.ID, "resume")
	paused.Await(50, "status=delivered")
	assert.Len(t, receiver.Requests(), 51)
}
