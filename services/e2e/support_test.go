package e2e_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// asKey makes a tenant's calls with another key than the root key.
func asKey(t *testing.T, s *rig.System, key apiKey, tenant *rig.Tenant) func(route, body string) rig.Response {
	return func(route, body string) rig.Response {
		t.Helper()
		return key.call(t, s, strings.Replace(route, " ", " /v1/tenants/"+tenant.Name, 1), body)
	}
}

func supportLearnsNoCredential(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	receiver.Handle(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		fmt.Fprint(w, "echo ", r.URL, " ", r.Header.Get("X-Token"), " ", password)
	})
	address := strings.Replace(receiver.URL, "://", "://user:hidden-password@", 1) + "/hidden-path?key=hidden-query"
	pushed := tenant.CreateEndpoint(address, `"headers": {"X-Token": "hidden-header"}`)
	tenant.Publish("one")
	delivered := tenant.AwaitOne("status=delivered")
	pulled := rig.Decode[struct {
		ID, Secret string
		Token      string `json:"pull_token"`
	}](t, tenant.Call("POST /endpoints", `{"kind": "pull"}`), http.StatusCreated)

	key := keyWith(t, s, "support")
	call, shown := asKey(t, s, key, tenant), ""
	routes := []string{"POST /deliveries/" + delivered.ID + "/replay", "GET /deliveries/" + delivered.ID, "GET /deliveries", "GET /endpoints"}
	for _, action := range []string{"test", "pause", "resume", "enable"} {
		routes = append(routes, "POST /endpoints/"+pushed.ID+"/"+action, "POST /endpoints/"+pulled.ID+"/"+action)
	}
	for _, route := range routes {
		answer := call(route, "")
		require.Less(t, answer.Status, 300, "%s: %s", route, answer.Body)
		shown += answer.Body
	}

	link := rig.Decode[rig.Link](t, call("POST /portal-links", `{"read_only": true}`), http.StatusCreated)
	cookie, err := http.ParseSetCookie(rig.OpenLink(t, link.URL).Header.Get("Set-Cookie"))
	require.NoError(t, err)
	portal := rig.NewVisitor(t, tenant.PortalURL()).With(cookie)
	for _, path := range []string{"/endpoints/" + pushed.ID, "/endpoints/" + pushed.ID + "/setup", "/endpoints/" + pulled.ID, "/deliveries/" + delivered.ID + "/curl"} {
		shown += portal.Page(path)
	}
	assert.Equal(t, http.StatusForbidden, portal.Do("POST /endpoints/"+pushed.ID+"/setup", "").Status)

	console, home := s.OpenConsole(t, key.Key), "/tenants/"+tenant.Name
	for _, path := range []string{"", "/deliveries/" + delivered.ID, "/endpoints/" + pushed.ID, "/endpoints/" + pulled.ID} {
		shown += console.Page(home + path)
	}
	assert.Equal(t, http.StatusForbidden, console.Do("POST "+home+"/portal", "writable=1&ttl=1h").Status)

	require.Contains(t, shown, "echo ")
	for _, credential := range []string{"hidden-password", "hidden-path", "hidden-query", "hidden-header", pushed.Secret, pulled.Secret, pulled.Token} {
		assert.NotContains(t, shown, credential)
	}
}

func supportLiftsNoSuspensionAndMakesNoWritableLink(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	call, id := asKey(t, s, keyWith(t, s, "support"), tenant), tenant.CreateEndpoint(unused).ID
	for _, body := range []string{"", `{"read_only": false}`} {
		assert.Contains(t, rig.ProblemDetail(t, call("POST /portal-links", body), http.StatusForbidden), "read_only")
	}

	tenant.Switch(id, "disable")
	assert.Equal(t, "enabled", rig.Decode[rig.Endpoint](t, call("POST /endpoints/"+id+"/enable", ""), http.StatusOK).Status)
	tenant.Switch(id, "suspend")
	assert.Contains(t, rig.ProblemDetail(t, call("POST /endpoints/"+id+"/enable", ""), http.StatusForbidden), "needs the scope admin")
	call("POST /endpoints/"+id+"/resume", "")
	rig.ProblemDetail(t, call("POST /endpoints/"+id+"/recover", "{"+rig.SinceStart+"}"), http.StatusConflict)
	assert.Equal(t, "suspended", tenant.Endpoint(id).DisabledReason)
	assert.Equal(t, "enabled", tenant.Switch(id, "enable").Status)
}

// actionsOf lists, oldest first, the actions of the audit entries that match a query string.
func actionsOf(t *testing.T, s *rig.System, query string) (actions []string) {
	t.Helper()
	for _, entry := range slices.Backward(rig.Decode[rig.List[struct{ Action string }]](t, s.Call(t, "GET /v1/audit?"+query, ""), http.StatusOK).Items) {
		actions = append(actions, entry.Action)
	}
	return actions
}

func eachActionOfSupportIsAudited(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	name := tenant.Name + "@example.com"
	key := rig.Decode[apiKey](t, s.Call(t, "POST /v1/keys", fmt.Sprintf(`{"name": %q, "scopes": ["support"]}`, name)), http.StatusCreated)
	call, receiver := asKey(t, s, key, tenant), rig.NewReceiver(t, http.StatusBadGateway)
	id := tenant.CreateEndpoint(receiver.URL, `"profile": "hourly"`).ID
	path := "POST /endpoints/" + id

	tenant.Publish("waits")
	waiting := tenant.AwaitAttempts(1)
	call("POST /deliveries/"+waiting.ID+"/replay", "")
	tenant.AwaitAttempts(2)
	call(path+"/retry", "")
	tenant.AwaitAttempts(3)

	receiver.RespondWith(http.StatusOK)
	tenant.Switch(id, "disable")
	tenant.Publish(eventIDs(100)...)
	skipped := tenant.Await(100, "status=skipped")
	for _, action := range []string{"/enable", "/test", "/pause", "/resume"} {
		call(path+action, "")
	}
	call("POST /deliveries/"+skipped[0].ID+"/replay", "")
	job := rig.Decode[rig.Recovery](t, call(path+"/recover", `{"rate": 1, `+rig.SinceStart+"}"), http.StatusAccepted)
	for range 2 {
		call("POST /recoveries/"+job.ID+"/cancel", "")
	}
	call("POST /portal-links", `{"read_only": true}`)
	s.OpenConsole(t, key.Key).Do("POST /sign-out", "")

	want := []string{
		"delivery.retry", "endpoint.retry", "endpoint.enable", "endpoint.test", "endpoint.pause", "endpoint.resume", "delivery.replay",
		"endpoint.recover", "endpoint.cancel_recovery", "portal_link.create", "console.sign_in", "console.sign_out",
	}
	assert.ElementsMatch(t, want, actionsOf(t, s, "actor_id="+key.ID))
	assert.ElementsMatch(t, want[:10], actionsOf(t, s, "tenant="+tenant.Name+"&actor_name="+url.QueryEscape(name)))
	rig.ProblemDetail(t, s.Call(t, "GET /v1/audit?actor_name=%00", ""), http.StatusUnprocessableEntity)
}
