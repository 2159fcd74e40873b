package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/control/status"
)

// runAdmin runs an admin command against the API, and requires it to succeed.
func runAdmin(t *testing.T, s *rig.System, args ...string) string {
	t.Helper()
	outcome := tryAdmin(t, s, args...)
	require.Zero(t, outcome.Status, outcome.Stderr)
	return outcome.Stdout
}

func tryAdmin(t *testing.T, s *rig.System, args ...string) rig.CommandResult {
	t.Helper()
	return rig.Command(t, nil, append(args, "--url="+s.API, "--api-key="+rig.APIKey)...)
}

func awaitStatus(t *testing.T, s *rig.System, what string, holds func(status.Status) bool) status.Status {
	t.Helper()
	return rig.Until(t, what, func() (status.Status, bool) {
		snapshot := rig.Decode[status.Status](t, s.Call(t, "GET /v1/status", ""), http.StatusOK)
		return snapshot, snapshot.Kafka != nil && snapshot.Database != nil && snapshot.Held != nil && holds(snapshot)
	})
}

// scrape returns the metrics of all processes.
func scrape(t *testing.T, s *rig.System) (all string) {
	t.Helper()
	for _, p := range s.Processes {
		all += rig.Send(t, rig.NewRequest(t, p.Ops, "GET /metrics", "")).Body
	}
	return all
}

func TestStatusTellsLagFromWaiting(t *testing.T) {
	t.Parallel()
	s := start(t)
	tenant, hanging := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	release := hanging.Hang()
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusBadGateway).URL, `"profile": "nexor"`, `"event_types": ["retry"]`)
	tenant.CreateEndpoint(hanging.URL, unhurried, `"event_types": ["hang"]`)
	paused := tenant.Switch(tenant.CreateEndpoint(unused, `"event_types": ["order.paid"]`).ID, "pause")
	tenant.Switch(tenant.CreateEndpoint(unused, `"event_types": ["none"]`).ID, "disable")
	s.Produce(t, tenant.Event("hang", "h", "1"), tenant.Event("retry", "r1", "1"), tenant.Event("retry", "r2", "1"), "not JSON")
	tenant.Publish(eventIDs(3)...)

	// Deliveries that overtook the hanging request do not count as lag, although their offsets are not committed.
	snapshot := awaitStatus(t, s, "all but one request to settle", func(r status.Status) bool {
		sender := r.Kafka.Group("sender")
		return r.Kafka.WaitingRetries == 2 && r.Database.ParkedDeliveries == 3 && r.Database.DeadLetters == 1 &&
			sender.Lag == 1 && sender.LagSeconds > 1 && len(r.Kafka.Group("retrier").Members) == 1
	})
	assert.Zero(t, snapshot.Kafka.Group("retrier").Lag)
	assert.Zero(t, snapshot.Kafka.Group("retrier").LagSeconds)
	assert.Equal(t, 2, snapshot.Kafka.Group("sender").Members[0].Partitions)

	table := runAdmin(t, s, "status")
	assert.Regexp(t, `(?m)^sender +1 +2 +1 +\d`, table)
	assert.Regexp(t, `Disabled endpoints +1 of 4`, table)
	assert.Regexp(t, paused.ID+` +`+tenant.Name+` +3 .* paused`, table)
	assert.Contains(t, runAdmin(t, s, "status", "--json"), `"waiting_retries":2`)

	release()
	awaitStatus(t, s, "the lag to drain", func(r status.Status) bool { return r.Kafka.Group("sender").Lag == 0 })
	metrics := scrape(t, s)
	for _, line := range []string{
		`hookferry_consumer_lag{service="sender"} 0`, `hookferry_waiting_retries 2`, `hookferry_disabled_endpoints 1`,
		`hookferry_backend_up{backend="redis"} 1`, `hookferry_attempts_total{outcome="retried"} 2`, `hookferry_dead_letters_total 1`,
		`hookferry_delivery_latency_seconds_count{attempt="first"} 1`, `hookferry_delivery_latency_seconds_bucket{attempt="first",le="1"} 0`,
		`hookferry_offsets_lost_total{service="sender"} 0`,
	} {
		assert.Contains(t, metrics, line+"\n")
	}
	assert.Equal(t, 1, strings.Count(metrics, "\nhookferry_slot_usage_ratio "), "only the sender has slots")
	assert.NotContains(t, metrics, tenant.Name)
	assert.NotContains(t, metrics, paused.ID)
}

func TestAnOperatorLooksAcrossTenants(t *testing.T) {
	t.Parallel()
	s := start(t)
	first, second := s.NewTenant(t), s.NewTenant(t)
	working := first.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL + "/?token=private")
	off := first.Switch(first.CreateEndpoint(unused).ID, "disable")
	second.CreateEndpoint(unused, `"event_types": ["other"]`)
	first.Publish("shared")
	second.Publish("shared")
	first.Await(2, "status=delivered,skipped")

	found := rig.Until(t, "both events", func() (string, bool) {
		found := runAdmin(t, s, "find-event", "shared")
		return found, strings.Contains(found, second.Name)
	})
	assert.Regexp(t, second.Name+`.*\nNo endpoint matched`, found)
	assert.Regexp(t, working.ID+` +delivered`, found)
	assert.Regexp(t, off.ID+` +skipped +endpoint_disabled`, found)
	assert.NotContains(t, runAdmin(t, s, "find-event", "shared", "--tenant", first.Name), second.Name)
	assert.Contains(t, tryAdmin(t, s, "find-event", "absent").Stderr, "the log has no event absent")

	assert.Regexp(t, first.Name+` +2 +1 +0`, runAdmin(t, s, "tenants"))
	page := rig.Decode[rig.List[struct{ Name string }]](t, s.Call(t, "GET /v1/tenants?limit=1", ""), http.StatusOK)
	rest := rig.Decode[rig.List[struct{ Name string }]](t, s.Call(t, "GET /v1/tenants?cursor="+page.NextCursor, ""), http.StatusOK)
	require.Len(t, rest.Items, 1)
	assert.ElementsMatch(t, []string{first.Name, second.Name}, []string{page.Items[0].Name, rest.Items[0].Name})

	assert.Equal(t, 3, strings.Count(runAdmin(t, s, "endpoints", "--json"), "\n"))
	assert.NotContains(t, runAdmin(t, s, "endpoints"), "private")
	disabled := runAdmin(t, s, "endpoints", "--status=disabled", "--disabled-since=1h")
	assert.Contains(t, disabled, off.ID)
	assert.NotContains(t, disabled, working.ID)
	assert.Contains(t, rig.ProblemDetail(t, s.Call(t, "GET /v1/endpoints?status=", ""), http.StatusUnprocessableEntity), "status: is empty")

	key := rig.Decode[struct{ Key string }](t, s.Call(t, "POST /v1/keys", `{"name": "k", "scopes": ["admin"], "tenant": "`+second.Name+`"}`), http.StatusCreated).Key
	for _, route := range []string{"GET /v1/status", "GET /v1/tenants", "GET /v1/endpoints?tenant=" + second.Name, "GET /v1/events?id=shared", "POST /v1/repairs"} {
		assert.Equal(t, http.StatusForbidden, s.CallWithKey(t, key, route, `{"kind": "requeue"}`).Status, route)
	}
}

func TestARetrierWithoutTopicsIsNotReportedMissing(t *testing.T) {
	t.Parallel()
	system := rig.Start(t, "--profiles=once", "--config="+rig.File(t, `{default_profile: once, profiles: {once: {extends: localoy, retry_delays: []}}}`))
	scraped := rig.Until(t, "a reading of the groups", func() (string, bool) {
		scraped := scrape(t, system)
		return scraped, strings.Contains(scraped, `hookferry_consumer_members{service="sender"}`)
	})
	assert.NotContains(t, scraped, `hookferry_consumer_members{service="retrier"} 0`)
	assert.Regexp(t, `retrier .* nothing to read`, runAdmin(t, system, "status"))
}
