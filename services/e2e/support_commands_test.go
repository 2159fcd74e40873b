package e2e_test

import (
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestSupportCommands(t *testing.T) {
	t.Parallel()
	runScenarios(t, start(t),
		replayNeedsOnlyTheIDs, replayTriesAPendingDeliveryNow, aTestShowsTheResponseSafely, aTestWaitsForAPullConsumer,
		pauseAndResumeSayWhatWaits, noticesEndpointsAreFoundByID, aBoundKeyIsToldToNameItsTenant, portalLinksAreReadOnlyByDefault,
		enableLeadsToTheRecovery, aRecoveryReportsFailedAndWaitingReplays, aRecoveryOutlivesCtrlC, supportCommandsRefuseBadInput,
		aSupportKeyRunsEveryCommand)
}

const (
	// waitForOutcome keeps a slow machine from ending a command's wait.
	waitForOutcome  = "--wait=80s"
	unknownDelivery = "dlv_000000000000000000000000000"
)

// failAdmin requires an admin command to end with exit status 1.
func failAdmin(t *testing.T, s *rig.System, args ...string) rig.CommandResult {
	t.Helper()
	result := tryAdmin(t, s, args...)
	require.Equal(t, 1, result.Status, result.Stdout+result.Stderr)
	return result
}

func replayNeedsOnlyTheIDs(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusBadRequest)
	e := tenant.CreateEndpoint(receiver.URL, once)
	tenant.Publish("one", "two")
	failed := tenant.Await(2, "status=failed")
	first, second := failed[0].ID, failed[1].ID

	again := failAdmin(t, s, "replay", first, waitForOutcome)
	assert.Regexp(t, first+` .* failed .*400 Bad Request`, again.Stdout)
	assert.Contains(t, again.Stderr, "the replay did not arrive")

	// As they come from a ticket: in a list, in another case, twice, and with one that is mistyped.
	receiver.RespondWith(http.StatusOK)
	result := failAdmin(t, s, "replay", first+", "+unknownDelivery, strings.ToLower(second)+".", first, waitForOutcome)
	assert.Equal(t, 2, strings.Count(result.Stdout, "delivered  200 OK"), result.Stdout)
	assert.Contains(t, result.Stderr, unknownDelivery+": the log has no such delivery")
	assert.Len(t, receiver.Requests(), 5)

	var replay client.Delivery
	require.NoError(t, json.Unmarshal([]byte(runAdmin(t, s, "replay", second, "--json", waitForOutcome)), &replay))
	assert.Equal(t, []string{second, "delivered"}, []string{replay.ReplayOf, replay.Status})

	assert.Contains(t, failAdmin(t, s, "replay", first, "--tenant=another").Stderr, "no such delivery of the tenant another")
	tenant.Switch(e.ID, "disable")
	assert.Contains(t, failAdmin(t, s, "replay", first).Stderr, "(hookferry enable "+e.ID+")")
}

func replayTriesAPendingDeliveryNow(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusBadGateway)
	tenant.CreateEndpoint(receiver.URL, `"profile": "hourly"`)
	tenant.Publish("one")
	pending := tenant.AwaitAttempts(1)
	receiver.RespondWith(http.StatusOK)
	assert.Regexp(t, `it was pending\) +delivered`, runAdmin(t, s, "replay", pending.ID, waitForOutcome))
	assert.Len(t, tenant.Deliveries(""), 1)

	tenant.Switch(pending.EndpointID, "pause")
	assert.Contains(t, tryAdmin(t, s, "replay", pending.ID, "--wait=0s").Stderr, "hookferry resume "+pending.EndpointID)
	assert.Contains(t, runAdmin(t, s, "find-event", " one ", "--tenant", tenant.Name), pending.ID)
}

func aTestShowsTheResponseSafely(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL + "/secret-path")
	tenant.Switch(e.ID, "disable")
	shown := runAdmin(t, s, "test", strings.ToUpper(e.ID))
	assert.Regexp(t, `(?s)200 OK, after .*\nThe test arrived\..*hookferry enable `+e.ID, shown)
	assert.NotContains(t, shown, "secret-path")

	receiver.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusInternalServerError)
		_, _ = io.WriteString(w, "\x1b[2Jbroken\nThe test arrived.")
	})
	result := failAdmin(t, s, "test", e.ID)
	assert.Contains(t, result.Stdout, "\n  \\x1b[2Jbroken\n  The test arrived.\n")
	assert.NotContains(t, result.Stdout+result.Stderr, "\x1b")
	assert.Contains(t, result.Stderr, "the test failed: The endpoint answered 500")
	assert.True(t, json.Valid([]byte(failAdmin(t, s, "test", e.ID, "--json").Stdout)))
}

func aTestWaitsForAPullConsumer(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	e, puller := newPullEndpoint(t, tenant, "")
	assert.Contains(t, failAdmin(t, s, "test", e.ID, "--wait=0s").Stderr, "no consumer has acknowledged the test")
	must(puller.Ack(t.Context(), awaitPulled(t, puller).Receipt))(t)

	test := rig.LaunchAsync(t, "test", e.ID, waitForOutcome, "--url="+s.API, "--api-key="+rig.APIKey)
	must(puller.Ack(t.Context(), awaitPulled(t, puller).Receipt))(t)
	assert.Zero(t, test.AwaitExit(), test.Output())
}

func pauseAndResumeSayWhatWaits(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	assert.Contains(t, runAdmin(t, s, "resume", e.ID), "was not paused")
	assert.Contains(t, runAdmin(t, s, "pause", e.ID), "Paused "+e.ID+" of "+tenant.Name)
	tenant.Publish("one", "two")
	rig.Until(t, "the backlog", func() (client.Endpoint, bool) {
		found := must(connect(t, s).FindEndpoint(t.Context(), e.ID))(t)
		return found, found.Backlog.Count == 2
	})
	assert.Contains(t, runAdmin(t, s, "enable", e.ID), "It is still paused")
	assert.Contains(t, runAdmin(t, s, "resume", e.ID), "which had 2 deliveries waiting")
	tenant.Await(2, "status=delivered")

	must(connect(t, s).SuspendEndpoint(t.Context(), tenant.Name, e.ID))(t)
	assert.Contains(t, runAdmin(t, s, "resume", e.ID), "It is disabled (suspended)")
	assert.Equal(t, http.StatusNoContent, tenant.Call("DELETE /endpoints/"+e.ID, "").Status)
	assert.Contains(t, failAdmin(t, s, "pause", e.ID).Stderr, "it was deleted, or the id is mistyped")
}

func noticesEndpointsAreFoundByID(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	notices := s.Notices(t)
	e := notices.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusGone).URL, `"profile": "standard"`)
	tenant.Publish("one")
	notice := rig.Until(t, "a notice", func() ([]rig.Delivery, bool) {
		found := notices.Deliveries("status=delivered")
		return found, len(found) > 0
	})[0]
	assert.Contains(t, runAdmin(t, s, "replay", notice.ID, waitForOutcome), "delivered")
	assert.Contains(t, runAdmin(t, s, "test", e.ID), "(for notices)")
	assert.Contains(t, runAdmin(t, s, "enable", e.ID), "no event that it missed")
	assert.Contains(t, runAdmin(t, s, "recover", e.ID, "--since=1h", "--dry-run"), "0 events would be replayed")
	assert.Contains(t, failAdmin(t, s, "portal-link", e.ID).Stderr, "have no portal")
	// Naming their tenant is never enough to reach them.
	failAdmin(t, s, "pause", e.ID, "--tenant=hookferry")
	assert.Equal(t, "enabled", notices.Endpoint(e.ID).Status)
}

func aBoundKeyIsToldToNameItsTenant(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	e := tenant.CreateEndpoint(unused)
	key := newKey(t, s, `"scopes": ["admin"], "tenant": "`+tenant.Name+`"`)
	pause := []string{"pause", e.ID, "--url=" + s.API, "--api-key=" + key.Key}
	assert.Contains(t, rig.Command(t, nil, pause...).Stderr, "needs --tenant")
	assert.Contains(t, rig.Command(t, nil, append(pause, "--tenant", tenant.Name)...).Stdout, "hookferry resume "+e.ID+" --tenant="+tenant.Name)
}

func portalLinksAreReadOnlyByDefault(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	assert.Contains(t, tryAdmin(t, s, "portal-link", tenant.Name).Stderr, "has no endpoints")
	e := tenant.CreateEndpoint(unused)
	create := func(args ...string) (link client.PortalLink) {
		require.NoError(t, json.Unmarshal([]byte(runAdmin(t, s, append([]string{"portal-link", "--json"}, args...)...)), &link))
		return link
	}
	opens := func(url string) bool { return rig.OpenLink(t, url).Status < http.StatusBadRequest }
	assert.True(t, create(tenant.Name).ReadOnly)
	writable := create(tenant.Name, "--writable", "--ttl=2d")
	assert.False(t, writable.ReadOnly)

	made := tryAdmin(t, s, "portal-link", e.ID)
	require.Regexp(t, `^http\S+/portal/`+tenant.Name+`/enter#token=\w+\n$`, made.Stdout)
	link := strings.TrimSpace(made.Stdout)
	assert.True(t, opens(link))
	revoke := strings.Fields(regexp.MustCompile(`portal-link .*`).FindString(made.Stderr))
	runAdmin(t, s, revoke...)
	assert.False(t, opens(link))
	assert.Contains(t, failAdmin(t, s, revoke...).Stderr, "revoked already")

	assert.True(t, opens(writable.URL))
	runAdmin(t, s, "portal-link", tenant.Name, "--revoke-all")
	assert.False(t, opens(writable.URL))
	link = create(tenant.Name).URL
	require.NoError(t, connect(t, s).RevokePortalLinks(t.Context(), tenant.Name))
	assert.False(t, opens(link))
}

func supportCommandsRefuseBadInput(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	id := tenant.CreateEndpoint(unused).ID
	for problem, args := range map[string][]string{
		"is not a delivery's id":         {"replay", id},
		"is not an endpoint's id":        {"enable", "../.."},
		"give at least one":              {"replay", ""},
		"is not a tenant's name":         {"pause", id, "--tenant="},
		"--since is required":            {"recover", id},
		"do not go with":                 {"recover", id, "--cancel", "--since=1h"},
		"has had no recovery":            {"recover", id, "--follow"},
		"rate: must be from 1":           {"recover", id, "--since=1h", "--rate=-1"},
		"is not a length of time":        {"portal-link", tenant.Name, "--ttl=soon"},
		"must be from 1 second to 30":    {"portal-link", tenant.Name, "--ttl=31d"},
		"or text to look for":            {"search", " "},
		"is not a link's id":             {"portal-link", tenant.Name, "--revoke="},
		"give only one of --writable, -": {"portal-link", tenant.Name, "--writable", "--revoke-all"},
	} {
		result := tryAdmin(t, s, args...)
		assert.NotZero(t, result.Status, args)
		assert.Contains(t, result.Stderr, problem)
	}
	assert.Equal(t, http.StatusNotFound, s.Call(t, "GET /v1/endpoints/ep_%00", "").Status)
}
