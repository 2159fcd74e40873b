package e2e_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

var furtherLink = regexp.MustCompile(`id="further" rel="next" href="/console([^"]+)"`)

// searchConsole follows a search to its end as a browser without script would, and returns all of its pages.
func searchConsole(visitor rig.Visitor, query string) (pages string) {
	for path := "/search?" + query; ; {
		page := visitor.Page(path)
		pages += page
		link := furtherLink.FindStringSubmatch(page)
		if link == nil {
			return pages
		}
		path = html.UnescapeString(link[1])
	}
}

func anEventThatNobodyGotIsFound(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	number, api := "8"+tenant.Name, connect(t, s)
	search := client.EventFilter{Query: "order " + number, Tenant: tenant.Name}
	amongDead := client.DeadLetterFilter{Query: search.Query, Tenant: tenant.Name}
	// The tenant has no endpoint at all.
	tenant.Post(tenant.KeyedEvent("order.paid", "keyed", "1", number))
	tenant.Post(tenant.Event("order.shipped", "unkeyed", fmt.Sprintf(`{"order": %q}`, number)))
	s.Produce(t, fmt.Sprintf(`{"tenant": %q, "id": "typeless", "data": {"order": %q}}`, tenant.Name, number))
	rig.Until(t, "both events and the dead letter", func() (int, bool) {
		count := len(collect(t, api.Events(t.Context(), search))) + len(collect(t, api.DeadLetters(t.Context(), amongDead)))
		return count, count == 3
	})
	events, letter := collect(t, api.Events(t.Context(), search)), collect(t, api.DeadLetters(t.Context(), amongDead))[0]
	assert.Equal(t, []string{"keyed", "search_key", "unkeyed", "payload"}, []string{events[0].ID, events[0].MatchedBy, events[1].ID, events[1].MatchedBy})
	assert.False(t, events[0].Matched)
	assert.Equal(t, "keyed", must(api.EventStory(t.Context(), events[0].Ref, ""))(t).ID)
	assert.Equal(t, "payload", letter.MatchedBy)

	table := runAdmin(t, s, "search", "order", number, "--tenant", tenant.Name, "--deep")
	assert.Regexp(t, `(?s)no endpoint wanted.*\nkeyed .* search_key.*\nunkeyed .*Dead letters.*`+letter.ID, table)
	assert.Equal(t, 3, strings.Count(runAdmin(t, s, "search", "order", number, "--tenant", tenant.Name, "--deep", "--json"), "\n"))
	assert.Equal(t, 1, tryAdmin(t, s, "search", number, "--tenant", tenant.Name, "--event-type=other").Status)

	visitor := s.OpenConsole(t, newKey(t, s, `"scopes": ["read"]`).Key)
	pages := searchConsole(visitor, "tenant="+tenant.Name+"&q="+url.QueryEscape(search.Query))
	assert.Equal(t, 2, strings.Count(pages, "Sent to nobody"))
	assert.Contains(t, pages, `href="/console/dead-letters/`+letter.ID)
	assert.Equal(t, "/console/dead-letters/"+letter.ID, visitor.Do("GET /search?q="+letter.ID, "").Header.Get("Location"))

	require.Equal(t, http.StatusOK, tenant.Call("DELETE /events/unkeyed/payload", "").Status)
	assert.Len(t, collect(t, api.Events(t.Context(), search)), 1)
}

func theConsoleSearchesWithoutScript(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL+"/private-path", `"external_id": "hook-`+tenant.Name+`"`)
	tenant.Publish(eventIDs(30)...)
	d := tenant.Await(30, "status=delivered")[0]
	key := newKey(t, s, `"scopes": ["read"]`)
	visitor := s.OpenConsole(t, key.Key)

	assert.Equal(t, 30, strings.Count(searchConsole(visitor, "tenant="+tenant.Name+"&q=%7B"), "Delivered to 1"))
	assert.Contains(t, visitor.Page("/search?q="+strings.ToUpper(tenant.Name[1:])), `href="/console/tenants/`+tenant.Name+`"`)
	byExternalID := visitor.Page("/search?q=hook-" + tenant.Name)
	assert.Contains(t, byExternalID, "/endpoints/"+e.ID)
	events := key.call(t, s, "GET /v1/events?tenant="+tenant.Name+"&q="+d.EventID, "").Body
	assert.Contains(t, events, d.ID)
	assert.NotContains(t, byExternalID+events, "private-path")
	for id, path := range map[string]string{d.ID: "/deliveries/", e.ID: "/endpoints/"} {
		assert.Equal(t, "/console/tenants/"+tenant.Name+path+id, visitor.Do("GET /search?q="+strings.ToLower(id), "").Header.Get("Location"))
	}

	for query, says := range map[string]string{
		"q=%00": "without NUL", "q=a&tenant=a+b": "tenant-problem", "q=a&since=soon": "is not a time", "q=a&events=x": "no such page",
		"q=a&since=2026-01-02&until=2026-01-01": "later than From",
	} {
		answer := visitor.Do("GET /search?"+query, "")
		assert.Equal(t, http.StatusUnprocessableEntity, answer.Status, query)
		assert.Contains(t, answer.Body, says, query)
	}
	for path, says := range map[string]string{
		"events": "id: is required", "events?id=a&q=a": "does not go with q", "events?q=%00": "without NUL", "events?q=a&cursor=text_x": "cursor",
		"dead-letters?q=+": "nothing to search for",
	} {
		assert.Contains(t, rig.ProblemDetail(t, key.call(t, s, "GET /v1/"+path, ""), http.StatusUnprocessableEntity), says, path)
	}
}
