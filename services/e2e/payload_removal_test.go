package e2e_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestRemovingAPayload(t *testing.T) {
	t.Parallel()
	runScenarios(t, start(t, patientReads), aRemovedPayloadIsNeitherShownNorSent, aPendingDeliveryOutlivesItsPayload, aRetryWithoutPayloadKeepsItsSchedule,
		aDeadLetterLosesItsRecord, removingAnUnknownEventIsExplained, anyOriginalIDCanBeRemoved)
}

const personalData = "kim-lee-of-12-main-street"

func requirePayloadRemoved(t *testing.T, response rig.Response) {
	t.Helper()
	require.Equal(t, "payload_removed", rig.Decode[client.Problem](t, response, http.StatusConflict).Code)
}

func aRemovedPayloadIsNeitherShownNorSent(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	api, other, receiver := connect(t, s), s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	receiver.Handle(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "unknown: "+personalData, http.StatusBadRequest)
	})
	for _, each := range []*rig.Tenant{tenant, other} {
		each.CreateEndpoint(receiver.URL)
		each.Post(each.KeyedEvent("order.paid", "one", `"`+personalData+`"`, "1042"))
		each.AwaitOne("status=failed")
	}
	id := tenant.AwaitOne("").ID
	assert.Len(t, findAll(tenant, personalData, ""), 1)

	assert.Equal(t, client.PayloadRemoval{Events: 1}, must(api.RemovePayload(t.Context(), tenant.Name, "one"))(t))
	assert.Contains(t, runAdmin(t, s, "remove-payload", "one", "--tenant", tenant.Name), "Removed the payload of one")

	d, visitor := tenant.Delivery(id), tenant.OpenPortal("")
	assert.True(t, d.PayloadRemoved)
	assert.Equal(t, http.StatusBadRequest, d.Attempts[0].Response.Status)
	assert.Empty(t, d.Attempts[0].Request.Body)
	page, events := visitor.Page("/deliveries/"+id), s.Call(t, "GET /v1/events?id=one&tenant="+tenant.Name, "").Body
	for _, shown := range []string{tenant.Call("GET /deliveries/"+id, "").Body, tenant.Call("GET /deliveries", "").Body, events, page} {
		assert.NotContains(t, shown, personalData)
	}
	assert.Contains(t, events, `"search_keys":["1042"],"payload_version":null,"payload_removed":true,"matched":true`)
	assert.Empty(t, findAll(tenant, personalData, ""))
	assert.Equal(t, []string{"one by search_key"}, findAll(tenant, "1042", ""))
	assert.Contains(t, other.AwaitOne("").Payload, personalData)
	assert.Regexp(t, `"action":"payload.remove","target":"one"`, s.Call(t, "GET /v1/audit?tenant="+tenant.Name, "").Body)

	requirePayloadRemoved(t, tenant.Call("POST /deliveries/"+id+"/replay", ""))
	for _, route := range []string{"POST /deliveries/" + id + "/replay", "POST /deliveries/" + id + "/try", "GET /deliveries/" + id + "/curl"} {
		response := visitor.Do(route, "attempts=1")
		assert.Equal(t, http.StatusConflict, response.Status, route)
		assert.Contains(t, response.Body, "The payload has been removed", route)
	}
	assert.Len(t, tenant.Deliveries(""), 1)
	assert.Len(t, receiver.Requests(), 2)
}

func aPendingDeliveryOutlivesItsPayload(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	receiver.Handle(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "thanks, "+personalData) })
	e := tenant.Switch(tenant.CreateEndpoint(receiver.URL).ID, "pause")
	tenant.Post(tenant.Event("order.paid", "one", `"`+personalData+`"`))
	id := tenant.AwaitOne("status=pending").ID

	assert.Contains(t, runAdmin(t, s, "remove-payload", "one", "--tenant", tenant.Name), "will still be sent with the payload: 1")
	requirePayloadRemoved(t, tenant.Call("POST /deliveries/"+id+"/replay", ""))
	tenant.Switch(e.ID, "resume")
	assert.True(t, tenant.AwaitOne("status=delivered").PayloadRemoved)
	assert.Contains(t, receiver.Requests()[0].Body, personalData)
	assert.NotContains(t, tenant.Call("GET /deliveries/"+id, "").Body, personalData)
}

func aRetryWithoutPayloadKeepsItsSchedule(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	api, receiver := connect(t, s), rig.NewReceiver(t, http.StatusServiceUnavailable)
	e := tenant.CreateEndpoint(receiver.URL, `"profile": "hourly"`)
	tenant.Publish("kept", "removed")
	rig.Until(t, "two attempts", func() ([]rig.Delivery, bool) {
		found := tenant.Await(2, "")
		return found, found[0].AttemptCount+found[1].AttemptCount == 2
	})
	assert.Equal(t, 1, must(api.RemovePayload(t.Context(), tenant.Name, "removed"))(t).PendingDeliveries)

	receiver.RespondWith(http.StatusOK)
	assert.Equal(t, 1, must(api.RetryEndpoint(t.Context(), tenant.Name, e.ID))(t))
	assert.Equal(t, "kept", tenant.AwaitOne("status=delivered").EventID)
	assert.NotContains(t, tenant.OpenPortal("").Page("/deliveries/"+tenant.AwaitOne("status=pending").ID), `id="try-now"`)
}

func aDeadLetterLosesItsRecord(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	s.Produce(t, tenant.Event("not a type", "one", `"`+personalData+`"`))
	id := s.AwaitDeadLetters(t, 1)[0].ID

	assert.Equal(t, client.PayloadRemoval{DeadLetters: 1}, must(connect(t, s).RemovePayload(t.Context(), tenant.Name, "one"))(t))
	shown := s.Call(t, "GET /v1/dead-letters/"+id, "").Body
	assert.Contains(t, shown, `"payload_removed":true`)
	assert.NotContains(t, shown, personalData)
	assert.Contains(t, tryAdmin(t, s, "dead-letters", id, "--raw").Stderr, "has been removed")
	requirePayloadRemoved(t, s.Call(t, "POST /v1/repairs", `{"kind": "republish", "dead_letter_id": "`+id+`"}`))
}

func removingAnUnknownEventIsExplained(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	_, err := connect(t, s).RemovePayload(t.Context(), tenant.Name, "absent")
	problem, ok := errors.AsType[*client.Problem](err)
	require.True(t, ok, err)
	assert.Equal(t, http.StatusNotFound, problem.Status)
	assert.Contains(t, problem.Detail, "no such event in the delivery log")
	assert.Contains(t, rig.ProblemDetail(t, tenant.Call("DELETE /events/a%00/payload", ""), http.StatusUnprocessableEntity), "id: ")
}

func anyOriginalIDCanBeRemoved(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	originals := []string{"orders/1042", "..", "https://shop.example/a/../b?c=d+e&f=%20#g"}
	for _, id := range originals {
		tenant.Post(fmt.Sprintf(`{"specversion": "1.0", "tenant": %q, "type": "order.paid", "source": "/shop", "id": %q, "data": 1}`, tenant.Name, id))
	}
	tenant.Await(len(originals), "status=delivered")
	for _, id := range originals {
		assert.Equal(t, client.PayloadRemoval{Events: 1}, must(connect(t, s).RemovePayload(t.Context(), tenant.Name, id))(t), id)
		assert.Contains(t, runAdmin(t, s, "remove-payload", id, "--tenant", tenant.Name), "Removed the payload of "+id)
	}
	for _, d := range tenant.Deliveries("") {
		assert.True(t, d.PayloadRemoved, d.EventID)
	}
}
