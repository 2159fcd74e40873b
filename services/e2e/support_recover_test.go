package e2e_test

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// disabledWithMissed returns a disabled endpoint that has missed count events.
func disabledWithMissed(tenant *rig.Tenant, receiver *rig.Receiver, count int, members ...string) string {
	id := tenant.Switch(tenant.CreateEndpoint(receiver.URL, members...).ID, "disable").ID
	tenant.Publish(eventIDs(count)...)
	tenant.Await(count, "status=skipped")
	return id
}

func enableLeadsToTheRecovery(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	id := disabledWithMissed(tenant, receiver, 3)
	assert.Contains(t, runAdmin(t, s, "recover", id, "--since=1h", "--dry-run"), "Dry run: 3 events would be replayed")
	assert.Contains(t, failAdmin(t, s, "recover", id, "--since=1h").Stderr, "(hookferry enable "+id+")")
	assert.EqualValues(t, 3, must(connect(t, s).Missed(t.Context(), tenant.Name, id))(t).Count)

	enabled := runAdmin(t, s, "enable", id)
	assert.Contains(t, enabled, "It has missed 3 events")
	assert.Empty(t, receiver.Requests())
	suggested := append(strings.Fields(regexp.MustCompile(`recover ep_.*`).FindString(enabled)), waitForOutcome)
	assert.Contains(t, runAdmin(t, s, suggested...), "Replayed 3 events to "+id+" of "+tenant.Name+": 3 arrived, 0 failed, 0 waiting.")
	assert.Contains(t, runAdmin(t, s, suggested...), "Nothing to replay")
	assert.Len(t, receiver.Requests(), 3)
	assert.Regexp(t, `^\{.*"status":"enabled".*\}\n$`, runAdmin(t, s, "enable", id, "--json"))
}

func aRecoveryReportsFailedAndWaitingReplays(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusBadRequest)
	id := disabledWithMissed(tenant, receiver, 2, once)
	tenant.Switch(id, "enable")
	failed := failAdmin(t, s, "recover", id, "--since=1h", waitForOutcome)
	assert.Contains(t, failed.Stdout, "0 arrived, 2 failed, 0 waiting")
	assert.Contains(t, failed.Stderr, "2 replays failed")

	receiver.RespondWith(http.StatusOK)
	tenant.Switch(id, "pause")
	assert.Contains(t, runAdmin(t, s, "recover", id, "--since=1h", "--wait=0s"), "0 arrived, 0 failed, 2 waiting.\nThe endpoint is paused")
	tenant.Switch(id, "resume")
	assert.Regexp(t, `^\{.*"arrived":2.*\}\n$`, runAdmin(t, s, "recover", id, "--follow", "--json", waitForOutcome))
}

func aRecoveryOutlivesCtrlC(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	// At one a second, this recovery outlasts every wait of the test.
	id := disabledWithMissed(tenant, rig.NewReceiver(t, http.StatusOK), 120)
	tenant.Switch(id, "enable")
	command := rig.LaunchAsync(t, "recover", id, "--since=1h", "--rate=1", "--url="+s.API, "--api-key="+rig.APIKey)
	command.AwaitOutput(`of 120 events replayed`)
	command.Signal(os.Interrupt)
	assert.Equal(t, 1, command.AwaitExit())
	assert.Contains(t, command.Output(), "the recovery goes on: follow it with hookferry recover "+id+" --follow")

	assert.Contains(t, failAdmin(t, s, "recover", id, "--since=1h").Stderr, "--follow, or --cancel")
	assert.Contains(t, runAdmin(t, s, "recover", id, "--cancel"), "The recovery is cancelled")
	assert.Contains(t, failAdmin(t, s, "recover", id, "--follow").Stderr, "the recovery was cancelled after")
}
