package eventrule_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

func longestNames(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = strings.Repeat("t", 124) + strconv.Itoa(1000+i)
	}
	return names
}

func TestABadListOfTenantsNamesTheCause(t *testing.T) {
	for want, list := range map[string][]string{
		`tenant: the list is empty; name at least one tenant, or give "*" for all`:         {},
		`tenant: item 2 of the list is empty`:                                              {"a", ""},
		`tenant: item 1 of the list is "*"; to reach all tenants, give "*" without a list`: {"*"},
		`tenant: item 3 of the list is hookferry, which is reserved for notices`:           {"a", "a", "hookferry"},
		`tenant: item 2 of the list must not contain ','; use only A-Z a-z 0-9 _ - . : @`:  {"a", "b,c"},
		`tenant: the list has more than 1000 tenants; split it over several events`:        longestNames(1001),
	} {
		e := &hookferryv1.Event{Tenant: "acme"}
		require.EqualError(t, eventrule.SetTenants(e, list), want)
		assert.False(t, eventrule.IsShared(e))
		if len(list) > 0 {
			require.EqualError(t, check(func(e *hookferryv1.Event) { e.Tenant, e.Tenants = "", list }), want)
		}
	}
	for _, also := range []string{"acme", "*"} {
		require.ErrorContains(t, check(func(e *hookferryv1.Event) { e.Tenant, e.Tenants = also, []string{"a"} }), "together with tenant")
	}
	require.NoError(t, tenant("*"))
	require.Error(t, eventrule.CheckTenant("*"), "no tenant has that name")
}

func TestTheLongestListPasses(t *testing.T) {
	e := &hookferryv1.Event{}
	require.NoError(t, eventrule.SetTenants(e, slices.Repeat(longestNames(1000), 2)))
	assert.Equal(t, eventrule.MaxTenantsBytes, proto.Size(e))
}

func TestAListNamesEachTenantOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list := rapid.SliceOfN(rapid.StringMatching(`[abA]{1,2}`), 1, 20).Draw(t, "list")
		e := &hookferryv1.Event{Tenant: "acme", Type: "order.paid"}
		require.NoError(t, eventrule.SetTenants(e, list))
		require.NoError(t, eventrule.CheckNames(e))
		require.True(t, eventrule.IsShared(e))
		require.ElementsMatch(t, slices.Compact(slices.Sorted(slices.Values(list))), e.GetTenants())
	})
}
