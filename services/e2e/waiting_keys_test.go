package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

const waitingKeysProfiles = hourlyProfile + `
  healing: {extends: hourly, disable_after: 2, self_heal: {probe_after: 100ms, probe_at_least_every: 200ms}}
`

func TestWaitingKeys(t *testing.T) {
	t.Parallel()
	runScenarios(t, rig.Start(t, "--config="+rig.File(t, waitingKeysProfiles)), aStuckKeyIsShownTriedAndGivenUp, selfHealingKeepsTheOrder,
		tryNowIsOfferedOnlyWhereItWorks)
}

// pickyReceiver responds to each event as statusOf says. accepted returns the ids of those that got a 200, in order.
func pickyReceiver(t *testing.T, statusOf func(eventID string) int) (url string, accepted func() []string) {
	t.Helper()
	receiver, acceptances, seen := rig.NewReceiver(t, http.StatusOK), make(chan string, 100), []string{}
	receiver.Handle(func(w http.ResponseWriter, request *http.Request) {
		id := request.Header.Get("X-Localoy-Event-Id")
		status := statusOf(id)
		if status == http.StatusOK {
			acceptances <- id
		}
		w.WriteHeader(status)
	})
	return receiver.URL, func() []string {
		for len(acceptances) > 0 {
			seen = append(seen, <-acceptances)
		}
		return seen
	}
}

func postWithKey(tenant *rig.Tenant, key string, eventIDs ...string) {
	for _, id := range eventIDs {
		tenant.Post(fmt.Sprintf(`{"tenant": %q, "type": "t", "id": %q, "ordering_key": %q, "data": {}}`, tenant.Name, id, key))
	}
}

func aStuckKeyIsShownTriedAndGivenUp(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	api, ctx := connect(t, s), t.Context()
	var fixed atomic.Bool
	url, accepted := pickyReceiver(t, func(id string) int {
		if id == "first" && !fixed.Load() {
			return http.StatusServiceUnavailable
		}
		return http.StatusOK
	})
	e := tenant.CreateEndpoint(url, `"ordered": true`)
	awaitKey := func(attempts int) client.WaitingKey {
		return rig.Until(t, "the key to wait for a retry", func() (client.WaitingKey, bool) {
			keys := append(collect(t, api.WaitingKeys(ctx, tenant.Name, e.ID)), client.WaitingKey{})
			return keys[0], len(keys) == 2 && keys[0].Behind == 2 && keys[0].AttemptCount == attempts && !keys[0].NextAttemptAt.IsZero()
		})
	}
	postWithKey(tenant, "pay-1", "first", "second", "third")
	postWithKey(tenant, "pay-2", "other")
	tenant.Await(4, "")
	tenant.AwaitOne("status=delivered")
	key, third := awaitKey(1), tenant.AwaitOne("event_id=third")
	assert.Equal(t, []string{"pay-1", "first"}, []string{key.OrderingKey, key.EventID})
	assert.Equal(t, key.DeliveryID, must(api.Delivery(ctx, tenant.Name, third.ID))(t).WaitsFor)
	assert.Empty(t, must(api.Delivery(ctx, tenant.Name, key.DeliveryID))(t).WaitsFor)
	assert.Equal(t, "ordering", awaitBacklog(t, tenant, e.ID, 3).Reason)
	assert.Equal(t, http.StatusUnprocessableEntity, tenant.Call("GET /endpoints/"+e.ID+"/waiting-keys?cursor=1_2x", "").Status)
	stranger := s.Tenant(t, tenant.Name+"-other")
	assert.Equal(t, http.StatusNotFound, stranger.Call("GET /endpoints/"+e.ID+"/waiting-keys", "").Status)
	assert.Equal(t, http.StatusNotFound, stranger.Call("POST /deliveries/"+key.DeliveryID+"/give-up", "").Status)

	tenant.Replay(third.ID)
	rig.Until(t, "the retry to be brought forward", func() (int, bool) {
		count := must(api.RetryEndpoint(ctx, tenant.Name, e.ID))(t)
		return count, count == 1
	})
	awaitKey(2)
	assert.Equal(t, []string{"other"}, accepted(), "trying one that is behind does not send it")

	givenUp := must(api.GiveUp(ctx, tenant.Name, key.DeliveryID))(t)
	assert.Equal(t, []string{"failed", "given_up"}, []string{givenUp.Status, givenUp.Reason})
	tenant.Await(3, "status=delivered")
	assert.Equal(t, "given_up", tenant.AwaitOne("status=failed").Reason)
	assert.Contains(t, s.Call(t, "GET /v1/audit?tenant="+tenant.Name, "").Body, "delivery.give_up")
	assert.Equal(t, http.StatusConflict, tenant.Call("POST /deliveries/"+third.ID+"/give-up", "").Status)

	fixed.Store(true)
	tenant.Replay(key.DeliveryID)
	tenant.Await(4, "status=delivered")
	assert.Equal(t, []string{"other", "second", "third", "first"}, accepted())
}

func tryNowIsOfferedOnlyWhereItWorks(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	e, portal := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusServiceUnavailable).URL), tenant.OpenPortal("")
	pageOfFailed := func(eventID string) string {
		postWithKey(tenant, "pay-1", eventID)
		path := "/deliveries/" + tenant.AwaitOne("event_id="+eventID).ID
		rig.Until(t, "Try now", func() (string, bool) {
			page := portal.Page(path)
			return page, strings.Contains(page, `id="try-now"`)
		})
		return path
	}
	before := pageOfFailed("before")
	require.Equal(t, http.StatusOK, tenant.Call("PATCH /endpoints/"+e.ID, `{"ordered": true}`).Status)
	pageOfFailed("after")

	assert.Contains(t, portal.Page(before), "The next try is at")
	assert.NotContains(t, portal.Page(before), `id="try-now"`)
}

func selfHealingKeepsTheOrder(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	var fixed atomic.Bool
	url, accepted := pickyReceiver(t, func(id string) int {
		switch {
		case fixed.Load() && len(id) == 1:
			return http.StatusOK
		case id == "a":
			return http.StatusBadRequest
		}
		return http.StatusServiceUnavailable
	})
	e := tenant.CreateEndpoint(url, `"ordered": true`, healing)
	postWithKey(tenant, "pay-1", "a", "b", "c", "d")
	rig.Until(t, "a probe with the delivery that the key waits for", func() (rig.Delivery, bool) {
		first := tenant.AwaitOne("event_id=b")
		return first, first.AttemptCount > 1
	})
	require.Equal(t, "endpoint_disabled", awaitBacklog(t, tenant, e.ID, 3).Reason)

	fixed.Store(true)
	tenant.Await(3, "status=delivered")
	assert.Equal(t, []string{"b", "c", "d"}, accepted())
	assert.Empty(t, tenant.AwaitOne("event_id=a").ReplayedBy, "the one that failed for good is not sent after its successors")
	assert.Equal(t, "enabled", tenant.Endpoint(e.ID).Status)
}
