package store_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"

	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestAnEarlierReleaseTakesOnlyItsOwnRepairs(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		// These statements are how the first release creates a job, and how it leases the idle ones for a minute.
		const createOld = `INSERT INTO repairs (id, request, status, note, total, done, skipped, bookmark, finished_at, worker, leased_until)
			VALUES ('old', '{"kind": "republish"}', 'running', '', -1, 0, 0, '', 0, '', 0)`
		leaseAsOld := func(now time.Time) {
			store.Tamper(t, s, fmt.Sprintf(`UPDATE repairs SET worker = 'old', note = 'taken', leased_until = %d
				WHERE status = 'running' AND leased_until < %d`, now.Add(time.Minute).UnixMilli(), now.UnixMilli()))
		}
		acquireIdle := func(now time.Time) (acquired []string) {
			idle, err := s.Repairs.Idle(t.Context(), now)
			require.NoError(t, err)
			for _, job := range idle {
				_, err := s.Repairs.Acquire(t.Context(), job.ID, now, controldb.Lease{Worker: "new", Until: now.Add(time.Minute)})
				require.NoError(t, err)
				acquired = append(acquired, job.ID+" "+job.Note)
			}
			return acquired
		}
		request := controldb.RepairRequest{Kind: controldb.RepairRepublish, Group: "grp_0123456789abcdef"}
		require.NoError(t, s.Repairs.Create(t.Context(), &controldb.Repair{ID: "new", RepairRequest: request, Status: controldb.JobRunning}))
		store.Tamper(t, s, createOld)

		leaseAsOld(Noon)
		require.Equal(t, []string{"new "}, acquireIdle(Noon))
		assert.Empty(t, acquireIdle(Noon))

		require.NoError(t, s.Repairs.Renew(t.Context(), "new", controldb.Lease{Worker: "new", Until: Noon.Add(time.Hour)}))
		assert.Equal(t, []string{"old taken"}, acquireIdle(Noon.Add(2*time.Minute)), "the old worker has died")

		leaseAsOld(Noon.Add(Day))
		assert.Equal(t, []string{"new ", "old taken"}, acquireIdle(Noon.Add(Day)), "the new worker has died")
	})
}
