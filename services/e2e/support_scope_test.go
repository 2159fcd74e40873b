package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func aSupportKeyRunsEveryCommand(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	key := newKey(t, s, `"scopes": ["support"]`)
	run := func(args ...string) rig.CommandResult {
		return rig.Command(t, nil, append(args, "--url="+s.API, "--api-key="+key.Key)...)
	}
	id := disabledWithMissed(tenant, rig.NewReceiver(t, http.StatusOK), 2)
	assert.Contains(t, run("enable", id).Stdout, "It has missed 2 events")
	for _, args := range [][]string{
		{"test", id}, {"pause", id}, {"resume", id}, {"replay", tenant.Deliveries("status=skipped")[0].ID, "--wait=0s"},
		{"recover", id, "--since=1h", "--wait=0s"}, {"recover", id, "--cancel"}, {"portal-link", id},
	} {
		result := run(args...)
		require.Zero(t, result.Status, "%v: %s", args, result.Stderr)
	}
	assert.Contains(t, run("portal-link", id, "--writable").Stderr, "--writable needs an admin key")
	assert.Contains(t, run("portal-link", id, "--revoke-all").Stderr, "lacks the scope admin")
}
