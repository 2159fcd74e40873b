//go:build browser

package browser

import (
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
