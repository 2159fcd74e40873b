package endpoint_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

func TestSubscription(t *testing.T) {
	require.True(t, endpoint.Subscription{}.Matches("anything"))
	subscription := endpoint.Subscription{"order.*", "user.created", "*.failed", "ab*ba"}
	for eventType, want := range map[string]bool{
		"order.paid": true, "order.item.added": true, "order.": true, "user.created": true, "card/charge.failed": true, "abba": true,
		"order": false, "orders.paid": false, "Order.paid": false, "user.created.late": false, "userXcreated": false, "aba": false,
	} {
		require.Equal(t, want, subscription.Matches(eventType), eventType)
	}
}

func TestPatternsMatchAsRegularExpressionsDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`[ab.*]{1,6}`).Draw(t, "pattern")
		oracle := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
		for _, eventType := range rapid.SliceOfN(rapid.StringMatching(`[ab.]{1,6}`), 20, 20).Draw(t, "types") {
			require.Equal(t, oracle.MatchString(eventType), endpoint.Subscription{pattern}.Matches(eventType), eventType)
		}
	})
}

func TestSubscriptionCheck(t *testing.T) {
	require.NoError(t, endpoint.Subscription{"*", "order.*", "a/b:c_d-e"}.Check())
	for _, pattern := range []string{"", "order paid", "order.?", "a,b", strings.Repeat("a", 257)} {
		require.ErrorContains(t, endpoint.Subscription{"ok", pattern}.Check(), "must be 1-256 letters", pattern)
	}
	require.EqualError(t, slices.Repeat(endpoint.Subscription{"a"}, 1001).Check(), "has 1001 entries; the limit is 1000")
}

func TestLaterSwitchSupersedesEarlier(t *testing.T) {
	history := []endpoint.DisabledState{
		{Epoch: 1}, {Epoch: 1, DisabledReason: endpoint.Manual},
		{Epoch: 2}, {Epoch: 2, DisabledReason: endpoint.TooManyFailures}, {Epoch: 2, DisabledReason: endpoint.Manual},
	}
	for i, a := range history {
		for j, b := range history {
			require.Equal(t, i > j, a.Supersedes(b), "%v over %v", a, b)
		}
	}
}

func TestEnablingStartsANewEpochWhateverTheClockSays(t *testing.T) {
	off := endpoint.DisabledState{Epoch: 5000, DisabledReason: endpoint.Manual, DisabledAt: time.UnixMilli(6000)}
	require.Equal(t, endpoint.DisabledState{Epoch: 9000}, off.Reenable(time.UnixMilli(9000)))
	require.Equal(t, endpoint.DisabledState{Epoch: 5001}, off.Reenable(time.UnixMilli(10)))
}
