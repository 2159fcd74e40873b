package endpoint_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

func TestAContactIsOnePlainAddress(t *testing.T) {
	for _, address := range []string{"", "ops@example.com", "Kim.O'Neil+hooks@mail.example.co.uk"} {
		require.NoError(t, endpoint.CheckContactEmail(address))
	}
	for _, address := range []string{
		"ops", "Kim <kim@example.com>", "<kim@example.com>", "a@example.com, b@example.com", "a@example.com\r\nBcc: b@example.com",
		"a@example.com (Kim)", `"a b"@example.com`, "a@[127.0.0.1]", "kim@zürich.example", strings.Repeat("a", 250) + "@example.com",
	} {
		require.Error(t, endpoint.CheckContactEmail(address), address)
	}
}

func TestAnExternalIDIsVisibleText(t *testing.T) {
	require.NoError(t, endpoint.CheckExternalID("Hook 7/Zürich"))
	for _, id := range []string{" 7", "7\x00", "a\nb", "\xff", strings.Repeat("a", 257)} {
		require.Error(t, endpoint.CheckExternalID(id), id)
	}
}
