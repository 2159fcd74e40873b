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
		preview := func(tenant string, takes time.Duration) (waited time.Duration, err error) {
			asked := time.Now()
			err = ds.pace(t.Context(), tenant, func() { time.Sleep(takes) })
			return time.Since(asked) - takes, err
		}
		for _, step := range []struct {
			tenant       string
			takes, waits time.Duration
		}{
			{"busy", 100 * time.Millisecond, 0}, {"other", 0, 0}, {"busy", time.Minute, 900 * time.Millisecond}, {"busy", 0, maxPreviewRest},
		} {
			waited, err := preview(step.tenant, step.takes)
			require.NoError(t, err)
			assert.Equal(t, step.waits, waited, step)
		}
		require.NoError(t, ds.pace(t.Context(), "busy", func() {
			_, err := preview("busy", 0)
			assert.ErrorIs(t, err, ErrTooManyPreviews)
		}))
	})
}

func TestAChangeIsShownIfTheSubscriptionMayCoverIt(t *testing.T) {
	for subscribed, want := range map[string]bool{"order.paid": true, "order.line.*": true, "ord*": true, "*.paid": true, "user.*": false, "order": false} {
		assert.Equal(t, want, mayReceive(endpoint.Subscription{subscribed}, "order.*"), subscribed)
	}
	assert.False(t, mayReceive(endpoint.Subscription{"order.paid"}, "order.sent"))
}
