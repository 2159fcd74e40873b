package admincli

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
)

func TestAnInterruptedSearchShowsWhatItFoundAndWhereToGoOn(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	pages := map[string]string{
		"": `{"items": [], "next_cursor": "a", "stopped_early": true, "searched_back_to": "2026-03-02T00:00:00Z"}`,
		"a": `{"items": [{"id": "dlv_1", "matched_by": "payload", "search_keys": ["\u001b[2J"]}],
			"next_cursor": "b", "stopped_early": true, "searched_back_to": "2026-03-01T14:00:00.5Z"}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, known := pages[r.URL.Query().Get("cursor")]
		if !known {
			interrupt()
			<-r.Context().Done()
		}
		_, _ = io.WriteString(w, page)
	}))
	defer server.Close()
	api, err := apiclient.New(server.URL, "key")
	require.NoError(t, err)

	var out strings.Builder
	err = (&Client{API: api, Out: &out, Err: io.Discard}).Search(ctx, SearchQuery{Text: "kim", Statuses: []string{"failed"}}, 0)
	require.EqualError(t, err, "interrupted; to go on, add --until 2026-03-01T14:00:01Z")
	assert.Regexp(t, `dlv_1 .* payload +\\x1b\[2J`, out.String())
}

func TestALongSearchReadsThePayloadsOnce(t *testing.T) {
	const newer, older = `{"id":"dlv_2","matched_by":"payload"}`, `{"id":"dlv_1","matched_by":"payload"}`
	pages := map[string]string{
		"/v1/deliveries ":  `{"items": [` + newer + `], "next_cursor": "a", "stopped_early": true, "searched_back_to": "2026-03-02T00:00:00Z"}`,
		"/v1/deliveries a": `{"items": [` + older + `]}`,
		"/v1/events ":      `{"items": [{"matched": true, "matched_by": "payload", "deliveries": [{"id":"dlv_2"}, {"id":"dlv_1"}]}]}`,
	}
	for key, want := range map[string][]string{
		"all-tenants": {"/v1/deliveries ", "/v1/events ", "/v1/dead-letters "},
		"one-tenant":  {"/v1/deliveries ", "/v1/events ", "/v1/deliveries ", "/v1/deliveries a"},
	} {
		var asked []string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			page := r.URL.Path + " " + r.URL.Query().Get("cursor")
			if asked = append(asked, page); key == "one-tenant" && r.URL.Path == "/v1/events" {
				w.WriteHeader(http.StatusForbidden)
			}
			_, _ = io.WriteString(w, cmp.Or(pages[page], "{}"))
		}))
		api, err := apiclient.New(server.URL, key)
		require.NoError(t, err)

		var out strings.Builder
		require.NoError(t, (&Client{API: api, Out: &out, Err: io.Discard, JSON: true}).Search(t.Context(), SearchQuery{Text: "kim"}, 0))
		server.Close()
		assert.Equal(t, []string{newer, older}, strings.Fields(out.String()), key)
		assert.Equal(t, want, asked, key)
	}
}

func TestASearchSaysOnceThatThereIsMore(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"items": [{"matched_by": "payload"}], "next_cursor": "a"}`)
	}))
	defer server.Close()
	api, err := apiclient.New(server.URL, "key")
	require.NoError(t, err)

	var notes strings.Builder
	require.NoError(t, (&Client{API: api, Out: io.Discard, Err: &notes}).Search(t.Context(), SearchQuery{Text: "kim"}, 1))
	assert.Equal(t, "Only the first 1 are shown; --limit 0 shows all.\n", notes.String())
}
