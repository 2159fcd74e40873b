package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// maxBodyBytes is the limit on any body but events.
	maxBodyBytes = 512 << 10
	// bodyBudget bounds the request bodies that are in memory at once.
	bodyBudget = 32 << 20
	// budgetPatience is how long a request waits for its share before it is refused.
	budgetPatience = 2 * time.Second
)

type keyInContext struct{}

// keyOf is the key that the request came with.
func keyOf(ctx context.Context) controldb.APIKey {
	key, _ := ctx.Value(keyInContext{}).(controldb.APIKey)
	return key
}

// guard makes the checks that come before a request's body is read.
func (s *server) guard(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/v1/") {
			if r = s.authenticate(w, r); r == nil {
				return
			}
		}
		if refuse, pattern := mux.Handler(r); pattern == "" {
			refuse.ServeHTTP(routeRefusal{w}, r)
			return
		}
		if problem := queryProblem(r.URL.RawQuery); problem != nil {
			problem.write(w)
			return
		}
		reserved, problem := s.reserveBody(r)
		if problem != nil {
			problem.write(w)
			return
		}
		defer s.bodies.Release(reserved)
		// Every body is JSON, whatever a plain curl -d calls it. Only events have other formats.
		if !isPublishing(r.Method, r.URL.Path) {
			r.Header.Set("Content-Type", "application/json")
		}
		mux.ServeHTTP(w, r)
	})
}

// authenticate returns r with its key, or nil once it has refused r.
func (s *server) authenticate(w http.ResponseWriter, r *http.Request) *http.Request {
	ctx := s.Tracer.ContextOf(r)
	scheme, text, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	key, err := controldb.APIKey{}, error(control.ErrNoKey)
	if strings.EqualFold(scheme, "Bearer") {
		key, err = s.keys.find(ctx, strings.TrimSpace(text))
	}
	switch {
	case errors.Is(err, control.ErrNoKey):
		w.Header().Set("WWW-Authenticate", "Bearer")
		newProblem(http.StatusUnauthorized, `send a valid API key as "Authorization: Bearer <key>"`).write(w)
		return nil
	case err != nil:
		problem := s.explain(ctx, "authenticate", err)
		problem.write(w)
		return nil
	}
	return r.WithContext(control.WithPrincipal(context.WithValue(ctx, keyInContext{}, key), control.Principal{ID: key.ID, Name: key.Name, Role: control.Operator}))
}

// queryProblem finds what the library would pass over, and so drop a filter.
func queryProblem(query string) *Problem {
	values, err := url.ParseQuery(query)
	if err != nil {
		return newProblem(http.StatusUnprocessableEntity, "the query string cannot be read: "+err.Error())
	}
	for name, given := range values {
		if len(given) > 1 {
			return newFieldProblem(name, "is given more than once; separate several statuses with commas")
		}
	}
	return nil
}

// reserveBody returns how much of the budget r's body may take, or the refusal.
func (s *server) reserveBody(r *http.Request) (int64, *Problem) {
	// No other method's body is read, and a GET may come without a key.
	if r.Method != http.MethodPost && r.Method != http.MethodPatch {
		return 0, nil
	}
	limit, size, setting := int64(maxBodyBytes), r.ContentLength, ""
	switch r.URL.Path {
	case eventsPath:
		limit, setting = int64(s.Control.Events.MaxEventBytes()), " (--max-event-bytes)"
	case batchPath:
		limit, setting = int64(event.MaxBatchBytes(s.Control.Events.MaxEventBytes())), " for one batch"
	}
	switch {
	case size > limit:
		return 0, newProblem(http.StatusRequestEntityTooLarge, fmt.Sprintf("the body has %d bytes; the limit is %d%s", size, limit, setting))
	case size < 0:
		size = limit
	}
	if size == 0 || s.bodies.TryAcquire(size) {
		return size, nil
	}
	ctx, cancel := context.WithTimeout(r.Context(), budgetPatience)
	defer cancel()
	if s.bodies.Acquire(ctx, size) != nil {
		return 0, newProblem(http.StatusServiceUnavailable, "too many large requests are under way; try again")
	}
	return size, nil
}
