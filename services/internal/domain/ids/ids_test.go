package ids_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func TestNewIDsArePrefixedAndDistinct(t *testing.T) {
	for kind, prefix := range map[ids.Kind]string{ids.Endpoint: "ep_", ids.Delivery: "dlv_", ids.Event: "evt_", ids.Ref: ""} {
		first := kind.New(noon)
		require.Regexp(t, "^"+prefix+"[0-9A-Za-z]{27}$", first)
		require.NotEqual(t, first, kind.New(noon))
	}
}

// A record that is read again after an upgrade must still give the same id.
func TestDerivationNeverChanges(t *testing.T) {
	require.Equal(t, "dlv_3ALKRDJGD5v3RCnRvAyxNPiXT3j", ids.Delivery.Derive(noon, 7, "hookferry.events", "0", "ep_1"))
}

func TestEveryArgumentChangesADerivedID(t *testing.T) {
	seen := map[string]bool{}
	for _, id := range []string{
		ids.Ref.Derive(noon, 1, "a", "bc"),
		ids.Ref.Derive(noon, 1, "ab", "c"),
		ids.Ref.Derive(noon, 1, "a", "bc", ""),
		ids.Ref.Derive(noon, 1+1<<24, "a", "bc"),
		ids.Ref.Derive(noon.Add(time.Millisecond), 1, "a", "bc"),
		strings.TrimPrefix(ids.Event.Derive(noon, 1, "a", "bc"), "evt_"),
	} {
		require.NotContains(t, seen, id)
		seen[id] = true
	}
}

func TestIDsKeepAndSortByTheirMillisecond(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at := noon.Add(time.Duration(rapid.Int64Range(-1e17, 1e18).Draw(t, "nanoseconds")))
		sequence := rapid.Int64Range(0, 1<<24-2).Draw(t, "sequence")
		derived := ids.Delivery.Derive(at, sequence, "a")
		require.Less(t, derived, ids.Delivery.Derive(at, sequence+1, "b"))

		for _, id := range []string{derived, ids.Delivery.New(at)} {
			created, ok := ids.Delivery.Time(id)
			require.True(t, ok)
			require.Equal(t, at.Truncate(time.Millisecond), created)
			require.LessOrEqual(t, ids.Delivery.Floor(at), id)
			require.Less(t, id, ids.Delivery.Floor(at.Add(time.Millisecond)))
		}
	})
}

func TestTimesOutOfRangeDoNotWrapAround(t *testing.T) {
	require.Less(t, ids.Ref.Floor(time.Time{}), ids.Ref.Floor(noon))
	require.Less(t, ids.Ref.New(time.Unix(0, 0)), ids.Ref.Floor(noon))
	require.Greater(t, ids.Ref.Floor(noon.AddDate(7000, 0, 0)), ids.Ref.New(noon.AddDate(100, 0, 0)))
}

func TestJunkIsNotAnID(t *testing.T) {
	good := ids.Delivery.New(noon)
	require.True(t, ids.Delivery.Valid(good))
	for _, id := range []string{"", "dlv_", good[4:], good + "0", ids.Event.New(noon), "dlv_" + strings.Repeat("z", 27)} {
		require.False(t, ids.Delivery.Valid(id), id)
	}
	for _, junk := range []string{"-", " ", "\x00", "\xff"} {
		require.False(t, ids.Delivery.Valid(good[:30]+junk), junk)
		require.False(t, ids.Delivery.Valid("dlv_"+strings.Repeat(junk, 27)), junk)
	}
}
