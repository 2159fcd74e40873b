package client

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTenantsAreSentAsAListInTenant(t *testing.T) {
	for want, e := range map[string]Event{
		`{"tenant":["a","b"],"type":"t","payload_version":"v2","data":1}`: {Tenants: []string{"a", "b"}, PayloadVersion: "v2"},
		`{"tenant":[],"type":"t","data":1}`:                               {Tenants: []string{}},
		`{"tenant":"*","type":"t","data":1}`:                              {Tenant: AllTenants, Tenants: []string{}},
	} {
		e.Type, e.Data = "t", []byte("1")
		body, err := e.appendTo(nil)
		require.NoError(t, err)
		assert.Equal(t, want, string(body))
	}
	_, err := Event{Tenant: "a", Tenants: []string{"b"}, Data: []byte("1")}.appendTo(nil)
	require.ErrorContains(t, err, "use one or the other")
}
