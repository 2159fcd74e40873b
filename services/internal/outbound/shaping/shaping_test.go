package shaping

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/version"
)

func TestATenantStaysCostlyBetweenItsPayloads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(nil)
		shape := func(tenant string, dataBytes int) error {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			event := &hookferryv1.Event{Data: []byte(`"` + strings.Repeat("a", dataBytes) + `"`)}
			_, _, err := s.Shape(ctx, &endpoint.Endpoint{Tenant: tenant, Transform: "[data]"}, event)
			return err
		}
		require.NoError(t, shape("costly", 100_000))
		require.NoError(t, shape("costly", 1))
		require.NoError(t, shape("gone", 100_000))
		for s.cpuSlots.TryAcquire(1) {
		}
		require.ErrorIs(t, shape("costly", 1), context.DeadlineExceeded)
		require.NoError(t, shape("modest", 1))

		time.Sleep(costlyTTL)
		require.NoError(t, shape("costly", 100_000))
		assert.Equal(t, []string{"costly"}, slices.Collect(maps.Keys(s.byTenant)))
	})
}

func TestOnlyARecentEventWaitsForItsVersion(t *testing.T) {
	s, e := New(nil), &endpoint.Endpoint{}
	for age, waits := range map[time.Duration]bool{0: true, 2 * rolloutTime: false} {
		d := &hookferryv1.Delivery{Event: &hookferryv1.Event{PayloadVersion: "v0", Data: []byte(`{}`)}}
		d.EventRef = ids.Ref.New(time.Now().Add(-age))
		_, _, err := s.Shape(t.Context(), e, d.GetEvent())
		require.ErrorIs(t, err, version.ErrUnknown)
		assert.Equal(t, waits, s.AwaitsConfig(e, d, err))
	}
}
