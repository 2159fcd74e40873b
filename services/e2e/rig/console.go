package rig

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"
)

// ConsoleURL is where the console's pages begin.
func (s *System) ConsoleURL() string { return s.API + "/console" }

// OpenConsole signs in with an API key, and returns a visitor with the session.
func (s *System) OpenConsole(tb testing.TB, key string) Visitor {
	tb.Helper()
	visitor := NewVisitor(tb, s.ConsoleURL())
	answer := visitor.Do("POST /sign-in", url.Values{"key": {key}}.Encode())
	require.Equal(tb, http.StatusSeeOther, answer.Status, answer.Body)
	cookie, err := http.ParseSetCookie(answer.Header.Get("Set-Cookie"))
	require.NoError(tb, err)
	return visitor.With(cookie)
}
