package e2e_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestAnEventOverItsTenantsBudgetIsDeliveredLoggedAndReplayed(t *testing.T) {
	t.Parallel()
	const endpoints = 20
	system, receiver := rig.Start(t), rig.NewReceiver(t, http.StatusOK)
	tenant := system.NewTenant(t)
	for i := range endpoints {
		tenant.CreateEndpoint(receiver.URL + "/" + strconv.Itoa(i))
	}
	data := `"` + strings.Repeat("a", 500_000) + `"`
	tenant.Post(tenant.Event("order.exported", "large", data))
	system.Read(t, system.Prefix+".overflow", 1)

	delivered := tenant.Await(endpoints, "status=delivered")
	require.Len(t, receiver.Requests(), endpoints)
	// The first and the last delivery are fanned out in different steps.
	for _, d := range []rig.Delivery{delivered[0], delivered[endpoints-1]} {
		assert.True(t, tenant.Delivery(d.ID).Payload == data, "the log has the payload") //nolint:testifylint // A diff would be 1 MB.
		tenant.Replay(d.ID)
	}
	for _, arrival := range receiver.Await(endpoints + 2) {
		assert.True(t, strings.Contains(arrival.Body, data), "the receiver got the payload") //nolint:testifylint // As above.
	}
}
