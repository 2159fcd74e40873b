//go:build examples

package examples

import (
	"bufio"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/e2e/rig"
)

const secret, otherSecret = "whsec_dGhlIHNlY3JldCBvZiB0aGlzIHRlc3Qh", "whsec_YW5vdGhlciBzZWNyZXQgZW50aXJlbHkh"

func TestEachReceiverTakesOnlyWhatIsSigned(t *testing.T) {
	t.Parallel()
	// go run would leave its child behind when it is killed.
	built := filepath.Join(t.TempDir(), "receiver")
	output, err := program(t, "receivers", []string{"go", "build", "-o", built, "receiver.go"}).CombinedOutput()
	require.NoError(t, err, string(output))

	s := rig.Start(t)
	for language, args := range map[string][]string{"Go": {built}, "Python": {"python3", "receiver.py"}, "Node": {"node", "receiver.mjs"}} {
		for _, profile := range []string{"localoy", "standard"} {
			t.Run(language+" with "+profile, func(t *testing.T) {
				t.Parallel()
				url, printed := startReceiver(t, args)
				tenant := s.NewTenant(t)
				tenant.CreateEndpoint(url, fmt.Sprintf(`"profile": %q, "secret": %q`, profile, secret))
				tenant.Post(tenant.Event("order.paid", "one", `{"city": "Zürich"}`))
				require.Equal(t, "delivered", tenant.AwaitAttempts(1).Status)
				require.True(t, printed.Scan())
				assert.Contains(t, printed.Text(), `{"city": "Zürich"}`)

				tryForgeries(t, url, profile)
			})
		}
	}
}

func startReceiver(t *testing.T, args []string) (url string, printed *bufio.Scanner) {
	t.Helper()
	command := program(t, "receivers", args, "PORT=0", "WEBHOOK_SECRET="+secret)
	command.Stderr = t.Output()
	stdout, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // The test's context has killed it.
	printed = bufio.NewScanner(stdout)
	require.True(t, printed.Scan(), "the receiver did not start")
	return strings.TrimPrefix(printed.Text(), "listening at "), printed
}

func tryForgeries(t *testing.T, url, profile string) {
	t.Helper()
	const body = `{"total":1999}`
	now := time.Now()
	signed := func(at time.Time, secrets ...string) http.Header { return sign(t, profile, at, body, secrets) }
	for name, test := range map[string]struct {
		header http.Header
		body   string
		want   int
	}{
		"the first of two":  {signed(now, secret, otherSecret), body, http.StatusNoContent},
		"the second of two": {signed(now, otherSecret, secret), body, http.StatusNoContent},
		"a little late":     {signed(now.Add(-4*time.Minute), secret), body, http.StatusNoContent},
		"another secret":    {signed(now, otherSecret), body, http.StatusUnauthorized},
		"a changed body":    {signed(now, secret), `{"total":1998}`, http.StatusUnauthorized},
		"too old":           {signed(now.Add(-6*time.Minute), secret), body, http.StatusUnauthorized},
		"from the future":   {signed(now.Add(7*time.Minute), secret), body, http.StatusUnauthorized},
		"unsigned":          {http.Header{}, body, http.StatusUnauthorized},
		"malformed": {http.Header{
			"X-Localoy-Signature": {"t=²,v1=é"}, signature.HeaderTimestamp: {fmt.Sprint(now.Unix())}, signature.HeaderSignature: {"v1,é"},
		}, body, http.StatusUnauthorized},
	} {
		request := rig.NewRequest(t, url, "POST /", test.body)
		request.Header = test.header
		assert.Equal(t, test.want, rig.Send(t, request).Status, name)
	}
}

func sign(t *testing.T, profile string, at time.Time, body string, secrets []string) http.Header {
	t.Helper()
	if profile == "standard" {
		value, err := signature.SignStandard("one", at, []byte(body), secrets...)
		require.NoError(t, err)
		return http.Header{signature.HeaderID: {"one"}, signature.HeaderTimestamp: {fmt.Sprint(at.Unix())}, signature.HeaderSignature: {value}}
	}
	value, err := signature.SignTimestamped(at, []byte(body), secrets...)
	require.NoError(t, err)
	return http.Header{"X-Localoy-Signature": {value}}
}
