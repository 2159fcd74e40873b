package admincli

import (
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
	err = (&Client{API: api, Out: &out, Err: io.Discard}).Search(ctx, SearchQuery{Text: "kim"}, 0)
	require.EqualError(t, err, "interrupted; to go on, add --until 2026-03-01T14:00:01Z")
	assert.Regexp(t, `dlv_1 .* payload +\\x1b\[2J`, out.String())
}
