package registry_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/ingest/registry"
	"github.com/hookferry/hookferry/services/internal/ingest/registry/registrytest"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial/tlstest"
)

func read(t *testing.T, section string) (*registry.Client, error) {
	t.Helper()
	root, err := setting.Parse("hookferry.yaml", []byte("schema_registry: "+section))
	require.NoError(t, err)
	value, _ := root.Lookup("schema_registry")
	return registry.Read(value)
}

func client(t *testing.T, format string, args ...any) *registry.Client {
	t.Helper()
	c, err := read(t, fmt.Sprintf(format, args...))
	require.NoError(t, err)
	return c
}

// echo is a registry that keeps the last request.
func echo(t *testing.T) (url string, last *atomic.Pointer[http.Request]) {
	t.Helper()
	r, last := registrytest.New(t), new(atomic.Pointer[http.Request])
	r.Fail(func(w http.ResponseWriter, request *http.Request) {
		last.Store(request)
		fmt.Fprint(w, "[]")
	})
	return r.URL, last
}

func TestBadSettingsAreNamedWithoutTheirSecrets(t *testing.T) {
	const url = `url: "http://127.0.0.1:1"`
	for section, want := range map[string]string{
		`https://me:hunter2@127.0.0.1`: "must have keys of its own",
		`{}`:                           "needs a url",
		`{url: "127.0.0.1:8081"}`:      "schema_registry.url: must be like",
		`{url: "https://me:hunter2/x@127.0.0.1"}`:                        "write / as %2F",
		`{url: "https://localhost:12/hunter2@127.0.0.1"}`:                "write / as %2F",
		`{url: "http://me:hunter2@127.0.0.1", bearer_token: a}`:          "has a user name",
		`{` + url + `, password: hunter2}`:                               "both username and password",
		`{` + url + `, password: [hunter2]}`:                             "{file: PATH} or {env: NAME}",
		`{` + url + `, password: "${SECRET}"}`:                           "write {env: NAME}",
		`{` + url + `, username: a, password: hunter2, bearer_token: b}`: "only one of",
		`{` + url + `, identity_pool: p}`:                                "need oauth or bearer_token",
		`{` + url + `, oauth: hunter2}`:                                  "needs token_url, client_id and client_secret",
		`{` + url + `, oauth: {token_url: "hunter2"}}`:                   "oauth.token_url: must be like",
		`{` + url + `, cert_file: a}`:                                    "both cert_file and key_file",
		`{` + url + `, ca_file: a}`:                                      "must start with https://",
		`{` + url + `, basic.auth.user.info: "me:hunter2"}`:              "unknown key; the keys are url, username",
	} {
		_, err := read(t, section)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestSecretsAreNeededOnlyWhenOpened(t *testing.T) {
	for section, want := range map[string]string{
		`{url: {env: HOOKFERRY_TEST_UNSET}}`:                         "schema_registry.url: the environment variable HOOKFERRY_TEST_UNSET is not set",
		`{url: "http://127.0.0.1:1", bearer_token: {file: no-such}}`: "schema_registry.bearer_token: open no-such",
		`{url: "https://127.0.0.1:1", ca_file: no-such}`:             "ca_file",
	} {
		require.ErrorContains(t, client(t, "%s", section).Open(), want)
	}
}

func TestCredentials(t *testing.T) {
	url, last := echo(t)
	sent := func(c *registry.Client) string {
		require.NoError(t, c.Open())
		require.NoError(t, c.Check(t.Context()))
		if name, password, ok := last.Load().BasicAuth(); ok {
			return name + " " + password
		}
		return last.Load().Header.Get("Authorization")
	}
	inURL := client(t, `{url: "%s/contexts/.eu/"}`, strings.Replace(url, "//", "//me:a%2F,b@", 1))
	assert.Equal(t, "me a/,b", sent(inURL))
	assert.Equal(t, "/contexts/.eu/schemas/types", last.Load().RequestURI)
	assert.Equal(t, url+"/contexts/.eu", inURL.URL())

	t.Setenv("REGISTRY_SECRET", "from-env")
	assert.Equal(t, "me from-env", sent(client(t, `{url: %q, username: me, password: {env: REGISTRY_SECRET}}`, url)))

	file := filepath.Join(t.TempDir(), "token")
	rotated := client(t, `{url: %q, bearer_token: {file: %q}}`, url, file)
	for _, token := range []string{"first", "second"} {
		require.NoError(t, os.WriteFile(file, []byte(token+"\n"), 0o600))
		assert.Equal(t, "Bearer "+token, sent(rotated))
	}
}

func TestOAuth(t *testing.T) {
	var issued atomic.Int64
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if _, secret, _ := request.BasicAuth(); secret != "right" || request.FormValue("scope") != "a b" {
			answer(http.StatusUnauthorized, `{"error": "invalid_client", "error_description": "hunter2"}`)(w, request)
			return
		}
		fmt.Fprintf(w, `{"access_token": "token-%d", "expires_in": 3600}`, issued.Add(1))
	}))
	defer issuer.Close()
	r := registrytest.New(t)
	accept := func(token string) {
		r.Fail(func(w http.ResponseWriter, request *http.Request) {
			h := request.Header
			if h.Get("Authorization") != "Bearer "+token || h.Get("target-sr-cluster") != "lsrc-1" || h.Get("Confluent-Identity-Pool-Id") != "pool-1" {
				w.WriteHeader(http.StatusUnauthorized)
			}
			fmt.Fprint(w, "[]")
		})
	}
	const section = `{url: %q, logical_cluster: lsrc-1, identity_pool: pool-1, oauth: {token_url: %q, client_id: me, client_secret: %s, scopes: [a, b]}}`
	c := client(t, section, r.URL, issuer.URL, "right")
	accept("token-1")
	require.NoError(t, c.Check(t.Context()))
	require.NoError(t, c.Check(t.Context()))
	accept("token-2")
	require.ErrorContains(t, c.Check(t.Context()), "401")
	require.NoError(t, c.Check(t.Context()))

	err := client(t, section, r.URL, issuer.URL, "hunter2").Check(t.Context())
	require.ErrorContains(t, err, "the token URL answered 401 invalid_client")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestTLSWithARenewedCertificate(t *testing.T) {
	authority := tlstest.NewAuthority(t)
	config, err := authority.Issue(t, "registry").Read()
	require.NoError(t, err)
	own, err := config.GetClientCertificate(nil)
	require.NoError(t, err)
	server := httptest.NewUnstartedServer(registrytest.New(t))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{*own}, ClientCAs: config.RootCAs, ClientAuth: tls.RequireAndVerifyClientCert}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()

	require.ErrorContains(t, client(t, `{url: %q}`, server.URL).Check(t.Context()), "in schema_registry.ca_file")
	files := tlstest.NewAuthority(t).Issue(t, "stranger")
	c := client(t, `{url: %q, ca_file: %q, cert_file: %q, key_file: %q}`, server.URL, authority.File, files.Cert, files.Key)
	require.Error(t, c.Check(t.Context()))
	renewed := authority.Issue(t, "hookferry")
	require.NoError(t, os.Rename(renewed.Cert, files.Cert))
	require.NoError(t, os.Rename(renewed.Key, files.Key))
	c.Reconnect()
	require.NoError(t, c.Check(t.Context()))
}

func TestFailover(t *testing.T) {
	down, behind, working := registrytest.New(t), registrytest.New(t), registrytest.New(t)
	down.Refuse(http.StatusServiceUnavailable)
	working.Avro("orders-value", `"int"`)
	working.Avro("orders-value", `"long"`)
	c := client(t, `{url: ["%s, %s", %q]}`, strings.Replace(down.URL, "//", "//me:hunter2@", 1), behind.URL, working.URL)
	assert.Equal(t, "1", value(t, c, record(frame(1, "\x02"))))
	assert.Equal(t, "1", value(t, c, record(frame(2, "\x02"))))
	assert.Equal(t, []int{1, 1, 3}, []int{down.Requests(), behind.Requests(), working.Requests()})

	require.ErrorContains(t, fetch(t, c, record(frame(3, ""))), "does not have that schema")
	assert.Equal(t, 1, down.Requests())

	behind.Down()
	working.Down()
	err := fetch(t, c, record(frame(3, "")))
	require.ErrorContains(t, err, down.URL+": it answered 503")
	require.ErrorContains(t, err, working.URL)
	assert.NotContains(t, err.Error(), "hunter2")
}
