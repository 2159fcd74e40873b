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

const (
	versionHeader = "X-Localoy-Event-Version"
	newOrder      = `{"id": 731958204417265093, "total": 19.90}`
	oldOrder      = `{"number":731958204417265093,"total":19.90}`
	versioned     = `
default_profile: bare
profiles:
  bare: {extends: localoy, envelope: raw, retry_delays: [], self_heal: {probe_after: 200ms, probe_at_least_every: 400ms}, disable_after: 1}
event_types:
  order.paid: {example: '` + newOrder + `', schema: {required: [id]}}
  tags.set: {example: '["a", "b"]'}
  order.audited: {example: {id: 1, total: 2}, hidden: true}
payload_versions:
  - name: v1
    from_next: {order.*: '{"number": data.id, "total": data.total}'}
  - {name: v2, description: Orders have an id.}
`
)

func TestPayloadVersionsAndTransforms(t *testing.T) {
	t.Parallel()
	s := rig.StartInOneProcess(t, "--config="+rig.File(t, versioned))
	runScenarios(t, s, eachEndpointGetsItsVersion, aFailedTransformIsRecovered, aTransformedEndpointIsTestedAndHeals, aPreviewSendsNothing, importsStayOnTheirVersion)
	assert.Contains(t, partnerGuide(t, "--config="+s.Flag("--config")), versionHeader+": v2")

	s.Stop()
	s.Flags = append(s.Flags, "--config="+rig.File(t, "payload_versions: [{name: v2}]"))
	refused := rig.Command(t, nil, s.Args()...)
	assert.Equal(t, 1, refused.Status)
	assert.Regexp(t, `does not list: \d+ on v1; .*--payload-version`, refused.Stderr)
}

func publishOrder(t *testing.T, s *rig.System, tenant *rig.Tenant, id, version, data string) {
	t.Helper()
	s.Produce(t, fmt.Sprintf(`{"tenant": %q, "type": "order.paid", "id": %q, "payload_version": %q, "data": %s}`, tenant.Name, id, version, data))
}

func eachEndpointGetsItsVersion(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	api, ctx := connect(t, s), t.Context()
	early, late := rig.NewReceiver(t, http.StatusOK), rig.NewReceiver(t, http.StatusOK)
	old := tenant.CreateEndpoint(early.URL, `"payload_version": "v1", "filter": "data.number > 0"`)
	assert.Equal(t, "v2", must(api.Endpoint(ctx, tenant.Name, tenant.CreateEndpoint(late.URL).ID))(t).PayloadVersion)
	versionAndBody := func(r rig.ReceivedRequest) string { return r.Header.Get(versionHeader) + " " + r.Body }

	publishOrder(t, s, tenant, "new", "v2", newOrder)
	assert.Equal(t, "v1 "+oldOrder, versionAndBody(early.Await(1)[0]))
	assert.Equal(t, "v2 "+newOrder, versionAndBody(late.Await(1)[0]))
	tenant.Post(tenant.Event("order.paid", "unnamed", oldOrder))
	assert.Equal(t, "v1 "+oldOrder, versionAndBody(late.Await(2)[1]), "an event is never converted up")
	tenant.Await(4, "status=delivered")

	test := must(api.TestEndpoint(ctx, tenant.Name, old.ID, client.TestOptions{EventType: "order.paid"}))(t)
	assert.Equal(t, `{"test":true,`+oldOrder[1:], test.LastAttempt.Request.Body)
	assert.Equal(t, []client.PayloadVersion{{Name: "v1"}, {Name: "v2", Description: "Orders have an id."}}, must(api.PayloadVersions(ctx, tenant.Name))(t))
	assert.Equal(t, []client.EventType{{Name: "order.paid", Schema: []byte("null"), Example: oldOrder}}, collect(t, api.EventTypesIn(ctx, tenant.Name, "v1"))[:1])
	changes := must(api.VersionChanges(ctx, tenant.Name, old.ID, ""))(t).Types
	require.Len(t, changes, 1, "the hidden type is left out")
	assert.Equal(t, []client.FieldChange{{Path: "data.id", Change: "added", ToType: "number"}, {Path: "data.number", Change: "removed", FromType: "number"}}, changes[0].Fields)
	assert.Contains(t, changes[0].FilterProblem, "number")

	tenant.Patch(old.ID, `{"payload_version": "v2"}`)
	sent := must(api.Delivery(ctx, tenant.Name, tenant.AwaitOne("event_id=new&endpoint_id="+old.ID).ID))(t)
	assert.Equal(t, []string{"v2", newOrder, oldOrder}, []string{sent.PayloadVersion, sent.Payload, sent.LastAttempt.Request.Body})
	tenant.Replay(sent.ID)
	assert.Equal(t, "v2 "+newOrder, versionAndBody(early.Await(4)[3]))

	for body, want := range map[string]string{`{"payload_version": "v3"}`: "payload_version: \"v3\" is not", `{"transform": "data."}`: "transform: line 1"} {
		assert.Contains(t, rig.ProblemDetail(t, tenant.Call("PATCH /endpoints/"+old.ID, body), http.StatusUnprocessableEntity), want)
	}
	forNotices := s.Notices(t).Call("POST /endpoints", `{"url": "`+unused+`", "payload_version": "v1"}`)
	assert.Contains(t, rig.ProblemDetail(t, forNotices, http.StatusUnprocessableEntity), "notices have no versions")
}

func aFailedTransformIsRecovered(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	api, receiver := connect(t, s), rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL, `"payload_version": "v1", "transform": "[data.missing]"`)
	publishOrder(t, s, tenant, "one", "v2", newOrder)
	failed := must(api.Delivery(t.Context(), tenant.Name, tenant.AwaitOne("status=failed").ID))(t)
	assert.Equal(t, "transform_error", failed.Reason)
	assert.Contains(t, failed.Error, "missing")
	assert.Empty(t, receiver.Requests())
	assert.Equal(t, "enabled", tenant.Endpoint(e.ID).Status)

	tenant.Patch(e.ID, `{"transform": "[id, data.number]"}`)
	tenant.Recover(e.ID, rig.SinceStart)
	const body = `["one",731958204417265093]`
	assert.Equal(t, body, receiver.Await(1)[0].Body)
	replay := tenant.AwaitOne("status=delivered")
	assert.Contains(t, rig.Preformatted(t, tenant.OpenPortal("").Page("/deliveries/"+replay.ID+"/curl"), "curl"), body)
	tenant.Patch(e.ID, `{"transform": ""}`)
	assert.Equal(t, body, tenant.Delivery(replay.ID).LastAttempt.Request.Body)
	audit := s.Call(t, "GET /v1/audit?tenant="+tenant.Name, "").Body
	assert.Contains(t, audit, `"transform"`)
	assert.NotContains(t, audit, "data.number")
}

func aTransformedEndpointIsTestedAndHeals(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	api, receiver := connect(t, s), rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL, `"transform": "[data.?test, data.note]"`)
	test := func(eventType string) client.Delivery {
		return must(api.TestEndpoint(t.Context(), tenant.Name, e.ID, client.TestOptions{EventType: eventType}))(t)
	}
	assert.Equal(t, "transform_error", test("order.paid").Reason)
	assert.Empty(t, receiver.Requests())
	plain := test("")
	assert.Equal(t, "delivered", plain.Status)
	assert.Contains(t, plain.Error, "sent without the transform")
	assert.Contains(t, receiver.Requests()[0].Body, `"test":true`)

	tenant.Patch(e.ID, `{"transform": "data[1]"}`)
	assert.Equal(t, `"b"`, test("tags.set").LastAttempt.Request.Body, "a transform gets the shape of a real event")
	tenant.Patch(e.ID, `{"payload_version": "v1", "transform": "[has(data.test), data.number]"}`)
	assert.Equal(t, "[true,731958204417265093]", test("order.paid").LastAttempt.Request.Body)

	// The endpoint is disabled by one event, and then misses one that its transform fails on.
	receiver.RespondWith(http.StatusBadGateway)
	publishOrder(t, s, tenant, "good", "v2", newOrder)
	rig.Until(t, "disabled", func() (string, bool) { status := tenant.Endpoint(e.ID).Status; return status, status == "disabled" })
	publishOrder(t, s, tenant, "bad", "v1", `{}`)
	tenant.AwaitOne("event_id=bad")
	receiver.RespondWith(http.StatusOK)
	rig.Until(t, "enabled", func() (string, bool) { status := tenant.Endpoint(e.ID).Status; return status, status == "enabled" })
	for _, request := range receiver.Requests()[3:] {
		if request.Header.Get("X-Localoy-Delivery-Test") == "" {
			assert.Equal(t, "[false,731958204417265093]", request.Body)
		}
	}
}

func aPreviewSendsNothing(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	api, ctx, receiver := connect(t, s), t.Context(), rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL, `"payload_version": "v1", "transform": "[data.number]"`)
	publishOrder(t, s, tenant, "one", "v2", `{"id": 7, "total": 1}`)
	logged := tenant.AwaitOne("status=delivered").ID

	assert.Equal(t, client.Preview{EventType: "order.paid", PayloadVersion: "v1", Data: `{"number":7,"total":1}`, Body: "[7]"},
		must(api.Preview(ctx, tenant.Name, client.PreviewOptions{EndpointID: e.ID, DeliveryID: logged, Filter: new("data.total > 1")}))(t))
	upgraded := must(api.Preview(ctx, tenant.Name, client.PreviewOptions{EndpointID: e.ID, EventType: "order.paid", PayloadVersion: "v2"}))(t)
	assert.Equal(t, newOrder, upgraded.Data)
	assert.Contains(t, upgraded.Error, "number")
	assert.Contains(t, must(api.Preview(ctx, tenant.Name, client.PreviewOptions{Transform: new("{")}))(t).Error, "line 1")

	rig.ProblemDetail(t, s.NewTenant(t).Call("POST /preview", `{"delivery_id": "`+logged+`"}`), http.StatusNotFound)
	rig.ProblemDetail(t, tenant.Call("POST /preview", `{"event_type": "order.audited"}`), http.StatusUnprocessableEntity)
	assert.Len(t, receiver.Requests(), 1)
}

func importsStayOnTheirVersion(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	access := []string{"--url=" + s.API, "--api-key=" + rig.APIKey, "--tenant=" + tenant.Name}
	runImport := func(moreHeadings, moreCells string) {
		file := strings.NewReader(fmt.Sprintf("external_id,url,payload_version%s\nunnamed,%s,%s\nnamed,%[2]s,v2%[3]s\n", moreHeadings, unused, moreCells))
		require.Equal(t, 0, rig.Command(t, file, append([]string{"import", "-"}, access...)...).Status)
	}
	on := func(version string) (names []string) {
		response := s.Call(t, "GET /v1/endpoints?tenant="+tenant.Name+"&payload_version="+version, "")
		for _, e := range rig.Decode[rig.List[rig.Endpoint]](t, response, http.StatusOK).Items {
			names = append(names, e.ExternalID)
		}
		return names
	}
	runImport("", "")
	assert.Equal(t, [][]string{{"unnamed"}, {"named"}}, [][]string{on("v1"), on("v2")})

	named := collect(t, connect(t, s).Endpoints(t.Context(), tenant.Name, client.EndpointFilter{ExternalID: "named"}))[0]
	assert.Contains(t, rig.Command(t, nil, append([]string{"endpoints", "--payload-version=v2"}, access...)...).Stdout, named.ID)
	tenant.Patch(named.ID, `{"payload_version": "v1", "transform": "data"}`)
	runImport(",transform", ",")
	assert.Empty(t, on("v2"), "a repeated import undoes no move")
	assert.Equal(t, "data", must(connect(t, s).Endpoint(t.Context(), tenant.Name, named.ID))(t).Transform, "nor does a new, empty column remove a transform")
}
