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

const configForSeveralTenants = `
payload_versions: [{name: v1}, {name: v2}]
event_types:
  beta.opened: {tenants: [the-seller]}
  order.checked: {schema: {type: object}, validate: true}
`

func TestAnEventForSeveralTenants(t *testing.T) {
	t.Parallel()
	s := rig.Start(t, "--config="+rig.File(t, configForSeveralTenants))
	api, receiver := connect(t, s), rig.NewReceiver(t, http.StatusOK)
	buyer, seller, other := s.Tenant(t, "the-buyer"), s.Tenant(t, "the-seller"), s.Tenant(t, "the-other")
	both := []string{buyer.Name, seller.Name}
	buyer.CreateEndpoint(receiver.URL)
	other.CreateEndpoint(receiver.URL, `"event_types": ["news.*", "beta.*"]`)
	waiting := seller.Switch(seller.CreateEndpoint(receiver.URL).ID, "pause")
	publish := func(e client.Event, key string) string {
		e.Data = []byte(`"` + personalData + `"`)
		return must(api.Publish(t.Context(), e, client.PublishOptions{IdempotencyKey: key}))(t)
	}

	refusesBadListsAndVersions(t, s)
	sale := publish(client.Event{Tenants: both, Type: "order.paid", PayloadVersion: "v2"}, "sale")
	assert.Equal(t, sale, publish(client.Event{Tenants: []string{seller.Name, buyer.Name, seller.Name}, Type: "order.paid", PayloadVersion: "v2"}, "sale"))
	publish(client.Event{Tenant: client.AllTenants, Type: "beta.opened", ID: "beta"}, "")
	publish(client.Event{Tenant: client.AllTenants, Type: "news.posted", ID: "news"}, "")
	publish(client.Event{Tenants: both, Type: "order.checked", ID: "invalid"}, "")
	s.Produce(t, `{"tenant": "*", "type": "news.posted", "payload_version": "v3", "data": 1}`)

	buyer.Await(2, "status=delivered")
	seller.Await(3, "status=pending")
	assert.Equal(t, "news", other.AwaitOne("status=delivered").EventID)
	bought := buyer.AwaitOne("event_id=" + sale)
	for _, shown := range []string{buyer.Call("GET /deliveries/"+bought.ID, "").Body, buyer.OpenPortal("").Page("/deliveries/" + bought.ID)} {
		assert.Contains(t, shown, personalData)
		assert.NotContains(t, shown, seller.Name)
	}
	assert.Equal(t, http.StatusNotFound, seller.Call("GET /deliveries/"+bought.ID, "").Status)
	type foundEvent struct{ Tenant string }
	found := rig.Decode[rig.List[foundEvent]](t, s.Call(t, "GET /v1/events?id=news", ""), http.StatusOK)
	assert.ElementsMatch(t, []foundEvent{{buyer.Name}, {seller.Name}, {other.Name}}, found.Items)
	s.AwaitDeadLetters(t, 2)
	assert.Contains(t, s.Call(t, "GET /v1/dead-letters?reason=payload_version", "").Body, "the versions are v1, v2")

	assert.Equal(t, client.PayloadRemoval{Events: 1}, must(api.RemovePayload(t.Context(), other.Name, "news"))(t))
	require.NoError(t, api.EraseTenant(t.Context(), buyer.Name))
	rig.Until(t, "the erasure", func() (string, bool) {
		letters := s.Call(t, "GET /v1/dead-letters?tenant="+buyer.Name, "").Body
		return letters, !strings.Contains(letters, personalData)
	})
	assert.Contains(t, s.Call(t, "GET /v1/dead-letters?tenant="+seller.Name, "").Body, personalData)
	seller.Switch(waiting.ID, "resume")
	for _, d := range seller.Await(3, "status=delivered") {
		assert.Contains(t, seller.Delivery(d.ID).Payload, personalData)
	}

	var ofSale int
	for _, request := range receiver.Await(6) {
		assert.NotRegexp(t, "the-buyer.*the-seller|the-seller.*the-buyer", fmt.Sprint(request.Header, request.Body))
		if strings.Contains(fmt.Sprint(request.Header, request.Body), sale) {
			ofSale++
		}
	}
	assert.Equal(t, 2, ofSale, "both get the same id, once")

	// It fails again, as a letter that is the seller's alone.
	assert.Equal(t, http.StatusAccepted, s.Call(t, "POST /v1/repairs", `{"kind": "republish", "tenant": "the-seller"}`).Status)
	s.AwaitDeadLetters(t, 3)
	assert.Contains(t, s.Call(t, "GET /v1/dead-letters", "").Body, `"hookferry-skip-tenants":"the-buyer"`)
}

func refusesBadListsAndVersions(t *testing.T, s *rig.System) {
	eventFor := func(members string) string { return `{"type": "order.paid", "data": 1, "tenant": ` + members + `}` }
	for members, want := range map[string]string{
		`[]`: "the list is empty", `["a", "*"]`: "without a list", `["a", "hookferry"]`: "reserved", `"a", "payloadVersion": "v3"`: "payload_version: ",
	} {
		assert.Contains(t, rig.ProblemDetail(t, s.Call(t, "POST /v1/events", eventFor(members)), http.StatusUnprocessableEntity), want)
	}
	bound := newKey(t, s, `"scopes": ["publish"], "tenant": "the-buyer"`)
	for _, members := range []string{`"*"`, `["the-buyer"]`, `"the-buyer,the-seller", "specversion": "1.0"`} {
		assert.Contains(t, rig.ProblemDetail(t, bound.call(t, s, "POST /v1/events", eventFor(members)), http.StatusForbidden), "cannot publish to a list")
		assert.Contains(t, bound.call(t, s, "POST /v1/events/batch", "["+eventFor(members)+"]").Body, `"status":403`)
	}
}
