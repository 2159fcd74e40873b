package redis

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
)

// The keys and values are spelled out as a release stored them. Never edit them: add a test for a new format.
func TestFormat1IsUnderstood(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		ctx := t.Context()
		prefix, _, _ := strings.Cut(store.healthKey, ":")
		require.NoError(t, store.client.HSet(ctx, prefix+":{health}", shop, "3 10 1772366400000 1772366520000 1772366460000 too_many_failures").Err())
		require.NoError(t, store.client.Set(ctx, prefix+":{health}:dlv_old:2", "4:77!", time.Minute).Err())
		require.NoError(t, store.client.Set(ctx, prefix+":published:name", "fingerprint", time.Minute).Err())

		stored := health.State{
			DisabledState: endpoint.DisabledState{Epoch: 3, DisabledReason: endpoint.TooManyFailures, DisabledAt: noon.Add(time.Minute)},
			Failures:      10, FailingSince: noon, RetryAfterEnd: noon.Add(2 * time.Minute),
		}
		assert.Equal(t, stored, read(t, store))

		counted := failure()
		counted.Attempt = Attempt{DeliveryID: "dlv_old", Number: 2}
		assert.Equal(t, stored, apply(t, store, Failed(shop, 3, counted)))
		granted, err := store.Claim(ctx, Claim{Attempt: counted.Attempt, Partition: 4, Offset: 78}, Claim{Attempt: counted.Attempt, Partition: 4, Offset: 77})
		require.NoError(t, err)
		assert.Equal(t, []bool{false, true}, granted)

		fingerprint, err := store.Receipt(ctx, "name")
		require.NoError(t, err)
		assert.Equal(t, "fingerprint", fingerprint)
	})
}

func TestFormat2IsUnderstood(t *testing.T) {
	onEveryRedis(t, func(t *testing.T, store *Store) {
		ctx := t.Context()
		prefix, _, _ := strings.Cut(store.healthKey, ":")
		require.NoError(t, store.client.HSet(ctx, prefix+":{health}", shop, "3 4 1772366400000 0 0 ", shop+":grace", "1772366400000 1772366460000").Err())
		require.NoError(t, store.client.HSet(ctx, prefix+":{health}:failing", shop, "1772366520000").Err())
		require.NoError(t, store.client.HSet(ctx, prefix+":{health}:holds", "sender-1",
			`{"failing":1,"unreachable":2,"internal":3,"short_of_slots":4,"causes":["no_answers","proxy","resolver"],"until":"2126-03-01T12:00:00Z"}`).Err())
		require.NoError(t, store.client.Set(ctx, prefix+":{health}:unreachable:"+shop, "network_outage", time.Minute).Err())
		require.NoError(t, store.client.Set(ctx, prefix+":{health}:dlv_old:replay", "rec_old", time.Minute).Err())

		assert.Equal(t, health.State{DisabledState: endpoint.DisabledState{Epoch: 3}, Failures: 4, FailingSince: noon, GraceSince: noon.Add(time.Minute)}, read(t, store))

		failing, err := store.Failing(ctx, 10)
		require.NoError(t, err)
		assert.Equal(t, map[string]time.Time{shop: noon.Add(2 * time.Minute)}, failing)

		holds, err := store.Holds(ctx)
		require.NoError(t, err)
		assert.Equal(t, Holds{Failing: 1, Unreachable: 2, Internal: 3, ShortOfSlots: 4, Causes: []OutageCause{NoResponses, ProxyDown, ResolverDown}}, holds)

		unreachable, err := store.Unreachable(ctx, shop)
		require.NoError(t, err)
		assert.Equal(t, map[string]health.WaitReason{shop: health.WaitOutage}, unreachable)

		for claimant, wanted := range map[string]bool{"rec_old": true, "rec_new": false} {
			granted, err := store.ClaimReplays(ctx, claimant, "dlv_old")
			require.NoError(t, err)
			assert.Equal(t, []bool{wanted}, granted, claimant)
		}
		assert.Equal(t, prefix+":pull", store.wakeChannel)
	})
}
