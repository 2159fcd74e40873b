package credentials_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

var prefixes = []string{"X-Localoy", "X-Acme"}

func TestAcceptedHeaders(t *testing.T) {
	clean, err := credentials.CleanHeaders(map[string]string{"user-agent": " shop/1 ", "AUTHORIZATION": "Bearer a", "X-Acme-Shop": ""}, prefixes)
	require.NoError(t, err)
	require.Equal(t, map[string]string{"user-agent": "shop/1", "AUTHORIZATION": "Bearer a", "X-Acme-Shop": ""}, clean)

	clean, err = credentials.CleanHeaders(nil, prefixes)
	require.NoError(t, err)
	require.Empty(t, clean)
}

func TestRefusedHeaderNames(t *testing.T) {
	for want, names := range map[string][]string{
		"controls how the request is sent": {"Host", "content-length", "TRANSFER-ENCODING", "Connection", "Content-Type", "Expect"},
		"is reserved":                      {"x-localoy-signature", "X-ACME-Event-Id", "X-Acme-Delivery-Attempt", "Webhook-Signature", "webhook-id"},
		"is not a header name":             {"", "X Key", "X-Ü", "X\r\nY", "Authorization: hunter2"},
	} {
		for _, name := range names {
			_, err := credentials.CleanHeaders(map[string]string{name: "hunter2"}, prefixes)
			require.ErrorContains(t, err, want, name)
			require.NotContains(t, err.Error(), "hunter2")
		}
	}
}

func TestRefusedHeaderValues(t *testing.T) {
	for _, ending := range []string{"\r", "\n", "\r\nX-Other: 1", "\x00", "\x7f", "\xff"} {
		_, err := credentials.CleanHeaders(map[string]string{"X-Key": "hunter2" + ending}, prefixes)
		require.ErrorContains(t, err, `the value of header "X-Key"`)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestRefusedHeaderSets(t *testing.T) {
	many := map[string]string{}
	for i := range 33 {
		many["X-"+strconv.Itoa(i)] = "1"
	}
	for want, headers := range map[string]map[string]string{
		"are the same header": {"X-Key": "1", "x-key": "2"},
		"the limit is 32":     many,
		"the limit is 8192":   {"X-Key": strings.Repeat("a", 8192)},
	} {
		_, err := credentials.CleanHeaders(headers, prefixes)
		require.ErrorContains(t, err, want)
	}
}
