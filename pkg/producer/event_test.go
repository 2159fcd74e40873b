package producer

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

func TestAListOfTenantsIsCheckedAndEncoded(t *testing.T) {
	e := Event{Tenants: []string{"b", "a", "b"}, Type: "t", Data: []byte("1"), PayloadVersion: "v2"}
	_, value, err := e.encode(defaultMaxEventBytes)
	require.NoError(t, err)
	var sent hookferryv1.Event
	require.NoError(t, proto.Unmarshal(value, &sent))
	assert.Equal(t, []string{"b", "a"}, sent.GetTenants())
	assert.Equal(t, "v2", sent.GetPayloadVersion())

	for want, bad := range map[string]Event{
		"the list is empty":    {Tenants: []string{}},
		`of the list is "*"`:   {Tenants: []string{AllTenants}},
		"together with tenant": {Tenant: "a", Tenants: []string{"b"}},
	} {
		_, _, err := bad.encode(defaultMaxEventBytes)
		require.ErrorIs(t, err, ErrInvalidEvent)
		require.ErrorContains(t, err, want)
	}
}
