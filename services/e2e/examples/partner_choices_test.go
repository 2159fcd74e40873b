//go:build examples

package examples

import (
	"bufio"
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// guideFolder has the programs of the partners' page, saved as the page says.
type guideFolder struct{ path, page string }

func newGuideFolder(t *testing.T, flags ...string) guideFolder {
	t.Helper()
	g := guideFolder{t.TempDir(), rig.Command(t, nil, append([]string{"partner-guide", "--endpoint-kinds=http,pull,sqs,kafka"}, flags...)...).Stdout}
	for name, code := range map[string]string{
		"verify.py": g.code(t, "Verifying the signature") + g.code(t, "Signatures in a queue"), "receiver.py": g.code(t, "Order"),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(g.path, name), []byte(code), 0o600))
	}
	return g
}

// code returns the first Python after a heading.
func (g guideFolder) code(t *testing.T, heading string) string {
	t.Helper()
	_, section, _ := strings.Cut(g.page, "# "+heading+"\n")
	_, code, _ := strings.Cut(section, "```python\n")
	code, _, found := strings.Cut(code, "```")
	require.True(t, found, heading)
	return code
}

// run starts a program, and returns a function that waits for its next line.
func (g guideFolder) run(t *testing.T, code string, env ...string) (nextLine func() string) {
	t.Helper()
	command := program(t, "", []string{"python3", "-c", code}, append([]string{"PORT=0", "WEBHOOK_SECRET=" + secret}, env...)...)
	command.Dir, command.Stderr = g.path, t.Output()
	stdout, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // The test's context has killed it.
	printed := bufio.NewScanner(stdout)
	return func() string {
		require.True(t, printed.Scan(), "the program has ended")
		return printed.Text()
	}
}

// serve starts a section's receiver, and returns its host and port.
func (g guideFolder) serve(t *testing.T, heading string, env ...string) (address string, nextLine func() string) {
	t.Helper()
	nextLine = g.run(t, g.code(t, heading), env...)
	return "127.0.0.1:" + strings.TrimPrefix(nextLine(), "listening on port "), nextLine
}

func (g guideFolder) read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(g.path, name))
	require.NoError(t, err)
	return string(content)
}

const makeCertificates = `
new="openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
$new -subj /CN=authority -keyout ca.key -out ca.pem -addext keyUsage=keyCertSign
for name in server client; do
	$new -subj /CN=$name -keyout $name.key -out $name.pem -CA ca.pem -CAkey ca.key \
		-addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1
done
`

func TestThePartnerGuidesReceiverForEachChoiceGetsItsEvents(t *testing.T) {
	t.Parallel()
	s, guide := rig.Start(t), newGuideFolder(t)
	withSecret := fmt.Sprintf(`"secret": %q`, secret)

	// deliver publishes events of one key, and requires that they are printed in order and logged as delivered.
	deliver := func(t *testing.T, tenant *rig.Tenant, count int, nextLine func() string) {
		t.Helper()
		for i := range count {
			tenant.Post(fmt.Sprintf(`{"tenant": %q, "type": "payment.updated", "id": "e%d", "ordering_key": "pay-1", "data": {"step": %[2]d}}`, tenant.Name, i))
		}
		for i := range count {
			assert.Regexp(t, fmt.Sprintf(`^e%d .*"step": %[1]d\b`, i), nextLine())
		}
		tenant.Await(count, "status=delivered")
	}
	testOf := func(t *testing.T, tenant *rig.Tenant, e rig.Endpoint) string {
		t.Helper()
		return rig.Decode[rig.Delivery](t, tenant.Call("POST /endpoints/"+e.ID+"/test", ""), http.StatusOK).Status
	}

	t.Run("Order", func(t *testing.T) {
		t.Parallel()
		address, nextLine := guide.serve(t, "Order")
		tenant := s.NewTenant(t)
		tenant.CreateEndpoint("http://"+address, withSecret, `"ordered": true`)
		deliver(t, tenant, 20, nextLine)
		assert.Equal(t, "failed", testOf(t, tenant, tenant.CreateEndpoint("http://"+address)), "with another secret")
	})
	for _, profile := range []string{"localoy", "nexor", "standard"} {
		t.Run("Batches with "+profile, func(t *testing.T) {
			t.Parallel()
			address, nextLine := newGuideFolder(t, "--profile="+profile).serve(t, "Batches")
			tenant := s.NewTenant(t)
			e := tenant.CreateEndpoint("http://"+address, withSecret, `"profile": "`+profile+`", "ordered": true, "batch": {"max_events": 5, "max_wait": "200ms"}`)
			deliver(t, tenant, 10, nextLine)
			assert.Equal(t, "delivered", testOf(t, tenant, e))
			assert.Contains(t, nextLine(), "hookferry.test")
		})
	}
	t.Run("OAuth2", func(t *testing.T) {
		t.Parallel()
		address, nextLine := guide.serve(t, "OAuth2", "CLIENT_ID=us", "CLIENT_SECRET=a+long/password=")
		tenant := s.NewTenant(t)
		tenant.CreateEndpoint("http://"+address, withSecret,
			`"oauth2": {"token_url": "http://`+address+`/token", "client_id": "us", "client_secret": "a+long/password="}`)
		deliver(t, tenant, 1, nextLine)
		assert.Equal(t, "failed", testOf(t, tenant, tenant.CreateEndpoint("http://"+address, withSecret)), "without a token")
	})
	t.Run("Client certificates", func(t *testing.T) {
		t.Parallel()
		rig.Shell(t, guide.path, makeCertificates)
		address, nextLine := guide.serve(t, "Client certificates")
		tenant, authority := s.NewTenant(t), fmt.Sprintf(`"tls": {"ca": %q`, guide.read(t, "ca.pem"))
		tenant.CreateEndpoint("https://"+address, withSecret,
			authority+fmt.Sprintf(`, "client_certificate": %q, "client_key": %q}`, guide.read(t, "client.pem"), guide.read(t, "client.key")))
		deliver(t, tenant, 1, nextLine)
		assert.Equal(t, "failed", testOf(t, tenant, tenant.CreateEndpoint("https://"+address, withSecret, authority+"}")), "without a certificate")
	})
	t.Run("Pull", func(t *testing.T) {
		t.Parallel()
		tenant := s.NewTenant(t)
		e := rig.Decode[struct {
			URL   string `json:"pull_url"`
			Token string `json:"pull_token"`
		}](t, tenant.Call("POST /endpoints", `{"kind": "pull", "ordered": true, `+withSecret+`}`), http.StatusCreated)
		deliver(t, tenant, 3, guide.run(t, guide.code(t, "Pull"), "PULL_URL="+e.URL, "PULL_TOKEN="+e.Token))
	})
}

// checkQueued prints what is_signed says of a message that has waited for an hour, with and without that much tolerance.
const checkQueued = `
import json, os, time
from verify import is_signed
headers, body = json.loads(os.environ["HEADERS"]), os.environ["BODY"].encode()
later = time.time() + 3600
print(is_signed(headers, body, later, 7200), is_signed(headers, body, later, 300), is_signed(headers, body + b" ", later, 7200))
`

// The page's consumers for SQS and Kafka are those of examples/queues, which other tests run. Only their is_signed differs.
func TestThePartnerGuideVerifiesAMessageThatHasWaited(t *testing.T) {
	t.Parallel()
	config := "--config=" + rig.File(t, schemeProfiles)
	s := rig.Start(t, config)
	for _, name := range []string{"timestamped", "webhooks", "ed25519"} {
		tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
		e := tenant.CreateEndpoint(receiver.URL, `"profile": "`+name+`"`)
		tenant.Publish("one")
		arrival := receiver.Await(1)[0]
		var members []string
		for header, values := range arrival.Header {
			members = append(members, fmt.Sprintf("%q: %q", strings.ToLower(header), values[0]))
		}
		nextLine := newGuideFolder(t, config, "--profile="+name).run(t, checkQueued,
			"HEADERS={"+strings.Join(members, ",")+"}", "BODY="+arrival.Body, "WEBHOOK_SECRET="+cmp.Or(e.PublicKey, e.Secret))
		assert.Equal(t, "True False False", nextLine(), name)
	}
}
