package rig

import (
	"fmt"
	"net/http"
	"testing"
)

// NewKey makes an API key with one scope, which is also its name, and returns its text.
func (s *System) NewKey(tb testing.TB, scope string) string {
	tb.Helper()
	body := fmt.Sprintf(`{"name": %q, "scopes": [%[1]q]}`, scope)
	return Decode[struct{ Key string }](tb, s.Call(tb, "POST /v1/keys", body), http.StatusCreated).Key
}
