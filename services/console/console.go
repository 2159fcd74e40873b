// Package console serves the pages on which the operator's staff look after all tenants. The pages are rendered on the server, and
// call the same operations as the API.
package console

import (
	"embed"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/platform/sso"
	"github.com/hookferry/hookferry/services/internal/web"
)

const (
	base = "/console"
	// Prefix begins every path of the console.
	Prefix = base + "/"
)

// Config is what the console needs.
type Config struct {
	Control *control.Operations
	Status  *status.Reader
	// URL is the origin at which browsers reach the console.
	URL string
	// IdentityProvider is nil if only keys sign in.
	IdentityProvider *sso.Provider
	Log              *slog.Logger
}

//go:embed templates assets
var files embed.FS

var site = &web.Site{Name: "console", AssetsPrefix: Prefix + "_/", Files: files}

type console struct{ Config }

// route is a page or an action for those who have signed in.
type route struct {
	// pattern is below /console, such as "GET /tenants/{tenant}".
	pattern string
	scope   control.Scope
	handle  func(*request) error
}

func routes() []route {
	return slices.Concat(overviewRoutes, searchRoutes, eventRoutes, tenantRoutes, endpointRoutes(), deliveryRoutes, deadLetterRoutes, repairRoutes, keyRoutes, auditRoutes)
}

// Scopes has the scope that each route needs, by its pattern. Tests walk it, so that a new route cannot go unchecked.
func Scopes() map[string]control.Scope {
	scopes := map[string]control.Scope{}
	for _, r := range routes() {
		scopes[r.pattern] = r.scope
	}
	return scopes
}

// Handler serves the paths below Prefix.
func Handler(config Config) http.Handler {
	c := &console{config}
	mux := http.NewServeMux()
	for _, r := range routes() {
		mux.Handle(strings.Replace(r.pattern, " ", " "+base, 1), c.withSession(r))
	}
	c.routeSignIn(mux)
	mux.Handle(site.AssetsPrefix, site.Assets(web.OwnBrand))
	mux.Handle(Prefix, c.withSession(route{scope: control.ScopeRead, handle: func(*request) error { return control.NotFoundError("page") }}))
	return web.Protect(mux, web.Protection{Origin: c.URL, Refuse: c.refuseCrossSite})
}

func (c *console) refuseCrossSite(w http.ResponseWriter, r *http.Request, f web.Failure) {
	// Over plain HTTP a browser sends only its Origin, which is compared with a Host that many proxies change.
	if r.Header.Get("Sec-Fetch-Site") == "" {
		f.Text += " If you sent it from the console, through a proxy, set --console-url to the address at which you opened the console, without a path."
	}
	c.newRequest(w, r).showFailure(f)
}
