package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const (
	paidExample = `{"total": 19.90, "ledger": 731958204417265093, "note": "<b>&"}`
	catalogue   = profiles + `
event_types:
  order.paid:
    description: Paid in full.
    schema: {properties: {total: {type: number}}}
    example: '` + paidExample + `'
    validate: true
  order.noted:
  order.audited: {hidden: true, example: {}}
  beta.refund: {tenants: [tester]}
`
)

func TestSubscribing(t *testing.T) {
	t.Parallel()
	runScenarios(t, rig.Start(t, "--config="+rig.File(t, catalogue)),
		aFilterChoosesEvents, aBadFilterIsRefused, theCatalogueIsListed, restrictedTypesAreNotDelivered, aMismatchIsADeadLetter, aTestSendsTheExample)
}

func aFilterChoosesEvents(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL, `"filter": "type == 'sale' && data.n == 731958204417265093"`)
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	for id, data := range map[string]string{"yes": `{"n": 731958204417265093}`, "no": `{"n": 731958204417265092}`, "error": `{}`} {
		tenant.Post(tenant.Event("sale", id, data))
	}
	tenant.Await(4, "status=delivered")
	skipped := tenant.AwaitOne("status=skipped")
	assert.Equal(t, []string{"error", e.ID, "filter_error", "{}"}, []string{skipped.EventID, skipped.EndpointID, skipped.Reason, skipped.Payload})
	assert.Len(t, tenant.Deliveries("endpoint_id="+e.ID), 2)
	require.Len(t, receiver.Requests(), 1)
	assert.Contains(t, receiver.Requests()[0].Body, `"id":"yes"`)

	tenant.Replay(skipped.ID)
	assert.Contains(t, receiver.Await(2)[1].Body, `"id":"error"`)
	assert.Empty(t, tenant.Patch(e.ID, `{"filter": ""}`).Filter)
	tenant.Publish("unfiltered")
	assert.Contains(t, receiver.Await(3)[2].Body, "unfiltered")
}

func aBadFilterIsRefused(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, `"filter": "true"`)
	refusal := tenant.Call("PATCH /endpoints/"+e.ID, `{"filter": "data.total = 1"}`)
	assert.Contains(t, rig.ProblemDetail(t, refusal, http.StatusUnprocessableEntity), "filter: line 1, column 12")
	assert.Equal(t, "true", tenant.Endpoint(e.ID).Filter)
}

func theCatalogueIsListed(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	assert.JSONEq(t, `{"next_cursor": null, "items": [
		{"name": "order.noted", "description": "", "schema": null, "example": null},
		{"name": "order.paid", "description": "Paid in full.", "schema": {"properties": {"total": {"type": "number"}}},
		 "example": "`+strings.ReplaceAll(paidExample, `"`, `\"`)+`"}]}`, tenant.Call("GET /event-types", "").Body)
	assert.JSONEq(t, `{"next_cursor": "order.audited", "items": [
		{"name": "beta.refund", "description": "", "schema": null, "example": null, "validate": false, "hidden": false, "tenants": ["tester"]},
		{"name": "order.audited", "description": "", "schema": null, "example": "{}", "validate": false, "hidden": true, "tenants": []}]}`,
		s.Call(t, "GET /v1/event-types?limit=2", "").Body)
	assert.Len(t, rig.Decode[rig.List[struct{}]](t, s.Call(t, "GET /v1/event-types?cursor=order.audited", ""), http.StatusOK).Items, 2)
}

func restrictedTypesAreNotDelivered(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	tester := s.NewTenant(t)
	tester.Name = "tester"
	for who, want := range map[*rig.Tenant][]string{tenant: {"last"}, tester: {"beta", "last"}} {
		who.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
		s.Produce(t, who.Event("order.audited", "hidden", "{}"), who.Event("beta.refund", "beta", "{}"), who.Event("not.listed", "last", "{}"))
		who.AwaitOne("event_id=last&status=delivered")
		var got []string
		for _, d := range who.Await(len(want), "") {
			got = append(got, d.EventID)
		}
		assert.ElementsMatch(t, want, got)
	}
}

func aMismatchIsADeadLetter(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	bad := tenant.Event("order.paid", "bad", `{"total": "19.90"}`)
	s.Produce(t, bad)
	dead := s.AwaitDeadLetters(t, 1)
	assert.Equal(t, "data/total: got string, want number (by the schema of order.paid)", dead[0].Reason)
	assert.Equal(t, bad, string(dead[0].Record.Value))
}

func aTestSendsTheExample(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL)
	test := func(eventType string) rig.Response {
		return tenant.Call("POST /endpoints/"+e.ID+"/test", `{"event_type": "`+eventType+`"}`)
	}
	sent := rig.Decode[rig.Delivery](t, test("order.paid"), http.StatusOK)
	assert.Equal(t, []string{"order.paid", paidExample}, []string{sent.EventType, sent.Payload})
	assert.Contains(t, receiver.Await(1)[0].Body, `"data":`+paidExample+`,"test":true}`)

	tenant.Patch(e.ID, `{"profile": "bare"}`)
	test("order.paid")
	assert.Equal(t, `{"test":true,`+paidExample[1:], receiver.Await(2)[1].Body)

	for eventType, want := range map[string]string{"order.noted": "has no example", "order.audited": "is not in", "other": "is not in"} {
		assert.Contains(t, rig.ProblemDetail(t, test(eventType), http.StatusUnprocessableEntity), want)
	}
}
