package e2e_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/control/status"
)

func TestCancelReachesBehindTheHeadOfAPausedLane(t *testing.T) {
	t.Parallel()
	s := start(t)
	tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusBadGateway)
	e := tenant.CreateEndpoint(receiver.URL, `"profile": "hourly"`)
	parked := func(count int64) {
		t.Helper()
		awaitStatus(t, s, fmt.Sprint(count, " parked deliveries"), func(r status.Status) bool { return r.Database.ParkedDeliveries == count })
	}
	tenant.Post(tenant.Event("invoice.sent", "in-a-delay-topic", "1"))
	retry := tenant.AwaitAttempts(1)
	tenant.Switch(e.ID, "pause")
	tenant.Publish("head")
	for i := range 5 {
		tenant.Post(tenant.Event("invoice.sent", fmt.Sprint("bad-", i), "1"))
	}
	tenant.Publish("tail")
	parked(7)

	assert.Contains(t, runAdmin(t, s, "repair", "cancel", "--since=1h", "--event-type=invoice.*"), "6 deliveries were cancelled")
	parked(2)

	// A cancelled retry that comes due later does not join the backlog either.
	require.Equal(t, "in-a-delay-topic", retry.EventID)
	s.ReleaseRetries(t, 2, time.Hour, 1)
	tenant.Publish("after")
	s.AwaitSenders(t)
	parked(3)

	receiver.RespondWith(http.StatusOK)
	tenant.Switch(e.ID, "resume")
	tenant.Await(3, "status=delivered")
	assert.ElementsMatch(t, []string{"in-a-delay-topic", "head", "tail", "after"}, eventIDsOf(receiver))

	// The sender ends those at the head of a lane before the repair counts them.
	tenant.Switch(e.ID, "pause")
	tenant.Publish("first", "second")
	parked(2)
	assert.Contains(t, runAdmin(t, s, "repair", "cancel", "--since=1h"), "2 deliveries were cancelled")
}
