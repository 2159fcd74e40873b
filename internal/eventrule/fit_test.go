package eventrule_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// Receivers de-duplicate by these ids and endpoints subscribe to these types, so they may never change.
func TestFittedNamesAreFixed(t *testing.T) {
	require.Equal(t, "order_1042-e0ca9d50ee4be76d", eventrule.FitID("order.1042"))
	require.Equal(t, "Order_Paid-f64158a2d4dccadd", eventrule.FitType("Order Paid"))
	require.Equal(t, "com.acme.order/v1", eventrule.FitType("com.acme.order/v1"))
	require.Empty(t, eventrule.FitID(""))
}

func TestFittedNamesAreValidAndStayApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := strings.Repeat("a", rapid.IntRange(1, 300).Draw(t, "length"))
		ends := rapid.OneOf(rapid.String(), rapid.StringMatching(`[._ +]{0,3}`), rapid.Just("\xff"))
		one, other := start+ends.Draw(t, "one"), start+ends.Draw(t, "other")
		require.NoError(t, eventrule.CheckID(eventrule.FitID(one)))
		require.NoError(t, eventrule.CheckType(eventrule.FitType(one)))
		require.Equal(t, eventrule.CheckID(one) == nil, eventrule.FitID(one) == one)
		require.Equal(t, one == other, eventrule.FitID(one) == eventrule.FitID(other))
		require.Equal(t, one == other, eventrule.FitType(one) == eventrule.FitType(other))
	})
}
