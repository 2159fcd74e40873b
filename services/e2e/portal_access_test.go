package e2e_test

import (
	"html"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestPortal(t *testing.T) {
	t.Parallel()
	runScenarios(t, rig.Start(t, "--config="+rig.File(t, "payload_versions: [{name: v1}, {name: v2}]"+profiles)),
		aLinkBecomesACookie, aLinkLastsAsLongAsAsked, aTokenOpensThePortalOnlyFromItsOwnPage, aStoredLinkWithItsTokenInTheQueryStillOpens,
		theOwnerReachesEveryRoute, aTenantReachesNothingOfAnother, aReadOnlyLinkChangesNothing, aReadOnlyLinkShowsNoTokenOfAURL,
		crossSitePostsAreRefused, aPartnerCannotChooseAProfile, aPartnerCannotUndoASuspension,
		markupIsEscaped, fragileNumbersSurviveThePrettyView, mistakesInAFormAreShownAtTheirField, badFiltersAreExplained,
		enablingAloneIsNotHealth, aTestFromBeforeAnOutageProvesNoFix, aPausedEndpointsDeliveryPromisesNoTry, theDeletePageSaysWhyItCannot,
		aSlowCountIsALinkAwayWithoutScript)
}

// portalFixture is a tenant with one of each resource that a route can name.
type portalFixture struct {
	*rig.Tenant
	endpoint rig.Endpoint
	receiver *rig.Receiver
	failed   rig.Delivery
	job      rig.Recovery
}

// Every fixture contains these strings, and no template does.
const (
	privateText = "private-matter"
	headerValue = "partner-header-value"
)

func newPortalFixture(t *testing.T, tenant *rig.Tenant) portalFixture {
	t.Helper()
	h := portalFixture{Tenant: tenant, receiver: rig.NewReceiver(t, http.StatusBadRequest)}
	h.endpoint = tenant.CreateEndpoint(h.receiver.URL+"/"+privateText, `"headers": {"X-Key": "`+headerValue+`"}`)
	tenant.Post(tenant.Event(privateText, "one", `"`+privateText+`"`))
	h.failed = tenant.AwaitOne("status=failed")
	rig.Until(t, "the failure to be counted", func() (rig.Endpoint, bool) {
		e := tenant.Endpoint(h.endpoint.ID)
		return e, e.ConsecutiveFailures == 1
	})
	h.job = tenant.Recover(h.endpoint.ID, rig.SinceStart, `"dry_run": true`)
	return h
}

// routes are read from the portal's source, so that a new one cannot go untested.
func (h portalFixture) routes(t *testing.T, method string) (routes []string) {
	t.Helper()
	source, err := os.ReadFile("../portal/portal.go")
	require.NoError(t, err)
	fill := strings.NewReplacer("{$}", "", "{version}", "v1", "endpoints/{id}", "endpoints/"+h.endpoint.ID,
		"deliveries/{id}", "deliveries/"+h.failed.ID, "recoveries/{id}", "recoveries/"+h.job.ID)
	for _, found := range regexp.MustCompile(`"((?:`+method+`) /[^"]*)":`).FindAllStringSubmatch(string(source), -1) {
		routes = append(routes, fill.Replace(found[1]))
	}
	require.GreaterOrEqual(t, len(routes), 9)
	return routes
}

// form returns a form that every route accepts.
func (h portalFixture) form() string {
	return url.Values{"url": {h.receiver.URL + "/changed"}, "since": {"2020-01-01T00:00:00Z"}}.Encode()
}

// state is all that a route could change.
func (h portalFixture) state() []string {
	return []string{h.Call("GET /endpoints", "").Body, h.Call("GET /deliveries", "").Body, h.Call("GET /recoveries/"+h.job.ID, "").Body}
}

// This shows that the other tests' requests are rejected because of who sends them, not because they are malformed.
func theOwnerReachesEveryRoute(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	h := newPortalFixture(t, tenant)
	for i := range h.routes(t, "GET|POST") {
		route := h.routes(t, "GET|POST")[i]
		if strings.HasSuffix(route, "/repair") {
			h = newPortalFixture(t, s.NewTenant(t))
			h.DamageCredentials(h.endpoint.ID)
			route = h.routes(t, "GET|POST")[i]
		}
		if strings.HasSuffix(route, "token") {
			route = strings.Replace(route, h.endpoint.ID, h.CreateEndpoint("", `"kind": "pull"`).ID, 1)
		}
		assert.Contains(t, []int{http.StatusOK, http.StatusSeeOther}, h.OpenPortal("").Do(route, h.form()).Status, route)
		if strings.HasSuffix(route, "/delete") || strings.HasSuffix(route, "/disable") {
			h = newPortalFixture(t, s.NewTenant(t))
		}
	}
}

func aTenantReachesNothingOfAnother(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	other := newPortalFixture(t, s.NewTenant(t))
	own := tenant.CreateEndpoint(other.receiver.URL)
	before, visitor := other.state(), tenant.OpenPortal("")
	visiting := rig.NewVisitor(t, other.PortalURL()).With(visitor.Cookie)

	for _, route := range other.routes(t, "GET|POST") {
		response := visiting.Do(route, other.form())
		assert.Equal(t, http.StatusUnauthorized, response.Status, "%s on the other's path", route)
		assert.NotContains(t, response.Body, privateText, route)

		response = visitor.Do(route, other.form())
		assert.NotContains(t, response.Body, privateText, route)
		if namesAnID := strings.Contains(route, "_"); namesAnID {
			assert.Equal(t, http.StatusNotFound, response.Status, "%s with the other's id", route)
		}
	}
	for _, path := range []string{
		"/deliveries?endpoint_id=" + other.endpoint.ID, "/deliveries?event_id=one", "/deliveries?event_id=one&endpoint_id=" + other.endpoint.ID,
		"/deliveries?q=one", "/deliveries?q=total", "/deliveries?q=" + other.endpoint.ID, "/endpoints/" + own.ID + "?test=" + other.failed.ID,
	} {
		assert.NotContains(t, visitor.Page(path), other.failed.ID, path)
	}
	preview := "transform=data&sample=" + other.failed.ID
	assert.Contains(t, other.OpenPortal("").Do("POST /preview", preview).Body, privateText)
	assert.Contains(t, visitor.Do("POST /preview", preview).Body, "no longer kept")
	assert.Equal(t, http.StatusUnauthorized, visiting.Do("POST /enter", "token="+visitor.Cookie.Value).Status)
	assert.Equal(t, before, other.state())
	assert.Len(t, other.receiver.Requests(), 1)
}

func aReadOnlyLinkChangesNothing(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	h := newPortalFixture(t, tenant)
	before, visitor := h.state(), tenant.OpenPortal(`{"read_only": true}`)
	for _, route := range h.routes(t, "GET|POST") {
		response := visitor.Do(route, h.form())
		if strings.HasPrefix(route, "POST") || strings.HasSuffix(route, "/new") || strings.HasSuffix(route, "/edit") || strings.HasSuffix(route, "/repair") {
			assert.Equal(t, http.StatusForbidden, response.Status, route)
		} else {
			assert.Equal(t, http.StatusOK, response.Status, route)
		}
		assert.NotContains(t, html.UnescapeString(response.Body), h.endpoint.Secret, route)
		assert.NotContains(t, response.Body, headerValue, route)
	}
	assert.Equal(t, before, h.state())
	assert.Len(t, h.receiver.Requests(), 1)
}

func crossSitePostsAreRefused(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	h := newPortalFixture(t, tenant)
	before, visitor := h.state(), tenant.OpenPortal("")
	for _, header := range []http.Header{
		{"Sec-Fetch-Site": {"cross-site"}}, {"Sec-Fetch-Site": {"same-site"}}, {"Origin": {"https://other.example"}}, {"Origin": {"null"}},
	} {
		visitor.Header = header
		for _, route := range h.routes(t, "POST") {
			assert.Equal(t, http.StatusForbidden, visitor.Do(route, h.form()).Status, "%s with %v", route, header)
		}
	}
	assert.Equal(t, before, h.state())
	visitor.Header = http.Header{"Origin": {s.API}}
	assert.Equal(t, http.StatusSeeOther, visitor.Do("POST /endpoints/new", h.form()).Status)
}

func aPartnerCannotChooseAProfile(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	address, visitor := rig.NewReceiver(t, http.StatusOK).URL, tenant.OpenPortal("")
	form := url.Values{"url": {address}, "profile": {"standard"}}.Encode()
	e := tenant.CreateEndpoint(address, `"profile": "nexor"`)
	require.Equal(t, http.StatusSeeOther, visitor.Do("POST /endpoints/"+e.ID+"/edit", form).Status)
	require.Equal(t, http.StatusSeeOther, visitor.Do("POST /endpoints/new", form).Status)

	var names []string
	for _, e := range rig.Decode[rig.List[rig.Endpoint]](t, tenant.Call("GET /endpoints", ""), http.StatusOK).Items {
		names = append(names, e.Profile)
	}
	assert.ElementsMatch(t, []string{"nexor", "localoy"}, names)
}

func aPartnerCannotUndoASuspension(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	h, visitor := newPortalFixture(t, tenant), tenant.OpenPortal("")
	endpoint := "POST /endpoints/" + h.endpoint.ID
	tenant.Switch(h.endpoint.ID, "suspend")
	// Neither may turn the suspension into something that Enable undoes.
	visitor.Do(endpoint+"/disable", "")
	visitor.Do(endpoint+"/edit", h.form())

	for _, route := range []string{
		endpoint + "/enable", endpoint + "/delete", endpoint + "/test", endpoint + "/recover", "POST /deliveries/" + h.failed.ID + "/replay",
	} {
		assert.Equal(t, http.StatusConflict, visitor.Do(route, h.form()).Status, route)
	}
	assert.Equal(t, "suspended", tenant.Endpoint(h.endpoint.ID).DisabledReason)
	assert.Len(t, h.receiver.Requests(), 1)
	assert.NotContains(t, visitor.Page("/deliveries/"+h.failed.ID), "Enable the endpoint to replay")
	assert.Equal(t, "enabled", tenant.Switch(h.endpoint.ID, "enable").Status, "an operator can")
}

func aReadOnlyLinkShowsNoTokenOfAURL(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	const inLogin, inQuery = "token-in-login", "token-in-query"
	address := strings.Replace(rig.NewReceiver(t, http.StatusBadRequest).URL, "://", "://"+inLogin+"@", 1)
	h := portalFixture{endpoint: tenant.CreateEndpoint(address + "/in?key=" + inQuery)}
	tenant.Publish("one")
	h.failed = tenant.AwaitOne("status=failed")

	visitor := tenant.OpenPortal(`{"read_only": true}`)
	for _, route := range h.routes(t, "GET") {
		page := visitor.Do(route, "").Body
		assert.False(t, strings.Contains(page, inLogin) || strings.Contains(page, inQuery), route)
	}
	assert.Contains(t, visitor.Page("/"), "/********")
	assert.Contains(t, tenant.OpenPortal("").Page("/endpoints/"+h.endpoint.ID+"/edit"), inQuery, "who may edit it sees it")
}
