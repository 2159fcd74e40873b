// Package portal serves the pages on which partners manage their endpoints. The pages are rendered on the server, and
// call the same operations as the API.
package portal

import (
	"embed"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/web"
)

// Prefix begins every path of the portal.
const Prefix = "/portal/"

// Config is what the portal needs.
type Config struct {
	Control *control.Operations
	Brand   web.Brand
	// LoginURL, if set, is where a visitor without a valid link is sent.
	LoginURL *url.URL
	// FrameAncestors are the origins that may show the portal in a frame.
	FrameAncestors []string
	Log            *slog.Logger
}

//go:embed templates assets snippets
var files embed.FS

// The path of the assets cannot collide with a tenant's, because tenant names begin with a letter or a digit.
var site = &web.Site{Name: "portal", AssetsPrefix: Prefix + "_/", Files: files}

type portal struct{ Config }

// Handler serves the paths below Prefix.
func Handler(config Config) http.Handler {
	p := &portal{config}
	mux := http.NewServeMux()
	routes := map[string]func(*request) error{
		"GET /{$}":                         listEndpoints,
		"GET /endpoints/new":               newEndpoint,
		"POST /endpoints/new":              createEndpoint,
		"GET /endpoints/{id}":              showEndpoint,
		"GET /endpoints/{id}/setup":        showSetup,
		"POST /endpoints/{id}/setup":       revealSecret,
		"POST /endpoints/{id}/rotate":      rotateSecret,
		"POST /endpoints/{id}/end-overlap": endpointAction(config.Control.Endpoints.EndOverlap, "/setup?done=overlap-ended"),
		"GET /endpoints/{id}/edit":         editEndpoint,
		"POST /endpoints/{id}/edit":        updateEndpoint,
		"GET /endpoints/{id}/repair":       showRepair,
		"POST /endpoints/{id}/repair":      repairEndpoint,
		"GET /endpoints/{id}/delete":       confirmDeletion,
		"POST /endpoints/{id}/delete":      deleteEndpoint,
		"GET /endpoints/{id}/disable":      confirmDisabling,
		"POST /endpoints/{id}/disable":     endpointAction(config.Control.Endpoints.Disable, "?done=disabled"),

		"GET /endpoints/{id}/troubleshooting": showTroubleshooting,
		"GET /endpoints/{id}/keys":            listWaitingKeys,
		"POST /endpoints/{id}/token":          revealPullToken,
		"POST /endpoints/{id}/rotate-token":   rotatePullToken,

		"POST /preview":                           showPreview,
		"GET /endpoints/{id}/versions/{version}":  showVersion,
		"POST /endpoints/{id}/versions/{version}": moveToVersion,

		"GET /event-types": showEventTypes,

		"GET /endpoints/{id}/deliveries": listDeliveries,
		"GET /deliveries":                listDeliveries,
		"GET /deliveries/{id}":           showDelivery,
		"GET /deliveries/{id}/curl":      showCurl,
		"GET /deliveries/{id}/give-up":   confirmGivingUp,
		"POST /deliveries/{id}/give-up":  perform(web.Viewer.GiveUp),
	}
	for route, action := range web.SupportActions {
		routes[route] = perform(action)
	}
	for route, handle := range routes {
		mux.Handle(strings.Replace(route, " ", " "+Prefix+"{tenant}", 1), p.withSession(handle))
	}
	mux.HandleFunc("GET "+Prefix+"{tenant}/enter", p.openLink)
	mux.HandleFunc("POST "+Prefix+"{tenant}/enter", p.postLink)
	mux.HandleFunc(Prefix+"{tenant}/", p.noSuchPage)
	mux.HandleFunc(Prefix+"{$}", func(w http.ResponseWriter, r *http.Request) { p.newRequest(w, r).fail(control.ErrNoLink) })

	all := http.NewServeMux()
	all.Handle(Prefix, mux)
	all.Handle(site.AssetsPrefix, site.Assets(p.Brand))
	return web.Protect(all, web.Protection{
		Origin: p.Control.Links.PublicURL, FrameAncestors: p.FrameAncestors,
		Refuse: func(w http.ResponseWriter, r *http.Request, f web.Failure) { p.newRequest(w, r).showFailure(f) },
	})
}
