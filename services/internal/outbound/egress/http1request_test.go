package egress

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestARequestIsWrittenAsNetHTTPWritesItOrRefused(t *testing.T) {
	names := rapid.OneOf(rapid.StringMatching(`[A-Za-z][a-z-]{0,6}[ :\n]?`), rapid.SampledFrom([]string{"Content-Length", "Host", "Transfer-Encoding"}))
	rapid.Check(t, func(t *rapid.T) {
		body := strings.Repeat("x", rapid.IntRange(1, 3*maxSmallBodyBytes).Draw(t, "size"))
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost,
			"https://shop.test:8443"+rapid.StringMatching(`(/[a-z|é]{0,4}){0,2}(\?[a-z=&|]{0,5})?`).Draw(t, "path"), strings.NewReader(body))
		require.NoError(t, err)
		request.Header = rapid.MapOfN(names, rapid.SliceOfN(rapid.StringMatching(`[ a-zé\t]{0,5}[\r\n\x00]{0,1}?`), 0, 2), 0, 3).Draw(t, "headers")
		request.Header.Set("User-Agent", rapid.SampledFrom([]string{"Hookferry", ""}).Draw(t, "agent"))

		unsafe := false
		for name, values := range request.Header {
			unsafe = unsafe || strings.ContainsAny(name, " :\n") || strings.ContainsAny(strings.Join(values, ""), "\r\n\x00")
		}
		if require.Equal(t, unsafe, checkRequest(request) != nil); unsafe {
			return
		}
		var want, got strings.Builder
		require.NoError(t, request.Write(&want))
		request.Body = io.NopCloser(strings.NewReader(body))
		require.NoError(t, writeRequest(&got, request))
		require.Equal(t, want.String(), got.String())
	})
}
