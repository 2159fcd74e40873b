package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestTextThatAnErrorQuotesCannotControlTheTerminal(t *testing.T) {
	t.Parallel()
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"detail": "no such key: \u001b[2J\rfine\nsecond line"}`, http.StatusConflict)
	}))
	defer api.Close()
	result := rig.Command(t, nil, "tenants", "--url="+api.URL, "--api-key=any")
	assert.Equal(t, "hookferry: no such key: \\x1b[2J\\rfine\nsecond line\n", result.Stderr)
}
