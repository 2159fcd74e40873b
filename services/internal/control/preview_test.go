package control

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

func TestACostlyPreviewHoldsUpOnlyItsTenant(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ds Deliveries
		var ran []string
		preview := func(tenant string, takes time.Duration) error {
			return ds.pace(t.Context(), tenant, func() {
				time.Sleep(takes)
				ran = append(ran, tenant)
			})
		}
		require.NoError(t, preview("busy", time.Second))
		require.NoError(t, preview("other", 0))
		require.ErrorIs(t, preview("busy", 0), ErrTooManyPreviews)
		require.NoError(t, preview("busy", 0), "the rest ends while it waits")
		assert.Equal(t, []string{"busy", "other", "busy"}, ran)
	})
}

func TestAChangeIsShownIfTheSubscriptionMayCoverIt(t *testing.T) {
	for subscribed, want := range map[string]bool{"order.paid": true, "order.line.*": true, "ord*": true, "*.paid": true, "user.*": false, "order": false} {
		assert.Equal(t, want, mayReceive(endpoint.Subscription{subscribed}, "order.*"), subscribed)
	}
	assert.False(t, mayReceive(endpoint.Subscription{"order.paid"}, "order.sent"))
}
