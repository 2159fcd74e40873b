package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

const storyConfig = profiles + `
payload_versions:
  - name: v1
    from_next: {refund.made: '{"number": data.id}'}
  - name: v2
event_types:
  ledger.*: {hidden: true}
  invoice.sent: {validate: true, schema: {required: [total]}}
`

func TestStories(t *testing.T) {
	t.Parallel()
	runScenarios(t, rig.Start(t, "--config="+rig.File(t, storyConfig)),
		aStoryExplainsEachEndpoint, aStoryInventsNoCause, aStoryLinksWhatHasTheSameID, aTestEventHasOneEndpoint, aStoryPagesThroughEndpoints,
		anEventIsSentOnce, aDeliveryByHandIsAnOrdinaryOne, everyKindOfEndpointTakesADeliveryByHand, sendingIsRefusedWithAReason,
		aHiddenTypeNeedsAnAdminWhoConfirms, aMisspeltTenantGetsOneCopy)
}

func readStory(t *testing.T, s *rig.System, ref string) (client.EventStory, map[string]client.EndpointOutcome) {
	t.Helper()
	story, byID := must(connect(t, s).EventStory(t.Context(), ref, ""))(t), map[string]client.EndpointOutcome{}
	for _, outcome := range story.Endpoints {
		byID[outcome.EndpointID] = outcome
	}
	return story, byID
}

func aStoryExplainsEachEndpoint(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	url := rig.NewReceiver(t, http.StatusOK).URL
	delivered, deleted := tenant.CreateEndpoint(url, `"description": "<script>x</script>"`), tenant.CreateEndpoint(url)
	misspelt, filtered := tenant.CreateEndpoint(url, `"event_types": ["orders.*"]`), tenant.CreateEndpoint(url, `"filter": "data.note != '<b>'"`)
	tenant.Post(tenant.KeyedEvent("order.paid", "one", `{"note": "<b>", "total": 19.90}`, "1042"))
	tenant.Await(2, "status=delivered")
	tenant.Call("DELETE /endpoints/"+deleted.ID, "")
	later := tenant.CreateEndpoint(url)

	ref := collect(t, connect(t, s).Events(t.Context(), client.EventFilter{ID: "one", Tenant: tenant.Name}))[0].Ref
	story, at := readStory(t, s, ref)
	assert.Equal(t, []string{tenant.Name, `{"note": "<b>", "total": 19.90}`, "v1", "1042"}, []string{story.Tenant, story.Payload, story.PayloadVersion, story.SearchKeys[0]})
	require.Len(t, at, 5)
	assert.Equal(t, "delivered", at[delivered.ID].Deliveries[0].Status)
	assert.Nil(t, at[delivered.ID].NotSent)
	assert.True(t, at[deleted.ID].Deleted)
	assert.Equal(t, &client.NotSent{
		Cause: "not_subscribed", EventTypes: []string{"orders.*"}, NearMiss: "orders.*",
		Reason: "It is not subscribed to order.paid. It subscribes to orders.*, which is spelled almost the same.",
	}, at[misspelt.ID].NotSent)
	assert.Equal(t, "filtered_out", at[filtered.ID].NotSent.Cause)
	assert.Equal(t, "created_later", at[later.ID].NotSent.Cause)
	assert.Len(t, must(connect(t, s).EventStory(t.Context(), ref, later.ID))(t).Endpoints, 1)

	printed := runAdmin(t, s, "find-event", "one", "--tenant", tenant.Name)
	assert.Contains(t, printed, "Not sent to "+filtered.ID+": Its filter is false for this event.\n  Filter: data.note != '<b>'\n")
	assert.Contains(t, printed, "Not sent to "+later.ID+": It was created after the event was received.\n")

	page := s.OpenConsole(t, newKey(t, s, `"scopes": ["read"]`).Key).Page("/events/" + ref)
	for _, text := range []string{"Support can send it.", "Support can replay it.", "A deleted endpoint", "&lt;script&gt;x", "&lt;b&gt;", "19.90"} {
		assert.Contains(t, page, text)
	}
	assert.NotRegexp(t, `<script>x|<b>|action="/console/(events|tenants)`, page)
}

func aStoryInventsNoCause(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	fixed, edited := tenant.CreateEndpoint(unused, `"event_types": ["other"]`), tenant.CreateEndpoint(unused, `"filter": "false"`)
	filtered := tenant.CreateEndpoint(unused, `"filter": "false"`)
	tenant.Publish("one")
	ref := tenant.AwaitRef("one")
	tenant.Patch(fixed.ID, `{"event_types": ["order.*"]}`)
	tenant.Patch(edited.ID, `{"event_types": ["other"]}`)
	_, at := readStory(t, s, ref)
	assert.Equal(t, "unknown", at[fixed.ID].NotSent.Cause)
	assert.Contains(t, at[fixed.ID].NotSent.Reason, "With its current settings it would get this event")
	assert.Contains(t, at[edited.ID].NotSent.Reason, "its settings may have been different then")
	assert.True(t, at[edited.ID].NotSent.Changed)

	must(connect(t, s).RemovePayload(t.Context(), tenant.Name, "one"))(t)
	story, at := readStory(t, s, ref)
	assert.True(t, story.PayloadRemoved)
	assert.Equal(t, "filter_not_run", at[filtered.ID].NotSent.Cause)
	page := s.OpenConsole(t, rig.APIKey).Page("/events/" + ref)
	assert.Contains(t, page, "The payload was removed on request")
	assert.NotContains(t, page, "Send it")
}

func aStoryLinksWhatHasTheSameID(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	id := tenant.Name
	tenant.Post(tenant.Event("invoice.sent", id, `{"total": 1}`))
	first := tenant.AwaitRef(id)
	tenant.Post(tenant.Event("invoice.sent", id, `{}`))
	tenant.Post(tenant.Event("invoice.sent", id, `{"total": 2}`))
	story := rig.Until(t, "the others", func() (client.EventStory, bool) {
		story, _ := readStory(t, s, first)
		return story, len(story.DeadLetterIDs) == 1 && len(story.OtherPublications) == 1
	})
	console := s.OpenConsole(t, rig.APIKey)
	page := console.Page("/events/" + first)
	for _, text := range []string{"/dead-letters/" + story.DeadLetterIDs[0], "/events/" + story.OtherPublications[0].Ref, "published more than once", "The tenant has no endpoints"} {
		assert.Contains(t, page, text)
	}
	for _, path := range []string{"/events/nonsense", "/events/%00", "/events/" + story.DeadLetterIDs[0], "/events/" + first + "?endpoint=none"} {
		assert.Equal(t, http.StatusNotFound, console.Do("GET "+path, "").Status, path)
	}
}

func aTestEventHasOneEndpoint(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	tested, other := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL), tenant.CreateEndpoint(unused)
	test := must(connect(t, s).TestEndpoint(t.Context(), tenant.Name, tested.ID, client.TestOptions{}))(t)
	ref := tenant.AwaitRef(test.EventID)
	story, at := readStory(t, s, ref)
	assert.True(t, story.Test)
	assert.NotContains(t, at, other.ID)
	assert.Contains(t, rig.ProblemDetail(t, sendEvent(t, s, ref, other.ID), http.StatusConflict), "a test event")
}

func aStoryPagesThroughEndpoints(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	for range 50 {
		tenant.CreateEndpoint(unused, `"event_types": ["other"]`)
	}
	failing := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusBadGateway).URL, `"profile": "hourly"`)
	tenant.Publish("one")
	pending := tenant.AwaitAttempts(1)
	console, path := s.OpenConsole(t, rig.APIKey), "/events/"+tenant.AwaitRef("one")
	page := console.Page(path)
	assert.Equal(t, strings.Index(page, `<li id="ep_`), strings.Index(page, fmt.Sprintf(`<li id=%q`, failing.ID)), "what needs attention comes first")
	for _, text := range []string{"Not sent: 50", "Pending: 1", "The next try is at", "502 Bad Gateway", pending.ID + "/try", "cursor=50"} {
		assert.Contains(t, page, text)
	}
	assert.Equal(t, 1, strings.Count(console.Page(path+"?cursor=50"), `<li id="ep_`))
	assert.Equal(t, http.StatusUnprocessableEntity, console.Do("GET "+path+"?cursor=-1", "").Status)

	console.Do("POST /tenants/"+tenant.Name+"/deliveries/"+pending.ID+"/try", "attempts=1")
	assert.Equal(t, 2, tenant.AwaitAttempts(2).AttemptCount)
}
