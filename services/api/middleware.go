package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// maxBodyBytes limits the body of every route that has no limit of its own.
	maxBodyBytes = 512 << 10
	// bodyBudget limits the total size of the request bodies that are in memory at once.
	bodyBudget = 32 << 20
	// bodyBudgetTimeout is how long a request waits for room in the budget before it gets a 503.
	bodyBudgetTimeout = 2 * time.Second
)

// limitNotes say, by path, where a body's limit comes from.
var limitNotes = map[string]string{eventsPath: " (--max-event-bytes)", batchPath: " for one batch"}

type keyContextKey struct{}

// requestKey returns the API key that authenticated the request.
func requestKey(ctx context.Context) controldb.APIKey {
	key, _ := ctx.Value(keyContextKey{}).(controldb.APIKey)
	return key
}

// checkRequest checks the key, the route and the body's size before the body is read.
func (s *server) checkRequest(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/v1/") {
			if r = s.authenticate(w, r); r == nil {
				return
			}
		}
		errorHandler, pattern := mux.Handler(r)
		if pattern == "" {
			errorHandler.ServeHTTP(routeErrorWriter{w}, r)
			return
		}
		reserved, problem := s.reserveBody(r, pattern)
		if problem != nil {
			problem.write(w)
			return
		}
		defer s.bodies.Release(reserved)
		// Treat the body as JSON even if it is labelled as a form, as curl -d does. Only events have other formats.
		if !isPublishing(r.Method, r.URL.Path) {
			r.Header.Set("Content-Type", "application/json")
		}
		mux.ServeHTTP(w, r)
	})
}

// authenticate returns r with its key in the context. If that fails, it writes the error response and returns nil.
func (s *server) authenticate(w http.ResponseWriter, r *http.Request) *http.Request {
	ctx := s.Tracer.ContextOf(r)
	key, err := controldb.APIKey{}, error(control.ErrNoKey)
	if text := bearerToken(r); text != "" {
		key, err = s.keys.find(ctx, text)
	}
	switch {
	case errors.Is(err, control.ErrNoKey):
		newProblem(http.StatusUnauthorized, `send a valid API key as "Authorization: Bearer <key>"`).write(w)
		return nil
	case err != nil:
		s.problemFor(ctx, "authenticate", err).write(w)
		return nil
	}
	principal := control.Staff(key.ID, key.Name, key.Scopes)
	return r.WithContext(control.WithPrincipal(context.WithValue(ctx, keyContextKey{}, key), principal))
}

// bearerToken is empty if the request has none.
func bearerToken(r *http.Request) string {
	scheme, text, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(text)
}

// reserveBody reserves room for r's body in the budget, and returns the size that the caller must release.
func (s *server) reserveBody(r *http.Request, pattern string) (int64, *Problem) {
	// Other methods' bodies are never read. A GET may also be unauthenticated, so it must not use up the budget.
	if r.Method != http.MethodPost && r.Method != http.MethodPatch {
		return 0, nil
	}
	limit, size := cmp.Or(s.bodyLimits[pattern], maxBodyBytes), r.ContentLength
	switch {
	case size > limit:
		return 0, newProblem(http.StatusRequestEntityTooLarge, fmt.Sprintf("the body has %d bytes; the limit is %d%s", size, limit, limitNotes[r.URL.Path]))
	case size < 0:
		size = limit
	}
	if size == 0 || s.bodies.TryAcquire(size) {
		return size, nil
	}
	ctx, cancel := context.WithTimeout(r.Context(), bodyBudgetTimeout)
	defer cancel()
	if s.bodies.Acquire(ctx, size) != nil {
		return 0, newProblem(http.StatusServiceUnavailable, "too many large requests are under way; try again")
	}
	return size, nil
}
