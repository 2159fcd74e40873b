package e2e_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

// unused is the URL of endpoints that are sent nothing.
const unused = "http://127.0.0.1:1/unused"

func TestAPI(t *testing.T) {
	t.Parallel()
	runScenarios(t, start(t, "--max-endpoints=5"),
		everyRouteNeedsTheKey, anEndpointHasDefaultsAndCanBeChanged, badSettingsNameTheirField,
		endpointsArePagedUpToTheirLimit, deliveriesAreFilteredByTime, badQueriesAreRefused, probesAndMetricsAreServed,
		theDocumentAllowsWhatIsAccepted)
}

func everyRouteNeedsTheKey(t *testing.T, s *rig.System, _ *rig.Tenant) {
	for _, route := range allRoutes(t, s) {
		for _, authorization := range []string{"", "Bearer ", "Bearer wrong", "Basic " + rig.APIKey} {
			request := rig.NewRequest(t, s.API, route, "{}")
			request.Header.Set("Authorization", authorization)
			rig.ProblemDetail(t, rig.Send(t, request), http.StatusUnauthorized)
		}
	}
}

func anEndpointHasDefaultsAndCanBeChanged(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	created := tenant.CreateEndpoint(" HTTP://127.0.0.1:1/unused ")
	assert.Regexp(t, `^ep_\w{27}$`, created.ID)
	assert.Regexp(t, `^whsec_`, created.Secret)
	want := rig.Endpoint{
		ID: created.ID, URL: unused, Profile: "localoy", Status: "enabled", MaxConcurrency: 32,
		EventTypes: []string{}, Headers: map[string]string{},
	}
	assert.Equal(t, want, tenant.Endpoint(created.ID))

	want.Description, want.EventTypes, want.MaxConcurrency = "Orders <b>", []string{"order.*"}, 4
	assert.Equal(t, want, tenant.Patch(created.ID, `{"description": "Orders <b>", "event_types": ["order.*"], "max_concurrency": 4}`))
	assert.Equal(t, want, tenant.Patch(created.ID, `{"description": null}`))
	assert.Equal(t, created.Secret, rig.Decode[rig.Endpoint](t, tenant.Call("GET /endpoints/"+created.ID+"/secret", ""), http.StatusOK).Secret)
}

func badSettingsNameTheirField(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	const withURL = `"url": "` + unused + `", `
	for members, field := range map[string]string{
		``:                                 "url",
		`"url": "ftp://127.0.0.1/"`:        "url",
		`"url": 7`:                         "url",
		withURL + `"event_type": []`:       "event_type",
		withURL + `"event_types": ["a b"]`: "event_types",
		withURL + `"profile": "unknown"`:   "profile",
		withURL + `"headers": {"X-Localoy-Signature": "x"}`:        "headers",
		withURL + `"headers": {"X-Split": "a\r\nb"}`:               "headers",
		withURL + `"secret": "short"`:                              "secret",
		withURL + `"secret": "not base64!", "profile": "standard"`: "secret",
		withURL + `"max_concurrency": -1`:                          "max_concurrency",
		withURL + `"description": "nul\u0000"`:                     "description",
	} {
		assert.Contains(t, rig.ProblemDetail(t, tenant.Call("POST /endpoints", "{"+members+"}"), http.StatusUnprocessableEntity), field)
	}
	broken := tenant.Call("POST /endpoints", `{"secret": "never-echoed", `)
	assert.NotEmpty(t, rig.ProblemDetail(t, broken, http.StatusBadRequest))
	assert.NotContains(t, broken.Body, "never-echoed")
	assert.Empty(t, rig.Decode[rig.List[rig.Endpoint]](t, tenant.Call("GET /endpoints", ""), http.StatusOK).Items)
}

func endpointsArePagedUpToTheirLimit(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	var created, listed []string
	for range 5 {
		created = append(created, tenant.CreateEndpoint(unused).ID)
	}
	assert.Contains(t, rig.ProblemDetail(t, tenant.Call("POST /endpoints", `{"url": "`+unused+`"}`), http.StatusConflict), "limit of 5")

	for cursor, pages := "", 0; pages == 0 || cursor != ""; pages++ {
		page := rig.Decode[rig.List[rig.Endpoint]](t, tenant.Call("GET /endpoints?limit=2&cursor="+cursor, ""), http.StatusOK)
		for _, e := range page.Items {
			listed = append(listed, e.ID)
		}
		cursor = page.NextCursor
	}
	slices.Sort(created)
	slices.Reverse(created)
	assert.Equal(t, created, listed)
}

func deliveriesAreFilteredByTime(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	tenant.Publish("early")
	tenant.AwaitOne("status=delivered")
	tenant.Publish("late")
	boundary := url.QueryEscape(tenant.AwaitOne("event_id=late").CreatedAt.In(time.FixedZone("", 7200)).Format(time.RFC3339Nano))
	assert.Equal(t, "late", tenant.AwaitOne("since="+boundary).EventID)
	assert.Equal(t, "early", tenant.AwaitOne("until="+boundary).EventID)
}

func badQueriesAreRefused(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	for _, query := range []string{"limit=251", "limit=0", "cursor=junk", "status=lost", "since=today", "endpoint_id=%00", "event_id=%00", "event_type=%ff", "stauts=failed", "event_id=a&event_id=b", "status=failed&status=", "until=", "limit=", "status="} {
		field, _, _ := strings.Cut(query, "=")
		response := tenant.Call("GET /deliveries?"+query, "")
		assert.Contains(t, rig.ProblemDetail(t, response, http.StatusUnprocessableEntity), field)
		if faults := rig.Decode[client.Problem](t, response, http.StatusUnprocessableEntity).Errors; assert.Len(t, faults, 1, query) {
			assert.Contains(t, faults[0].Field, field)
		}
	}
	assert.Contains(t, rig.ProblemDetail(t, s.Call(t, "GET /v1/tenants/a%00b/endpoints", ""), http.StatusUnprocessableEntity), "tenant")
	rig.ProblemDetail(t, tenant.Call("GET /deliveries/%00", ""), http.StatusNotFound)
	rig.ProblemDetail(t, s.Call(t, "GET /v1/nothing", ""), http.StatusNotFound)
	rig.ProblemDetail(t, tenant.Call("PUT /endpoints", ""), http.StatusMethodNotAllowed)
}

func theDocumentAllowsWhatIsAccepted(t *testing.T, s *rig.System, _ *rig.Tenant) {
	type document struct {
		Components struct {
			Schemas map[string]struct {
				Properties map[string]struct{ Type, OneOf json.RawMessage }
			}
		}
	}
	schemas := rig.Decode[document](t, s.Call(t, "GET /openapi.json", ""), http.StatusOK).Components.Schemas
	types := func(schema, name string) string {
		property := schemas[schema].Properties[name]
		require.NotZero(t, property, name)
		return string(property.Type) + string(property.OneOf)
	}
	assert.Contains(t, types("Event", "tenant"), "integer")
	assert.Contains(t, types("Event", "occurred_at"), "number")
	assert.Contains(t, types("Event", "id"), "null")
	assert.Contains(t, types("PortalLinkRequest", "ttl"), "null")
	assert.Contains(t, types("EndpointPatch", "url"), "null")
	assert.NotContains(t, types("NewKey", "name"), "null")
	assert.NotContains(t, types("Endpoint", "url"), "null")
}

func probesAndMetricsAreServed(t *testing.T, s *rig.System, _ *rig.Tenant) {
	for _, p := range s.Processes {
		assert.Equal(t, http.StatusOK, rig.Send(t, rig.NewRequest(t, p.Ops, "GET /healthz", "")).Status)
		assert.Equal(t, http.StatusOK, rig.Send(t, rig.NewRequest(t, p.Ops, "GET /readyz", "")).Status)
		assert.Contains(t, rig.Send(t, rig.NewRequest(t, p.Ops, "GET /metrics", "")).Body, "hookferry_attempts_total")
	}
}
