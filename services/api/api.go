// Package api serves the HTTP API. It translates between JSON and the operations
// of package control, and holds no rules of its own.
package api

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"strings"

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
	// Key is the root API key, which has every scope.
	Key     string
	Version string
	Log     *slog.Logger
}

type server struct {
	Config
	api    huma.API
	keys   *keyCache
	bodies *semaphore.Weighted
	// bodyLimits has the size that each route's body may have, by its pattern.
	bodyLimits map[string]int64
}

// Handler serves /v1 and /openapi.json.
func Handler(config Config) http.Handler {
	mux, described := http.NewServeMux(), humaConfig(config.Version)
	s := &server{
		Config: config, api: humago.New(mux, described), keys: newKeyCache(config),
		bodies: semaphore.NewWeighted(bodyBudget), bodyLimits: map[string]int64{},
	}
	s.api.UseMiddleware(authorize, openNotices, checkParams, s.beginRequest)
	s.routeEvents()
	s.routePayloads()
	s.routeStories()
	s.routeEndpoints()
	s.routeDeliveries()
	s.routeRecoveries()
	s.routePortalLinks()
	s.routeDeadLetters()
	s.routeDeadLetterGroups()
	s.routeKeys()
	s.routeAuditAndErasure()
	s.routeOverview()
	s.routeDiagnosis()
	s.routeRepairs()
	s.routeEventTypes()
	s.routePayloadVersions()
	s.routePreview()
	pulls := newPullServer(config, described)
	mux.Handle("GET /openapi.json", serveDocument(s.api.OpenAPI()))
	withKey := s.checkRequest(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, PullPrefix) {
			pulls.ServeHTTP(w, r)
		} else {
			withKey.ServeHTTP(w, r)
		}
	})
}

func humaConfig(version string) huma.Config {
	config := huma.DefaultConfig("Hookferry", version)
	config.Info.Description = "Publish events, manage tenants' endpoints, and read the delivery log."
	// Turn off huma's docs page, which loads from a CDN, and its hooks, which add a $schema to every response.
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	// Otherwise a misspelt filter would be ignored, and the list would return everything.
	config.RejectUnknownQueryParameters = true
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"apiKey": {Type: "http", Scheme: "bearer"}}
	config.OnAddOperation = append(config.OnAddOperation, hideNoticeTenant)
	config.Security = []map[string][]string{{"apiKey": {}}}
	return config
}

func (s *server) beginRequest(request huma.Context, next func(huma.Context)) {
	ctx, cancel := s.Control.BeginRequest(request.Context(), request.Method(), request.Param("tenant"))
	defer cancel()
	next(huma.WithContext(request, ctx))
}

// bodyOutput is a huma output that has a body and no headers.
type bodyOutput[T any] struct{ Body T }

// route registers an operation whose handler returns a body, or an error of package control.
func route[I, O any](s *server, op huma.Operation, handle func(context.Context, *I) (O, error)) {
	op.BodyReadTimeout, op.MaxBodyBytes = httpserver.ReadTimeout, cmp.Or(op.MaxBodyBytes, maxBodyBytes)
	s.bodyLimits[op.Method+" "+op.Path] = op.MaxBodyBytes
	register(s, op, func(ctx context.Context, in *I) (*bodyOutput[O], error) {
		body, err := handle(ctx, in)
		return &bodyOutput[O]{body}, err
	})
}

// routeEmpty registers an operation whose response has no body.
func routeEmpty[I any](s *server, op huma.Operation, handle func(context.Context, *I) error) {
	register(s, op, func(ctx context.Context, in *I) (*struct{}, error) { return &struct{}{}, handle(ctx, in) })
}

// register serves an operation at its own path, and under noticesPath if notices have it too.
func register[I, O any](s *server, op huma.Operation, handle func(context.Context, *I) (*O, error)) {
	for _, op := range withNoticeRoute(op) {
		huma.Register(s.api, op, func(ctx context.Context, in *I) (*O, error) {
			out, err := handle(ctx, in)
			if err != nil {
				return nil, s.problemFor(ctx, op.OperationID, err)
			}
			return out, nil
		})
	}
}

// byID makes a handler from an operation on one of a tenant's resources, and the function that converts its result.
func byID[From, To any](operate func(ctx context.Context, tenant, id string) (From, error), convert func(From) To) func(context.Context, *ByID) (To, error) {
	return func(ctx context.Context, in *ByID) (body To, err error) {
		result, err := operate(ctx, in.Tenant, in.ID)
		if err != nil {
			return body, err
		}
		return convert(result), nil
	}
}

// operation describes a route such as "POST /v1/events".
func operation(tag, id, pattern string, status int, summary string) huma.Operation {
	method, path, _ := strings.Cut(pattern, " ")
	return huma.Operation{Tags: []string{tag}, OperationID: id, Method: method, Path: path, DefaultStatus: status, Summary: summary}
}
