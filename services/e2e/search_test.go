package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

// patientReads keeps a slow machine from failing a search, which makes several queries.
const patientReads = "--max-read-time=1m"

func TestSearch(t *testing.T) {
	t.Parallel()
	runScenarios(t, start(t, patientReads), searchTakesIDsKeysAndText, searchTakesIDsInAnyCase, searchKeepsTenantsApart, badSearchesAreExplained, aSearchThatStopsEarlyGoesOn,
		theCommandLineSearches, anEventThatNobodyGotIsFound, theConsoleSearchesWithoutScript)
}

// findAll follows a search to its end, and returns "event id by match" for each result.
func findAll(tenant *rig.Tenant, q, filters string) (found []string) {
	for _, d := range tenant.Deliveries("q=" + url.QueryEscape(q) + filters) {
		found = append(found, d.EventID+" by "+d.MatchedBy)
	}
	return found
}

func searchTakesIDsKeysAndText(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	receiver := rig.NewReceiver(t, http.StatusOK)
	e := tenant.CreateEndpoint(receiver.URL, `"external_id": "shop-hook"`, `"profile": "standard"`)
	tenant.Post(tenant.KeyedEvent("order.paid", "keyed", `{"order_number": 1042}`, "1042", "Kim@Example.com"))
	keyed := tenant.AwaitOne("status=delivered")
	tenant.Post(tenant.Event("order.shipped", "unkeyed", `{"order_number":1042,"to":"Zo\u00eb M\u00fcller"}`))
	tenant.Await(2, "status=delivered")
	tenant.Post(tenant.Event("order.paid", "other", `{"order_number":7,"total":210425}`))
	tenant.Await(3, "status=delivered")
	assert.Equal(t, []string{"1042", "Kim@Example.com"}, keyed.SearchKeys)

	order := []string{"keyed by search_key", "unkeyed by payload"}
	ofEndpoint := []string{"other by endpoint", "unkeyed by endpoint", "keyed by endpoint"}
	for q, want := range map[string][]string{
		keyed.ID: {"keyed by id"}, "OTHER": {"other by event_id"}, e.ID: ofEndpoint, "shop-hook": ofEndpoint,
		receiver.Requests()[0].Header.Get("Webhook-Id"): {"keyed by event_id"},
		` "kim@example.COM" `:                           {"keyed by search_key"},
		"1042":                                          {"keyed by search_key", "other by payload", "unkeyed by payload"},
		"order 1042":                                    order, "#1042": order, "ZOË MÜLLER": {"unkeyed by payload"},
		`"total": 210425,`: {"other by payload"}, "%": nil, "' OR 1=1 --": nil,
	} {
		assert.Equal(t, want, findAll(tenant, q, ""), q)
	}
	assert.Equal(t, order[1:], findAll(tenant, "1042", "&event_type=order.shipped"))
	assert.Equal(t, order[:1], findAll(tenant, "1042", "&event_id=keyed&status=delivered&endpoint_id="+e.ID))
	assert.Empty(t, findAll(tenant, "1042", "&status=failed"))
	assert.NotContains(t, tenant.OpenPortal("").Page("/deliveries?q=shop-hook"), keyed.ID, "a partner is not shown external ids")
}

func searchTakesIDsInAnyCase(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	e, other := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL), s.NewTenant(t)
	generated := tenant.Post(fmt.Sprintf(`{"tenant": %q, "type": "order.paid", "data": {}}`, tenant.Name))
	d := tenant.AwaitOne("status=delivered")
	tenant.Publish("Order-aB1")
	tenant.Await(2, "status=delivered")
	for id, want := range map[string][]string{
		d.ID: {generated + " by id"}, generated: {generated + " by event_id"}, "Order-aB1": {"Order-aB1 by event_id"},
		e.ID: {"Order-aB1 by endpoint", generated + " by endpoint"},
	} {
		assert.Equal(t, want, findAll(tenant, strings.ToLower(id), ""), id)
		assert.Equal(t, want, findAll(tenant, strings.ToUpper(id), ""), id)
		assert.Empty(t, findAll(other, strings.ToLower(id), ""), id)
	}
}

func searchKeepsTenantsApart(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	other, key, text := s.NewTenant(t), "key-"+tenant.Name, "text-"+tenant.Name
	for _, each := range []*rig.Tenant{tenant, other} {
		each.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL + tokenPath)
		each.Post(each.KeyedEvent("order.paid", "one", `"`+text+`"`, key))
		each.AwaitOne("status=delivered")
	}
	read := newKey(t, s, `"scopes": ["read"]`)
	tenantsOf := func(query string) (names []string) {
		response := read.call(t, s, "GET /v1/deliveries?"+query, "")
		assertNoURL(t, response.Body, query)
		for _, d := range rig.Decode[rig.Found](t, response, http.StatusOK).Items {
			names = append(names, d.Tenant)
		}
		return names
	}
	for _, q := range []string{key, text} {
		assert.Len(t, findAll(tenant, q, ""), 1)
		assert.Equal(t, []string{other.Name, tenant.Name}, tenantsOf("limit=2&q="+q))
		assert.Equal(t, []string{other.Name, tenant.Name}, tenantsOf("limit=2&event_id=one&event_type=order.paid&q="+q))
		assert.Equal(t, []string{tenant.Name}, tenantsOf("q="+q+"&tenant="+tenant.Name))
	}
	foreign := other.AwaitOne("")
	assert.Empty(t, findAll(tenant, foreign.ID, ""))
	assert.Empty(t, findAll(tenant, foreign.EndpointID, ""))
	assert.Empty(t, findAll(tenant, text, "&endpoint_id="+foreign.EndpointID))
	assert.NotContains(t, s.Output(), text)
}

func badSearchesAreExplained(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	for query, cause := range map[string]string{
		"q=" + strings.Repeat("x", 257): "q: has 257 characters; the limit is 256",
		"q=a%00":                        "q: must be UTF-8 text without NUL",
		"q=a%ff":                        "q: must be UTF-8 text without NUL",
		"q=+%22%22":                     "q: has nothing to search for",
		"q=a&cursor=text_a":             "cursor: is not a next_cursor of this list",
		"q=a&endpoint_id=a":             "endpoint_id: is not an endpoint's id",
	} {
		assert.Equal(t, cause, rig.ProblemDetail(t, tenant.Call("GET /deliveries?"+query, ""), http.StatusUnprocessableEntity))
		assert.Equal(t, cause, rig.ProblemDetail(t, s.Call(t, "GET /v1/deliveries?"+query, ""), http.StatusUnprocessableEntity))
	}
	assert.Contains(t, rig.ProblemDetail(t, s.Call(t, "GET /v1/deliveries", ""), http.StatusUnprocessableEntity), "q: required")
}

func aSearchThatStopsEarlyGoesOn(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	newest, oldest := tenant.RecordLongLog(s.Store(t), tenant.CreateEndpoint(unused))

	first := rig.Decode[rig.Found](t, tenant.Call("GET /deliveries?q=A-1042", ""), http.StatusOK)
	require.Len(t, first.Items, 1)
	assert.True(t, first.StoppedEarly)
	assert.True(t, first.SearchedBackTo.After(tenant.Delivery(oldest).CreatedAt))
	byID := rig.Decode[rig.Found](t, tenant.Call("GET /deliveries?q="+newest, ""), http.StatusOK)
	assert.Equal(t, rig.Found{List: rig.List[rig.Delivery]{Items: byID.Items[:1]}}, byID, "an id of ours needs no scan")

	all := collect(t, connect(t, s).Deliveries(t.Context(), tenant.Name, client.DeliveryFilter{Query: "A-1042"}))
	require.Len(t, all, 2)
	assert.Equal(t, []string{newest, oldest}, []string{all[0].ID, all[1].ID})

	quick := tryAdmin(t, s, "search", "A-1042", "--tenant", tenant.Name)
	assert.Zero(t, quick.Status)
	assert.Contains(t, quick.Stdout, newest)
	assert.NotContains(t, quick.Stdout, oldest)
	assert.Contains(t, quick.Stderr, "--deep")
	assert.Contains(t, runAdmin(t, s, "search", "A-1042", "--tenant", tenant.Name, "--deep"), oldest)
}

func theCommandLineSearches(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	number := "7" + tenant.Name
	tenant.Post(tenant.KeyedEvent("order.paid", "one", "1", number, "evil\u202etxt"))
	d := tenant.AwaitOne("status=delivered")

	table := runAdmin(t, s, "search", "order", number, "--status=delivered,failed", "--since=1h")
	assert.Regexp(t, fmt.Sprintf(`%s .* %s +order.paid +one +delivered +search_key +%s, evil\\u202etxt`, d.ID, tenant.Name, number), table)
	var printed rig.Delivery
	require.NoError(t, json.Unmarshal([]byte(runAdmin(t, s, "search", d.ID, "--json")), &printed))
	assert.Equal(t, d.SearchKeys, printed.SearchKeys)
	assert.Contains(t, runAdmin(t, s, "find-event", "one", "--tenant", tenant.Name), "Search keys: "+number+`, evil\u202etxt`)

	none := tryAdmin(t, s, "search", number, "--tenant", tenant.Name, "--status=failed")
	assert.Equal(t, 1, none.Status)
	assert.Contains(t, none.Stderr, "no delivery has that id")
	bound := newKey(t, s, fmt.Sprintf(`"scopes": ["read"], "tenant": %q`, tenant.Name))
	assert.Contains(t, rig.Command(t, nil, "search", number, "--tenant", tenant.Name, "--url="+s.API, "--api-key="+bound.Key).Stdout, d.ID)
}
