// Package api serves the HTTP API. It translates between JSON and the operations
// of package control, and holds no rules of its own.
package api

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/hookferry/hookferry/services/internal/control"
)

const (
	tenantPath = "/v1/tenants/{tenant}"
	// bodyPatience is how long a client may take to send a request's body.
	bodyPatience = 30 * time.Second
)

// Config is what the API needs.
type Config struct {
	Control *control.Control
	Key     string
	Version string
	Log     *slog.Logger
}

type server struct {
	Config
	api huma.API
}

// Handler serves /v1 and /openapi.json.
func Handler(config Config) http.Handler {
	mux := http.NewServeMux()
	s := &server{Config: config, api: humago.New(mux, describe(config.Version))}
	s.routeEvents()
	s.routeEndpoints()
	s.routeDeliveries()
	s.routeRecoveries()
	s.routePortalLinks()
	s.routeDeadLetters()
	return s.guard(mux)
}

func describe(version string) huma.Config {
	config := huma.DefaultConfig("Hookferry", version)
	config.Info.Description = "Publish events, manage tenants' endpoints, and read the delivery log."
	// The docs page would load from a CDN, and the hooks add a $schema to every answer.
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	// A misspelt filter must not pass for no filter.
	config.RejectUnknownQueryParameters = true
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"apiKey": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"apiKey": {}}}
	return config
}

func (s *server) guard(mux *http.ServeMux) http.Handler {
	want := sha256.Sum256([]byte(s.Key))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(strings.TrimSpace(key)))
		authorized := strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1
		if !authorized && strings.HasPrefix(r.URL.Path, "/v1/") {
			w.Header().Set("WWW-Authenticate", "Bearer")
			writeProblem(w, http.StatusUnauthorized, `send the API key as "Authorization: Bearer <key>"`)
			return
		}
		if refuse, pattern := mux.Handler(r); pattern == "" {
			refuse.ServeHTTP(routeRefusal{w}, r)
			return
		}
		for name, values := range r.URL.Query() {
			if len(values) > 1 {
				writeProblem(w, http.StatusUnprocessableEntity, name+": is given more than once; separate several statuses with commas")
				return
			}
		}
		// Every body is JSON, whatever a plain curl -d calls it.
		r.Header.Set("Content-Type", "application/json")
		mux.ServeHTTP(w, r)
	})
}

// answer is a response that is only a body.
type answer[T any] struct{ Body T }

// route registers an operation whose handler returns a body, or an error of package control.
func route[I, O any](s *server, op huma.Operation, handle func(context.Context, *I) (O, error)) {
	op.BodyReadTimeout = bodyPatience
	huma.Register(s.api, op, func(ctx context.Context, in *I) (*answer[O], error) {
		body, err := handle(ctx, in)
		if err != nil {
			return nil, s.explain(ctx, op.OperationID, err)
		}
		return &answer[O]{body}, nil
	})
}

// operation describes a route such as "POST /v1/events".
func operation(tag, id, pattern string, status int, summary string) huma.Operation {
	method, path, _ := strings.Cut(pattern, " ")
	return huma.Operation{Tags: []string{tag}, OperationID: id, Method: method, Path: path, DefaultStatus: status, Summary: summary}
}
