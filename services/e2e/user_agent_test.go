package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const userAgentProfiles = `
profiles:
  branded: {user_agent: "Acme-Webhooks/1.0 (+https://acme.example)"}
  child: {extends: branded}
  renamed: {extends: branded, user_agent: Acme-Beta}
  migrated:
    extends: branded
    legacy_signature: {header: X-Hmac, headers: {user-agent: Old-Sender}}
`

func TestUserAgentPrecedence(t *testing.T) {
	t.Parallel()
	s := rig.Start(t, "--config="+rig.File(t, userAgentProfiles))
	const branded, own = "Acme-Webhooks/1.0 (+https://acme.example)", `, "headers": {"user-agent": "Partner"}`
	for _, test := range []struct{ name, settings, want string }{
		{"default", `"profile": "localoy"`, "Hookferry/dev"},
		{"set by the profile", `"profile": "branded"`, branded},
		{"inherited", `"profile": "child"`, branded},
		{"replaced by an extending profile", `"profile": "renamed"`, "Acme-Beta"},
		{"the endpoint's header wins", `"profile": "branded"` + own, "Partner"},
		{"the legacy signature's header wins", `"profile": "migrated"`, "Old-Sender"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
			tenant.CreateEndpoint(receiver.URL, test.settings)
			tenant.Publish("one")
			assert.Equal(t, []string{test.want}, receiver.Await(1)[0].Header.Values("User-Agent"))
		})
	}
}

func TestBadUserAgentsAreRejected(t *testing.T) {
	t.Parallel()
	for _, value := range []string{`""`, `" "`, "null", `"Acme\r\nX-Other: 1"`, "Zürich/1.0", "[a, b]", "{a: b}", strings.Repeat("a", 257)} {
		outcome := rig.Command(t, nil, "validate", "--config", rig.File(t, "profiles:\n  acme:\n    user_agent: "+value))
		assert.Equal(t, 1, outcome.Status, value)
		assert.Contains(t, outcome.Stderr, "acme.user_agent", value)
		assert.Contains(t, outcome.Stderr, "like Acme-Webhooks/1.0: one line of up to 256 ASCII characters", value)
	}
}
