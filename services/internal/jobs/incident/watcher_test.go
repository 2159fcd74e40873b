package incident

import (
	"context"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestATenantsSlowLogLeavesWorkersForOthersNotices(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.yaml")
	require.NoError(t, os.WriteFile(path, []byte(`profiles: {healing: {extends: localoy, self_heal: true}}`), 0o600))
	file, err := config.Load(path)
	require.NoError(t, err)
	redisStore, err := redis.Open("redis://"+miniredis.RunT(t).Addr(), "test")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, redisStore.Close()) })
	s := storetest.NewStalling(t)
	addDisabled := func(tenant string, reason endpoint.DisabledReason) string {
		e := &endpoint.Endpoint{
			ID: ids.Endpoint.New(time.Now()), Tenant: tenant, Profile: "healing", DisabledState: endpoint.DisabledState{DisabledReason: reason, DisabledAt: time.Now()},
		}
		require.NoError(t, storetest.AddEndpoint(t.Context(), s.Endpoints, e))
		return e.ID
	}

	for range 2 * maxWorkers {
		addDisabled("slow", endpoint.TooManyFailures)
	}
	s.StallSearches(t, math.MaxInt)
	kafkatest.Start(t, func(ctx context.Context) error {
		log := slog.New(slog.DiscardHandler)
		operations := control.New(control.Config{Store: s.Store, Redis: redisStore, Profiles: file.Profiles, Log: log})
		return Run(ctx, Config{
			Redis: redisStore, Incidents: s.Incidents, Endpoints: s.Endpoints, Profiles: file.Profiles, Recoveries: operations.Recoveries, Log: log,
		})
	})
	s.WaitForStalled(t, 1)

	other := addDisabled("other", endpoint.DisablingStatus)
	require.Eventually(t, func() bool {
		var stage string
		err := s.DB.QueryRowContext(t.Context(), `SELECT state ->> 'stage' FROM incidents WHERE endpoint_id = $1`, other).Scan(&stage)
		return err == nil && stage == "disabled"
	}, 15*time.Second, 50*time.Millisecond)
}
