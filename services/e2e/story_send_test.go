package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

const otherType = `"event_types": ["other"]`

func sendEvent(t *testing.T, s *rig.System, ref, endpointID string) rig.Response {
	t.Helper()
	return s.Call(t, "POST /v1/publications/"+ref+"/send", fmt.Sprintf(`{"endpoint_id": %q}`, endpointID))
}

// acceptedOf makes a request several times at once, and counts those that were accepted. The others must be conflicts.
func acceptedOf(t *testing.T, request func() rig.Response) int32 {
	var accepted atomic.Int32
	var running sync.WaitGroup
	for range 5 {
		running.Go(func() {
			if response := request(); response.Status == http.StatusAccepted {
				accepted.Add(1)
			} else {
				assert.Equal(t, http.StatusConflict, response.Status, response.Body)
			}
		})
	}
	running.Wait()
	return accepted.Load()
}

func anEventIsSentOnce(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL+"/token-in-path", otherType)
	tenant.Post(tenant.Event("order.paid", "one", fragileData))
	ref := tenant.AwaitRef("one")
	assert.EqualValues(t, 1, acceptedOf(t, func() rig.Response { return sendEvent(t, s, ref, e.ID) }))
	sent := tenant.AwaitOne("status=delivered")
	assert.Empty(t, sent.ReplayOf)
	assert.Contains(t, receiver.Await(1)[0].Body, fragileData)

	support := s.OpenConsole(t, newKey(t, s, `"scopes": ["support"]`).Key)
	assert.Contains(t, support.Do("POST /events/"+ref+"/send", "endpoint="+e.ID).Header.Get("Location"), "done=already-sent")
	assert.Len(t, tenant.Deliveries(""), 1)
	assert.Equal(t, 1, strings.Count(s.Call(t, "GET /v1/audit?tenant="+tenant.Name, "").Body, `"event.send"`))
	_, at := readStory(t, s, ref)
	assert.True(t, at[e.ID].Deliveries[0].SentByHand)

	path := "/tenants/" + tenant.Name + "/deliveries/" + sent.ID
	assert.NotContains(t, support.Page(path)+support.Page("/events/"+ref), "token-in-path")
	assert.Contains(t, s.OpenConsole(t, rig.APIKey).Page(path), "token-in-path")
	page := tenant.OpenPortal("").Page("/deliveries/" + sent.ID)
	assert.Contains(t, page, "sent it by hand")
	assert.NotContains(t, page, "This replays")
}

func aDeliveryByHandIsAnOrdinaryOne(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	api, receiver := connect(t, s), rig.NewReceiver(t, http.StatusBadGateway)
	e := tenant.CreateEndpoint(receiver.URL, twice, `"filter": "false"`)
	tenant.Publish("one")
	ref := tenant.AwaitRef("one")
	sent := must(api.SendEvent(t.Context(), ref, e.ID, client.SendOptions{}))(t)
	assert.Equal(t, 5, tenant.AwaitOne("status=failed").AttemptCount, "it has the whole schedule")

	receiver.RespondWith(http.StatusOK)
	assert.Equal(t, 1, tenant.AwaitEnd(tenant.Recover(e.ID, rig.SinceStart).ID).Replayed, "it counts as missed")
	assert.Equal(t, sent.ID, tenant.AwaitOne("status=delivered").ReplayOf)

	must(api.RemovePayload(t.Context(), tenant.Name, "one"))(t)
	removed := must(api.Delivery(t.Context(), tenant.Name, sent.ID))(t)
	assert.True(t, removed.PayloadRemoved)
	assert.Empty(t, removed.Attempts[0].Request.Body)
}

func everyKindOfEndpointTakesADeliveryByHand(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	inOrder, inBatches := rig.NewReceiver(t, http.StatusBadGateway), rig.NewReceiver(t, http.StatusOK)
	ordered := tenant.CreateEndpoint(inOrder.URL, otherType, `"ordered": true, "profile": "hourly"`)
	batched := tenant.CreateEndpoint(inBatches.URL, otherType, `"batch": {"max_events": 1}`)
	pulled, puller := newPullEndpoint(t, tenant, ", "+otherType)
	tenant.Publish("one")
	ref := tenant.AwaitRef("one")

	first := rig.Decode[rig.Delivery](t, sendEvent(t, s, ref, ordered.ID), http.StatusAccepted)
	tenant.AwaitAttempts(1)
	inOrder.RespondWith(http.StatusOK)
	tenant.Post(tenant.Event("other", "two", "2"))
	assert.Equal(t, "two", tenant.AwaitOne("status=delivered&endpoint_id="+ordered.ID).EventID, "it holds up no key")
	tenant.Replay(first.ID)
	tenant.Await(2, "status=delivered&endpoint_id="+ordered.ID)

	inBatches.Await(1)
	require.Equal(t, http.StatusAccepted, sendEvent(t, s, ref, batched.ID).Status)
	assert.Regexp(t, `^\[\{.*"one"`, inBatches.Await(2)[1].Body)
	awaitPulled(t, puller)
	require.Equal(t, http.StatusAccepted, sendEvent(t, s, ref, pulled.ID).Status)
	assert.Contains(t, awaitPulled(t, puller).Body, `"one"`)
}

func sendingIsRefusedWithAReason(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	old, disabled := tenant.CreateEndpoint(unused, otherType, `"payload_version": "v1"`), tenant.CreateEndpoint(unused, otherType)
	tenant.Switch(disabled.ID, "disable")
	tenant.Post(fmt.Sprintf(`{"tenant": %q, "type": "refund.made", "id": "one", "payload_version": "v2", "data": {}}`, tenant.Name))
	ref := tenant.AwaitRef("one")
	assert.Contains(t, rig.ProblemDetail(t, sendEvent(t, s, ref, old.ID), http.StatusConflict), "cannot be converted")
	assert.Contains(t, rig.ProblemDetail(t, sendEvent(t, s, ref, disabled.ID), http.StatusConflict), "enable it first")
	assert.Contains(t, rig.ProblemDetail(t, sendEvent(t, s, ref, s.NewTenant(t).CreateEndpoint(unused).ID), http.StatusNotFound), "endpoint")
	assert.Contains(t, rig.ProblemDetail(t, sendEvent(t, s, "one", old.ID), http.StatusNotFound), "event")
	must(connect(t, s).RemovePayload(t.Context(), tenant.Name, "one"))(t)
	assert.Contains(t, rig.ProblemDetail(t, sendEvent(t, s, ref, old.ID), http.StatusConflict), "payload has been removed")

	tenant.Publish("two")
	ref = tenant.AwaitRef("two")
	require.Less(t, tenant.Call("DELETE ", "").Status, 300)
	assert.Contains(t, rig.ProblemDetail(t, sendEvent(t, s, ref, tenant.CreateEndpoint(unused).ID), http.StatusNotFound), "event", "it was the erased tenant's")
	assert.Empty(t, tenant.Deliveries(""))
}

func aHiddenTypeNeedsAnAdminWhoConfirms(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL)
	tenant.Post(tenant.Event("ledger.adjusted", "one", "1"))
	ref := tenant.AwaitRef("one")
	story, at := readStory(t, s, ref)
	assert.True(t, story.Hidden)
	assert.Equal(t, "hidden_type", at[e.ID].NotSent.Cause)

	support := s.OpenConsole(t, newKey(t, s, `"scopes": ["support"]`).Key)
	assert.Contains(t, support.Page("/events/"+ref), "Only an admin can send a hidden type")
	assert.Equal(t, http.StatusForbidden, support.Do("POST /events/"+ref+"/send", "even_if_hidden=yes&endpoint="+e.ID).Status)
	assert.Contains(t, rig.ProblemDetail(t, sendEvent(t, s, ref, e.ID), http.StatusConflict), "even_if_hidden")
	assert.Empty(t, tenant.Deliveries(""))

	must(connect(t, s).SendEvent(t.Context(), ref, e.ID, client.SendOptions{EvenIfHidden: true}))(t)
	assert.Contains(t, receiver.Await(1)[0].Body, "ledger.adjusted")
	assert.Contains(t, s.Call(t, "GET /v1/audit?tenant="+tenant.Name, "").Body, "event.send_hidden")
}

func aMisspeltTenantGetsOneCopy(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	misspelt, receiver := s.Tenant(t, strings.ToUpper(tenant.Name)), rig.NewReceiver(t, http.StatusOK)
	misspelt.Post(misspelt.KeyedEvent("order.paid", "one", fragileData, "1042"))
	ref := misspelt.AwaitRef("one")
	copyFor := func(name string) rig.Response {
		return s.Call(t, "POST /v1/publications/"+ref+"/copy", fmt.Sprintf(`{"tenant": %q}`, name))
	}
	story, _ := readStory(t, s, ref)
	assert.Empty(t, story.SimilarTenants)
	for name, want := range map[string]string{tenant.Name: "has no endpoints", misspelt.Name: "own tenant", "*": "tenant", "hookferry": "reserved"} {
		assert.Contains(t, rig.ProblemDetail(t, copyFor(name), http.StatusUnprocessableEntity), want)
	}

	tenant.CreateEndpoint(receiver.URL)
	assert.Contains(t, runAdmin(t, s, "find-event", "one", "--tenant", misspelt.Name), "It may be another spelling of "+tenant.Name)
	support := s.OpenConsole(t, newKey(t, s, `"scopes": ["support"]`).Key)
	assert.Equal(t, http.StatusForbidden, support.Do("POST /events/"+ref+"/copy", "tenant="+tenant.Name).Status)
	assert.EqualValues(t, 1, acceptedOf(t, func() rig.Response { return copyFor(tenant.Name) }))
	tenant.AwaitOne("status=delivered")
	assert.Contains(t, receiver.Await(1)[0].Body, fragileData)
	require.ErrorContains(t, connect(t, s).CopyEvent(t.Context(), ref, tenant.Name), "already has")
	assert.Contains(t, s.Call(t, "GET /v1/audit?tenant="+tenant.Name, "").Body, "event.copy")

	story, _ = readStory(t, s, ref)
	require.Equal(t, []client.SimilarTenant{{Name: tenant.Name, EventRef: tenant.AwaitRef("one")}}, story.SimilarTenants)
	must(connect(t, s).RemovePayload(t.Context(), misspelt.Name, "one"))(t)
	copied, _ := readStory(t, s, story.SimilarTenants[0].EventRef)
	assert.Equal(t, []string{fragileData, "1042"}, append([]string{copied.Payload}, copied.SearchKeys...))
	assert.Equal(t, story.OccurredAt, copied.OccurredAt)
}
