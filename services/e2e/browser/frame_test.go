//go:build browser

package browser

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// host is the operator's site. Its first page frames a portal link, and its login page leads to another.
type host struct {
	origin                string
	framedLink, loginLink atomic.Value
}

func newHost(t *testing.T) *host {
	h, mux := new(host), http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><iframe width="1200" height="800" src="%s"></iframe>`, html.EscapeString(h.framedLink.Load().(string)))
	})
	mux.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, h.loginLink.Load().(string), http.StatusSeeOther)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	// To a browser, localhost and 127.0.0.1 are different sites.
	h.origin = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return h
}

// open shows the link in a frame, and returns the frame.
func (h *host) open(b tab, link string) tab {
	b.t.Helper()
	h.framedLink.Store(link)
	b.open(h.origin)
	return attach(b.ctx, b.t, chromedp.WithTargetID(rig.Until(b.t, "the frame", func() (target.ID, bool) {
		targets, err := chromedp.Targets(b.ctx)
		require.NoError(b.t, err)
		for _, info := range targets {
			if info.Type == "iframe" {
				return info.TargetID, true
			}
		}
		return "", false
	})))
}

func TestThePortalWorksInAnAllowedFrame(t *testing.T) {
	t.Parallel()
	site := newHost(t)
	tenant := start(t, "--portal-frame-ancestors="+site.origin, "--portal-login-url="+site.origin+"/login").NewTenant(t)
	e := tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)

	// The frame's link has been revoked, so it goes by way of the login.
	revoked := tenant.Link("").URL
	revokeLinks(t, tenant)
	site.loginLink.Store(tenant.Link("").URL)
	frame := site.open(newTab(t), revoked)
	frame.follow("#" + e.ID)
	frame.follow("#test")
	assert.Contains(t, frame.text("#test-result"), "The test was delivered")
	tenant.Publish("later")
	frame.awaitText("#recent", "later")

	frame.follow("#edit")
	frame.fill("#description", "Typed in a frame")
	frame.click("#catalogue")
	frame.awaitText("dialog", "A parcel has its label")
	frame.click(`dialog [href$="order.paid"]`)
	frame.awaitText("dialog", "With tax and shipping")
	// A response that comes after the dialog was closed must not open it again.
	evaluate[bool](frame, `(loadAtOnce => {
		load = async (...request) => {
			const response = await loadAtOnce(...request);
			return new Promise(resolve => window.answer = () => { load = loadAtOnce; resolve(response); });
		};
	})(load), true`)
	frame.click("dialog a")
	frame.click("dialog > button")
	frame.await(`window.answer && !document.querySelector("dialog")`)
	evaluate[bool](frame, "answer(), true")
	assert.Zero(t, frame.count("dialog"))

	revokeLinks(t, tenant)
	site.loginLink.Store(tenant.Link("").URL)
	frame.follow("#save")
	frame.follow("#failure a")
	frame.follow("#draft a")
	assert.Equal(t, "Typed in a frame", frame.value("#description"))
	frame.follow("#save")
	assert.Equal(t, "Typed in a frame", tenant.Endpoint(e.ID).Description)
}

func TestAFrameWithoutCookiesOffersANewTab(t *testing.T) {
	t.Parallel()
	site, b := newHost(t), newTab(t)
	s, proxy := startBehindProxy(t, "--portal-frame-ancestors="+site.origin, "--portal-login-url="+site.origin+"/login")
	tenant := s.NewTenant(t)
	site.loginLink.Store(tenant.Link("").URL)

	proxy.dropsCookies.Store(true)
	frame := site.open(b, tenant.Link("").URL)
	frame.awaitText("h1", "did not keep the portal's cookie")
	assert.Equal(t, 1, strings.Count(proxy.accessLog(), "POST http"), "it does not go to the login and back")
	b.save("frame-without-cookies")

	proxy.dropsCookies.Store(false)
	own := b.another()
	own.open(evaluate[string](frame, element("#enter a[target=_blank]")+".href"))
	assert.Equal(t, tenant.Name, own.text(".who"))
}
