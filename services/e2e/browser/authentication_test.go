//go:build browser

package browser

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial/tlstest"
)

const clientSecret = "the-client-secret"

// bank takes batches, and wants both a client certificate and an access token.
type bank struct {
	url         string
	client      tlsdial.Files
	accepted    atomic.Int64
	givesTokens atomic.Bool
}

func newBank(t *testing.T) *bank {
	t.Helper()
	authority, mux := tlstest.NewAuthority(t), http.NewServeMux()
	k := &bank{client: authority.Issue(t, "payments "+markup)}
	k.givesTokens.Store(true)
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		if id, secret, _ := r.BasicAuth(); !k.givesTokens.Load() || id != "shop" || secret != clientSecret || r.FormValue("scope") != "hooks it's" {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"token_type": "Bearer", "access_token": "a\/token", "expires_in": 3600}`)
	})
	mux.HandleFunc("POST /hooks", func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Header.Get("Authorization") != "Bearer a/token" || !strings.HasPrefix(string(body), "[{") {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		k.accepted.Add(1)
	})
	own := authority.Issue(t, "bank")
	pair, err := tls.LoadX509KeyPair(own.Cert, own.Key)
	require.NoError(t, err)
	server := httptest.NewUnstartedServer(mux)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	server.TLS.ClientCAs.AppendCertsFromPEM([]byte(readFile(t, own.CA)))
	server.StartTLS()
	t.Cleanup(server.Close)
	k.url = server.URL
	return k
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func (b tab) upload(selector, path string) {
	b.t.Helper()
	run(b, chromedp.SetUploadFiles(selector, []string{path}))
}

func (b tab) allowScript(allowed bool) {
	b.t.Helper()
	call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !allowed})
}

func TestABankIsSetUpInTheForm(t *testing.T) {
	t.Parallel()
	tenant, b := newTourist(t)
	k := newBank(t)

	b.allowScript(false)
	b.open(tenant.PortalURL() + "/endpoints/new")
	assert.Zero(t, b.count("details[open]"))
	for field, value := range map[string]string{
		"url": k.url + "/hooks", "description": "Bank", "batch_max_events": "2", "batch_max_wait": "1h", "tls_ca": readFile(t, k.client.CA),
		"oauth2_token_url": k.url + "/token", "oauth2_client_secret": clientSecret, "oauth2_scopes": "hooks it's",
	} {
		b.fill("#"+field, value)
	}
	b.upload("#tls_client_certificate_file", k.client.Cert)
	b.upload("#tls_client_key_file", rig.File(t, "\x30\x82\x00\xff"))
	b.followByKeyboard("#save")
	assert.Equal(t, []string{"batch_max_wait", "oauth2_client_id", "tls_client_key"},
		evaluate[[]string](b.tab, `[...document.querySelectorAll("details[open] [aria-invalid]")].map(e => e.id)`))
	assert.Contains(t, b.text("#tls_client_key-problem"), "not PEM")
	assert.Equal(t, readFile(t, k.client.Cert), b.value("#tls_client_certificate"))
	b.upload("#tls_client_key_file", k.client.Key)
	b.fill("#batch_max_wait", "60")
	b.fill("#oauth2_client_id", "shop")
	b.followByKeyboard("#save")
	page := strings.TrimSuffix(evaluate[string](b.tab, "location.origin + location.pathname"), "/setup")
	b.allowScript(true)
	b.visit("bank-setup", page+"/setup", "The body is a JSON array")

	// Neither secret comes back, and both outlast an edit.
	b.visit("bank-edit", page+"/edit", "Remove the client certificate")
	for _, secret := range []string{clientSecret, "PRIVATE KEY-----"} {
		assert.NotContains(t, evaluate[string](b.tab, "document.body.innerHTML"), secret)
	}
	b.openEditor()
	b.fill("#oauth2_audience", "payments")
	b.upload("#tls_client_certificate_file", k.client.CA)
	b.follow("#save")
	b.inspect("bank-edit-error", "Nothing was saved")
	assert.Equal(t, 1, b.count("#tls-section [aria-invalid]"), "the certificate is not the stored key's")
	assert.Equal(t, 1, b.count("#transform-editor[open]"))
	b.awaitPreview()
	b.upload("#tls_client_certificate_file", k.client.Cert)
	b.follow("#save")
	b.awaitText("#notice", "Changes saved")
	tenant.Publish("one", "two")
	delivered := tenant.Await(2, "status=delivered")[0]

	b.visit("bank-delivery", tenant.PortalURL()+"/deliveries/"+delivered.ID, "of 2 in the batch")
	b.visit("bank-curl", tenant.PortalURL()+"/deliveries/"+delivered.ID+"/curl", "client-key.pem")
	paste(t, "sh", fmt.Sprintf("cp %q client.pem; cp %q client-key.pem; cp %q ca.pem; WEBHOOK_CLIENT_SECRET=%s\n%s",
		k.client.Cert, k.client.Key, k.client.CA, clientSecret, b.text("#curl")))
	assert.EqualValues(t, 2, k.accepted.Load())

	k.givesTokens.Store(false)
	b.open(page)
	b.follow("#test")
	b.inspect("bank-endpoint", "Token server failed")
	assert.Contains(t, b.text("#expiring-client_certificate"), "stray")
	assert.Zero(t, b.count("#stray"))
	b.visit("bank-list", tenant.PortalURL()+"/", "Its client certificate expires")

	b.open(page + "/edit")
	b.fill("#tls_ca", tlstest.Text(t, k.client.CA, tlstest.NewAuthority(t).File))
	b.follow("#save")
	b.picture("bank-new-ca")
	assert.Contains(t, b.text("#oauth2_client_secret-problem"), "a new CA")
	assert.Zero(t, b.count("#oauth2_client_secret[placeholder]"), "it must not say to leave the field empty")
	b.fill("#oauth2_client_secret", clientSecret)
	b.follow("#save")
	b.awaitText("#notice", "Changes saved")

	b.open(page + "/edit")
	b.click("#oauth2_remove")
	b.click("#tls_remove")
	b.follow("#save")
	assert.NotRegexp(t, "OAuth2|Client certificate", b.text("#settings"))
	assert.Contains(t, b.text("#settings"), "Trusted CA")
}
