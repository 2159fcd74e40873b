package apiclient

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASlowAPIIsNotCalledUnreachable(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "1") }))
	defer server.Close()
	api, err := New(server.URL, "key")
	require.NoError(t, err)
	api.timeout = 0

	_, err = Get[int](t.Context(), api, "/")
	require.ErrorContains(t, err, "did not answer within 0s; the request may have taken effect")
	answer, err := Get[int](t.Context(), api.WaitingLonger(time.Minute), "/")
	require.NoError(t, err)
	assert.Equal(t, 1, answer)
}
