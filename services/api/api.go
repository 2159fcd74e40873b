// Package api serves the HTTP API. It translates between JSON and the operations
// of package control, and holds no rules of its own.
package api

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/platform/httpserver"
	"github.com/hookferry/hookferry/services/internal/platform/tracing"
)

const tenantPath = "/v1/tenants/{tenant}"

// Config is what the API needs.
type Config struct {
	Control *control.Operations
	Status  *status.Reader
	Tracer  *tracing.Tracer
	// Key may do everything.
	Key     string
	Version string
	Log     *slog.Logger
}

type server struct {
	Config
	api    huma.API
	keys   *keyring
	bodies *semaphore.Weighted
}

// Handler serves /v1 and /openapi.json.
func Handler(config Config) http.Handler {
	mux := http.NewServeMux()
	s := &server{Config: config, api: humago.New(mux, describe(config.Version)), keys: newKeyring(config), bodies: semaphore.NewWeighted(bodyBudget)}
	s.api.UseMiddleware(authorize, refuseBlanks, s.beginRequest)
	s.routeEvents()
	s.routeEndpoints()
	s.routeDeliveries()
	s.routeRecoveries()
	s.routePortalLinks()
	s.routeDeadLetters()
	s.routeKeys()
	s.routeOversight()
	s.routeOverview()
	s.routeRepairs()
	s.routeEventTypes()
	describeNulls(s.api.OpenAPI())
	mux.Handle("GET /openapi.json", serveDocument(s.api.OpenAPI()))
	return s.guard(mux)
}

// serveDocument stands in for the library's route, whose first requests race to fill its cache.
func serveDocument(document *huma.OpenAPI) http.HandlerFunc {
	encode := sync.OnceValues(document.MarshalJSON)
	return func(w http.ResponseWriter, _ *http.Request) {
		body, err := encode()
		if err != nil {
			newProblem(http.StatusInternalServerError, err.Error()).write(w)
			return
		}
		w.Header().Set("Content-Type", "application/openapi+json")
		_, _ = w.Write(body)
	}
}

func describe(version string) huma.Config {
	config := huma.DefaultConfig("Hookferry", version)
	config.Info.Description = "Publish events, manage tenants' endpoints, and read the delivery log."
	// The docs page would load from a CDN, and the hooks add a $schema to every answer.
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	// A misspelt filter must not pass for no filter.
	config.RejectUnknownQueryParameters = true
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"apiKey": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"apiKey": {}}}
	return config
}

func (s *server) beginRequest(request huma.Context, next func(huma.Context)) {
	ctx, cancel := s.Control.BeginRequest(request.Context(), request.Method(), request.Param("tenant"))
	defer cancel()
	next(huma.WithContext(request, ctx))
}

// answer is a response that is only a body.
type answer[T any] struct{ Body T }

// route registers an operation whose handler returns a body, or an error of package control.
func route[I, O any](s *server, op huma.Operation, handle func(context.Context, *I) (O, error)) {
	op.BodyReadTimeout, op.MaxBodyBytes = httpserver.ReadTimeout, cmp.Or(op.MaxBodyBytes, maxBodyBytes)
	huma.Register(s.api, op, func(ctx context.Context, in *I) (*answer[O], error) {
		body, err := handle(ctx, in)
		if err != nil {
			return nil, s.explain(ctx, op.OperationID, err)
		}
		return &answer[O]{body}, nil
	})
}

// routeEmpty is route for an operation that answers with only a status.
func routeEmpty[I any](s *server, op huma.Operation, handle func(context.Context, *I) error) {
	huma.Register(s.api, op, func(ctx context.Context, in *I) (*struct{}, error) {
		if err := handle(ctx, in); err != nil {
			return nil, s.explain(ctx, op.OperationID, err)
		}
		return &struct{}{}, nil
	})
}

// operation describes a route such as "POST /v1/events".
func operation(tag, id, pattern string, status int, summary string) huma.Operation {
	method, path, _ := strings.Cut(pattern, " ")
	return huma.Operation{Tags: []string{tag}, OperationID: id, Method: method, Path: path, DefaultStatus: status, Summary: summary}
}
