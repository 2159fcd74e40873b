package api

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// PullPrefix begins the routes that a pull token opens. Handler serves nothing else below it, so that part may face the internet.
const PullPrefix = "/v1/pull/"

const (
	receivePattern = "POST " + PullPrefix + "{id}/receive"
	ackPattern     = "POST " + PullPrefix + "{id}/ack"
	pullScheme     = "pullToken"

	maxReceiveBytes = 1 << 10
	maxAckBytes     = 64 << 10
	// acksPerTenant is how many of a tenant's acknowledgements are read and handled at once. The others wait.
	acksPerTenant = 16
)

// pullServer shares the API's document, but not its router, its keys or its budget for bodies.
type pullServer struct {
	*server
	mux  *http.ServeMux
	acks storage.TenantLimiter
}

func newPullServer(config Config, described huma.Config) *pullServer {
	mux := http.NewServeMux()
	described.Components.SecuritySchemes[pullScheme] = &huma.SecurityScheme{Type: "http", Scheme: "bearer", Description: "A pull endpoint's pull_token."}
	s := &pullServer{server: &server{Config: config, api: humago.New(mux, described)}, mux: mux}
	s.api.UseMiddleware(s.admit, checkParams)
	s.routePull()
	return s
}

func (s *pullServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if _, pattern := s.mux.Handler(r); pattern == "" {
		status := http.StatusNotFound
		if r.Method != http.MethodPost {
			status = http.StatusMethodNotAllowed
			w.Header().Set("Allow", http.MethodPost)
		}
		newProblem(status, "a pull endpoint has two routes: "+receivePattern+" and "+ackPattern).write(w)
		return
	}
	// Treat the body as JSON even if it is labelled as a form, as curl -d does.
	r.Header.Set("Content-Type", "application/json")
	s.mux.ServeHTTP(w, r)
}

type consumerKey struct{}

func consumerOf(ctx context.Context) control.Consumer {
	c, _ := ctx.Value(consumerKey{}).(control.Consumer)
	return c
}

// admit checks the token before it reads the body.
func (s *pullServer) admit(request huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(request)
	consumer, err := s.Control.Pulls.Authenticate(r.Context(), request.Param("id"), bearerToken(r))
	if err != nil {
		s.problemFor(r.Context(), "authenticate", err).write(w)
		return
	}
	limit := int64(maxReceiveBytes)
	if r.Pattern == ackPattern {
		release, err := s.acks.Acquire(r.Context(), storage.Caller{Tenant: consumer.Tenant}, acksPerTenant)
		if err != nil {
			s.problemFor(r.Context(), request.Operation().OperationID, err).write(w)
			return
		}
		defer release()
		limit = maxAckBytes
	}
	if problem := readBody(w, r, limit); problem != nil {
		problem.write(w)
		return
	}
	next(huma.WithValue(request, consumerKey{}, consumer))
}

// readBody replaces r's body with a copy. Only once a body has been read does the server notice a client that hangs up.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) *Problem {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return newProblem(http.StatusRequestEntityTooLarge, fmt.Sprintf("the body has more than %d bytes", limit))
	} else if err != nil {
		return newProblem(http.StatusBadRequest, "the body could not be read")
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return nil
}
