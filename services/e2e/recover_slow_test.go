//go:build integration

package e2e_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// Package recovery has the same test on SQLite, in virtual time.
func TestARecoveryFinishesThoughItsCountOutlastsItsLease(t *testing.T) {
	t.Parallel()
	s := rig.StartInOneProcess(t, "--max-read-time=3s")
	tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL)
	missed := recordSkipped(t, s, tenant, e, 5)
	s.SlowDownCounts(t, 10*time.Second)

	job := tenant.AwaitEnd(tenant.Recover(e.ID, rig.SinceStart).ID)
	assert.Equal(t, "completed", job.Status)
	assert.Equal(t, len(missed), job.Total)
	tenant.Await(len(missed), "status=delivered")
	requireEachReplayedOnce(t, tenant, missed)
}
