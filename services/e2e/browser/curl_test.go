//go:build browser

package browser

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// paste gives a command to a shell as its input, without the developer's proxy and .curlrc.
func paste(t *testing.T, shell, command string) {
	t.Helper()
	process := exec.CommandContext(t.Context(), shell)
	process.Dir, process.Stdin = t.TempDir(), strings.NewReader(command)
	process.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + process.Dir, "CURL_HOME=" + process.Dir, "WEBHOOK_X_API_KEY=typed $by 'hand'"}
	output, err := process.CombinedOutput()
	require.NoError(t, err, string(output))
	assert.NoFileExists(t, process.Dir+"/made")
}

func TestCopyAsCurlRunsAndVerifies(t *testing.T) {
	t.Parallel()
	s, b := start(t), newTab(t)
	_, err := chromedp.CallBrowser(b.ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: browser.PermissionSettingGranted, Origin: s.API,
	})
	require.NoError(t, err)

	const target, awkward = "/it's/$(pwd)/[1-2]?a=!b", `it's '$(touch made)' ` + "`touch made`" + ` $HOME !! \" \\ \n &amp; <b>`
	tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	receiver.Handle(func(_ http.ResponseWriter, r *http.Request) { assert.Equal(t, target, r.RequestURI) })
	e := tenant.CreateEndpoint(receiver.URL+target, `"headers": {"X-Api-Key": "stored"}`)
	b.open(tenant.Link("").URL)

	payloads := []string{
		`"` + awkward + `"`,
		"{\"a\": \"" + awkward + " é\u2028😀\",\r\n\t\"b\": 1.10}",
		`"` + strings.Repeat("é'", 152<<10/3) + `"`,
	}
	var secret, page string
	check := func(shell, command, payload string) {
		before := len(receiver.Requests())
		paste(t, shell, command)
		got := receiver.Await(before + 1)[before]
		assert.True(t, strings.HasSuffix(got.Body, `"data":`+payload+"}"), "the bytes are exact")
		require.NoError(t, signature.VerifyTimestamped(got.Header, "X-Localoy-Signature", []byte(got.Body), secret))
		assert.Equal(t, "typed $by 'hand'", got.Header.Get("X-Api-Key"))
	}
	for i, payload := range payloads {
		past := rig.PastDelivery{Endpoint: e, Data: payload, At: time.Now().Add(-time.Hour), Status: delivery.Failed}
		page = tenant.PortalURL() + "/deliveries/" + tenant.Record(s.Store(t), past)[0]
		b.open(page)
		// Only a signature from after the page was loaded can have this secret.
		secret = fmt.Sprint("secret number ", i)
		tenant.Patch(e.ID, fmt.Sprintf(`{"secret": %q}`, secret))

		b.click("#copy-curl")
		b.awaitText("#announcer", "Copied")
		assert.Regexp(t, "within 5 minutes.*WEBHOOK_X_API_KEY", b.text("#curl-advice"))
		for _, shell := range []string{"sh", "bash"} {
			check(shell, evaluate[string](b, "navigator.clipboard.readText()"), payload)
		}
	}

	// Without a clipboard, the command is shown and selected.
	evaluate[bool](b, `navigator.clipboard.write = () => Promise.reject(new Error("not allowed")), true`)
	b.follow("#copy-curl")
	check("sh", evaluate[string](b, "getSelection().toString()"), payloads[len(payloads)-1])

	// A read-only link gets the logged request, which Record wrote without a signature.
	b.open(tenant.Link(`{"read_only": true}`).URL)
	b.open(page)
	b.click("#copy-curl")
	b.awaitText("#announcer", "Copied")
	command, _, _ := strings.Cut(evaluate[string](b, "navigator.clipboard.readText()"), "--data-binary")
	assert.Contains(t, command, "'"+receiver.URL+"/********'")
	assert.NotContains(t, command, "Signature")
	assert.Contains(t, b.text("#curl-advice"), "Put the hidden part of the URL")
}

func TestCopyAsCurlLogsInAsTheSenderDoes(t *testing.T) {
	t.Parallel()
	const id, secret = "shop's", "a+b/c&d %"
	s := start(t)
	for name, accepts := range map[string]func(*http.Request) bool{
		"form": func(r *http.Request) bool {
			return r.Header.Get("Authorization") == "" && r.PostFormValue("client_id") == id && r.PostFormValue("client_secret") == secret
		},
		"plain Basic": func(r *http.Request) bool {
			user, password, _ := r.BasicAuth()
			return user == id && password == secret
		},
		"encoded Basic": func(r *http.Request) bool {
			user, password, _ := r.BasicAuth()
			user, _ = url.QueryUnescape(user)
			password, _ = url.QueryUnescape(password)
			return user == id && password == secret
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tokens := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if !accepts(r) {
					http.Error(w, `{"error": "invalid_client"}`, http.StatusUnauthorized)
					return
				}
				_, _ = io.WriteString(w, `{"token_type": "Bearer", "access_token": "granted"}`)
			}))
			t.Cleanup(tokens.Close)
			tenant, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
			tenant.CreateEndpoint(receiver.URL, fmt.Sprintf(`"oauth2": {"token_url": %q, "client_id": %q, "client_secret": %q}`, tokens.URL, id, secret))
			tenant.Publish("first")
			page := tenant.OpenPortal("").Page("/deliveries/" + tenant.AwaitOne("status=delivered").ID + "/curl")
			command := rig.Preformatted(t, page, "curl")

			assert.Equal(t, "OK", rig.Shell(t, t.TempDir(), command+" --silent", "WEBHOOK_CLIENT_SECRET="+secret), "no refused login is shown")
			require.Len(t, receiver.Requests(), 2)
			assert.Equal(t, "Bearer granted", receiver.Requests()[1].Header.Get("Authorization"))

			assert.Contains(t, rig.Shell(t, t.TempDir(), command+" || true", "WEBHOOK_CLIENT_SECRET=wrong"), "Check WEBHOOK_CLIENT_SECRET")
			assert.Len(t, receiver.Requests(), 2)
		})
	}
}
