package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestKeys(t *testing.T) {
	t.Parallel()
	runScenarios(t, start(t),
		scopesHoldOnEveryRoute, aReadKeySeesNoTokenOfAURL, aBoundKeyReachesOnlyItsTenant,
		aCorrectionMayBeLargerThanOtherBodies, aRevokedKeyIsRefused, aRevokedLinkEndsItsSession, theAuditTrailSaysWho,
		supportLearnsNoCredential, supportLiftsNoSuspensionAndMakesNoWritableLink, eachActionOfSupportIsAudited)
}

type apiKey struct{ ID, Key string }

func newKey(t *testing.T, s *rig.System, members string) apiKey {
	t.Helper()
	return rig.Decode[apiKey](t, s.Call(t, "POST /v1/keys", `{"name": "deploy bot", `+members+`}`), http.StatusCreated)
}

func (k apiKey) call(t *testing.T, s *rig.System, route, body string) rig.Response {
	t.Helper()
	return s.CallWithKey(t, k.Key, route, body)
}

// allRoutes come from the OpenAPI document, so that a new one cannot go untested. They leave out those that take a pull token.
func allRoutes(t *testing.T, s *rig.System) (routes []string) {
	t.Helper()
	type document struct {
		Paths map[string]map[string]struct{}
	}
	for path, operations := range rig.Decode[document](t, rig.Send(t, rig.NewRequest(t, s.API, "GET /openapi.json", "")), http.StatusOK).Paths {
		for method := range operations {
			if !strings.HasPrefix(path, "/v1/pull/") {
				routes = append(routes, strings.ToUpper(method)+" "+path)
			}
		}
	}
	require.Contains(t, routes, "POST /v1/tenants/{tenant}/deliveries/{id}/replay")
	return routes
}

func aReadKeySeesNoTokenOfAURL(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	const address, masked = "http://token-in-login@127.0.0.1:1/in?key=token-in-query", "http://127.0.0.1:1/********"
	key, id := newKey(t, s, `"scopes": ["read"]`), tenant.CreateEndpoint(address).ID
	list := "GET /v1/tenants/" + tenant.Name + "/endpoints"
	for _, route := range []string{list, list + "/" + id} {
		assert.Contains(t, key.call(t, s, route, "").Body, masked, route)
	}
	assert.Equal(t, address, tenant.Patch(id, `{"url": "`+masked+`"}`).URL, "the mask keeps what is stored, which an admin sees")
}

func aBoundKeyReachesOnlyItsTenant(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	key, other := newKey(t, s, fmt.Sprintf(`"scopes": ["admin"], "tenant": %q`, tenant.Name)), s.NewTenant(t)
	foreign := other.Event("paid", "", "1")
	for _, route := range allRoutes(t, s) {
		if route == "POST /v1/events/batch" {
			type batch struct{ Refused int }
			response := key.call(t, s, route, "["+foreign+"]")
			assert.Equal(t, 1, rig.Decode[batch](t, response, http.StatusAccepted).Refused)
			assert.Contains(t, response.Body, "only for the tenant")
			continue
		}
		response := key.call(t, s, strings.ReplaceAll(route, "{tenant}", other.Name), foreign)
		assert.Contains(t, rig.ProblemDetail(t, response, http.StatusForbidden), "only for the tenant", route)
	}
	rig.ProblemDetail(t, key.call(t, s, "GET /v1/audit?tenant="+tenant.Name, ""), http.StatusForbidden)
	assert.Equal(t, http.StatusAccepted, key.call(t, s, "POST /v1/events", tenant.Event("paid", "", "1")).Status)
	assert.Equal(t, http.StatusOK, key.call(t, s, "GET /v1/tenants/"+tenant.Name+"/endpoints", "").Status)
}

func aCorrectionMayBeLargerThanOtherBodies(t *testing.T, s *rig.System, _ *rig.Tenant) {
	large := `{"value": "` + strings.Repeat("x", 600<<10) + `"}`
	assert.Equal(t, "no such dead letter", rig.ProblemDetail(t, s.Call(t, "POST /v1/dead-letters/none/correct", large), http.StatusNotFound))
}

func aRevokedKeyIsRefused(t *testing.T, s *rig.System, _ *rig.Tenant) {
	key := newKey(t, s, `"scopes": ["admin"]`)
	listed := key.call(t, s, "GET /v1/keys", "").Body
	assert.Contains(t, listed, key.ID)
	assert.NotContains(t, listed+s.Output(), key.Key)

	assert.Equal(t, http.StatusNoContent, s.Call(t, "DELETE /v1/keys/"+key.ID, "").Status)
	rig.ProblemDetail(t, key.call(t, s, "GET /v1/keys", ""), http.StatusUnauthorized)
	rig.ProblemDetail(t, s.Call(t, "DELETE /v1/keys/"+key.ID, ""), http.StatusNotFound)
	assert.Contains(t, rig.ProblemDetail(t, s.Call(t, "POST /v1/keys", `{"name": "x", "scopes": ["all"]}`), http.StatusUnprocessableEntity), "scopes")
}

func aRevokedLinkEndsItsSession(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	first := tenant.OpenPortal("")
	link := rig.Decode[struct{ ID, URL string }](t, tenant.Call("POST /portal-links", ""), http.StatusCreated)
	rig.ProblemDetail(t, s.NewTenant(t).Call("DELETE /portal-links/"+link.ID, ""), http.StatusNotFound)

	assert.Equal(t, http.StatusNoContent, tenant.Call("DELETE /portal-links/"+link.ID, "").Status)
	assert.Equal(t, http.StatusUnauthorized, rig.OpenLink(t, link.URL).Status)
	first.Page("/")

	assert.Equal(t, http.StatusNoContent, tenant.Call("DELETE /portal-links", "").Status)
	assert.Equal(t, http.StatusUnauthorized, first.Do("GET /", "").Status)
}

func theAuditTrailSaysWho(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	key, endpoint := newKey(t, s, `"scopes": ["admin"]`), tenant.CreateEndpoint(unused)
	path := "/v1/tenants/" + tenant.Name + "/endpoints/" + endpoint.ID
	key.call(t, s, "PATCH "+path, `{"headers": {"X-Key": "never-audited"}, "rate_limit": 5}`)
	key.call(t, s, "PATCH "+path, `{"url": "refused"}`)
	key.call(t, s, "GET "+path+"/secret", "")
	partner := tenant.OpenPortal(`{"user": "support desk"}`)
	partner.Do("POST /endpoints/"+endpoint.ID+"/setup", "")
	partner.Do("POST /endpoints/"+endpoint.ID+"/pause", "")

	type entry struct {
		Who    string `json:"actor_name"`
		Action string
		Fields []string
	}
	response := s.Call(t, "GET /v1/audit?tenant="+tenant.Name, "")
	assert.NotContains(t, response.Body, "never-audited")
	none := []string{}
	assert.ElementsMatch(t, []entry{
		{"--api-key", "endpoint.create", none},
		{"deploy bot", "endpoint.update", []string{"headers", "rate_limit"}},
		{"deploy bot", "endpoint.read_secret", none},
		{"--api-key", "portal_link.create", none},
		{"support desk", "endpoint.read_secret", none},
		{"support desk", "endpoint.pause", none},
	}, rig.Decode[rig.List[entry]](t, response, http.StatusOK).Items)
}

func TestThePortalsOwnAddressHasNoAPI(t *testing.T) {
	t.Parallel()
	s := start(t, "--portal-listen=127.0.0.1:0")
	tenant := s.NewTenant(t)
	portal, _, _ := strings.Cut(tenant.Link("").URL, "/portal/")
	require.NotEqual(t, s.API, portal)
	assert.Contains(t, rig.NewVisitor(t, portal+"/portal/"+tenant.Name).With(tenant.OpenPortal("").Cookie).Page("/"), "No endpoints yet")
	for _, route := range append(allRoutes(t, s), "GET /openapi.json") {
		request := rig.NewRequest(t, portal, strings.ReplaceAll(route, "{tenant}", tenant.Name), "")
		request.Header.Set("Authorization", "Bearer "+rig.APIKey)
		assert.Equal(t, http.StatusNotFound, rig.Send(t, request).Status, route)
	}
}

func TestTheEncryptionKeyIsRotatedFromFiles(t *testing.T) {
	t.Parallel()
	s := start(t)
	tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	endpoint := tenant.CreateEndpoint(receiver.URL)
	newKeyFile := rig.File(t, "\ufeffthe-next-encryption-key-of-32-characters\r\n")
	base := s.Flags
	for step, flags := range [][]string{
		{"--other-encryption-keys-file=" + newKeyFile},
		{"--encryption-key=", "--encryption-key-file=" + newKeyFile, "--other-encryption-keys=" + rig.EncryptionKey},
		{"--encryption-key=the-next-encryption-key-of-32-characters"},
	} {
		s.Stop()
		s.Flags = append(base[:len(base):len(base)], flags...)
		s.StartAgain()
		tenant.Publish("one")
		tenant.Await(step+1, "status=delivered")
		if step == 1 {
			rig.Until(t, "the endpoints to be moved", func() (int, bool) {
				return step, strings.Contains(s.Output(), "moved endpoints to the present encryption key")
			})
		}
	}
	assert.Contains(t, tenant.Call("GET /endpoints/"+endpoint.ID+"/secret", "").Body, endpoint.Secret)
}
