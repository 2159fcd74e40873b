//go:build browser

package browser

import (
	"testing"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// signIn opens the console with an API key.
func (b tab) signIn(s *rig.System, key string) {
	b.t.Helper()
	b.open(s.ConsoleURL() + "/sign-in")
	b.fill("#key", key)
	b.follow("#sign-in")
}

// find uses the search box at the top of the console's pages.
func (b tab) find(text string) {
	b.t.Helper()
	b.fill("#find-q", text)
	b.follow("#find")
}

// startForConsole gives reads more time, because the console's tests must not fail on a busy machine.
func startForConsole(t *testing.T, flags ...string) *rig.System {
	t.Helper()
	return start(t, append(flags, "--max-read-time=1m")...)
}
