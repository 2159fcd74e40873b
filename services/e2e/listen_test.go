package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const listenSecret = "whsec_dGhlIHNlY3JldCBvZiB0aGlzIHRlc3Qh"

func TestListen(t *testing.T) {
	t.Parallel()
	runScenarios(t, start(t), listenFailsFirstAndVerifiesBothSchemes, listenRefusesAnotherSecret, listenOutlastsATimeout)
}

func startListen(t *testing.T, flags ...string) (p *rig.Process, url string) {
	t.Helper()
	p = rig.LaunchAsync(t, append([]string{"listen", "--address=127.0.0.1:0"}, flags...)...)
	return p, p.AwaitOutput(`http://127\.0\.0\.1:\d+`)
}

func listenFailsFirstAndVerifiesBothSchemes(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	p, url := startListen(t, "--secret="+listenSecret, "--fail-first=1", "--status=503")
	secret := fmt.Sprintf(`"secret": %q`, listenSecret)
	tenant.CreateEndpoint(url+"/one", quick, secret)
	tenant.CreateEndpoint(url+"/two", `"profile": "polite"`, secret)
	tenant.Post(tenant.Event("order.paid", "one", "{\"note\": \"\u009b2J\"}"))
	tenant.Await(2, "status=delivered")
	p.Stop()

	assert.Equal(t, 1, strings.Count(p.Output(), "-> 503"))
	assert.Contains(t, p.Output(), "POST /one -> 200, timestamped signature verified")
	assert.Contains(t, p.Output(), "POST /two -> 200, standard signature verified")
	assert.Contains(t, p.Output(), `"note": "\u009b2J"`)
	assert.NotContains(t, p.Output(), listenSecret)
}

func listenRefusesAnotherSecret(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	_, url := startListen(t, "--secret-file="+rig.File(t, listenSecret+"\n"))
	tenant.CreateEndpoint(url, once)
	tenant.Publish("one")
	response := tenant.AwaitOne("status=failed").Attempts[0].Response
	require.NotNil(t, response)
	assert.Equal(t, 401, response.Status)
	assert.Contains(t, response.Body, "no signature matches")
}

func listenOutlastsATimeout(t *testing.T, _ *rig.System, tenant *rig.Tenant) {
	p, url := startListen(t, "--delay=5m")
	tenant.CreateEndpoint(url, `"profile": "brief"`)
	tenant.Publish("one")
	assert.Nil(t, tenant.AwaitOne("status=failed").Attempts[0].Response)
	p.AwaitOutput("signature not checked")
	p.Stop()
}

func TestListenRefusesBadFlags(t *testing.T) {
	t.Parallel()
	for flags, want := range map[string]string{
		"--status=99":                                    "--status must be from 200 to 599",
		"--fail-first=-1":                                "--fail-first must be from 0",
		"--fail-first=1 --status=204":                    "--fail-first needs a --status that is a failure",
		"--forward-to=http://127.0.0.1:1":                "--forward-to needs --pull",
		"--pull=http://127.0.0.1:1/v1/pull/ep_1":         "--pull needs the endpoint's pull token",
		"--pull=http://127.0.0.1:1 --token=t":            "--pull must be the endpoint's pull URL",
		"--pull=x --token=t --forward-to=localhost:3000": "--forward-to must be a URL",
		"--delay=-1s":                                    "--delay must be from 0s",
		"--address=127.0.0.1:99999":                      "choose another address with --address",
	} {
		outcome := rig.Command(t, nil, strings.Fields("listen --address=127.0.0.1:0 "+flags)...)
		assert.Equal(t, 1, outcome.Status, flags)
		assert.Contains(t, outcome.Stderr, want)
	}
}
