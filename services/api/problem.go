package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	problemType = "application/problem+json"
	// maxFieldProblems limits the size of a response, because every item of a long array may be invalid.
	maxFieldProblems = 20
)

// Problem is an RFC 9457 problem.
type Problem struct {
	Title  string         `json:"title"`
	Status int            `json:"status"`
	Detail string         `json:"detail" doc:"The cause, beginning with the field if one is at fault."`
	Code   string         `json:"code,omitempty" doc:"Names the cause for programs, where the status is not enough: payload_removed."`
	Errors []FieldProblem `json:"errors,omitempty"`
}

// FieldProblem is what is wrong with one field. It never repeats the value, which may be a secret.
type FieldProblem struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

func (p *Problem) Error() string { return p.Detail }

// GetStatus makes a Problem a huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType makes a Problem a huma.ContentTypeFilter.
func (p *Problem) ContentType(string) string { return problemType }

func newProblem(status int, detail string) *Problem {
	return &Problem{Title: http.StatusText(status), Status: status, Detail: detail}
}

func newFieldProblem(field, message string) *Problem {
	problem := newProblem(http.StatusUnprocessableEntity, field+": "+message)
	problem.Errors = []FieldProblem{{Field: field, Message: message}}
	return problem
}

// huma takes its error format from a global.
func init() { huma.NewError = problemFromHuma }

func problemFromHuma(status int, message string, causes ...error) huma.StatusError {
	problem := newProblem(status, message)
	var details []string
	for _, cause := range causes[:min(len(causes), maxFieldProblems)] {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			field := detail.Location
			if _, inner, found := strings.Cut(field, "."); found {
				field = inner
			}
			problem.Errors = append(problem.Errors, FieldProblem{Field: field, Message: detail.Message})
			details = append(details, field+": "+detail.Message)
		}
	}
	if len(details) > 0 {
		problem.Detail = strings.Join(details, "; ")
	}
	return problem
}

// problemFor converts an operation's error to a problem. The cause of an internal error is only logged.
func (s *server) problemFor(ctx context.Context, operationID string, err error) *Problem {
	if field, ok := errors.AsType[*control.FieldError](err); ok {
		if field.Field == "" {
			return newProblem(http.StatusBadRequest, field.Error())
		}
		return newFieldProblem(field.Field, field.Cause)
	}
	if missing, ok := errors.AsType[control.NotFoundError](err); ok {
		return newProblem(http.StatusNotFound, missing.Error())
	}
	if forbidden, ok := errors.AsType[control.ForbiddenError](err); ok {
		return newProblem(http.StatusForbidden, forbidden.Error())
	}
	if errors.Is(err, control.ErrPullToken) {
		return newProblem(http.StatusUnauthorized, control.ErrPullToken.Error()+`; send the endpoint's pull_token as "Authorization: Bearer <token>"`)
	}
	if tooMany, ok := errors.AsType[control.TooManyPollsError](err); ok {
		return newProblem(http.StatusTooManyRequests, tooMany.Error())
	}
	if conflict, ok := errors.AsType[control.ConflictError](err); ok {
		problem := newProblem(http.StatusConflict, conflict.Error())
		if conflict == control.ErrPayloadRemoved {
			problem.Code = "payload_removed"
		}
		return problem
	}
	if timeout, ok := control.ReadTimeout(ctx); ok {
		s.Log.Warn("a read reached its time limit", "operation", operationID, "error", err)
		return newProblem(http.StatusServiceUnavailable, timeout.Error())
	}
	if ctx.Err() == nil {
		s.Log.Error("a request failed", "operation", operationID, "error", err)
	}
	if unavailable, ok := errors.AsType[control.UnavailableError](err); ok {
		return newProblem(http.StatusServiceUnavailable, unavailable.Error())
	}
	if errors.Is(err, deliverylog.ErrUnavailable) {
		return newProblem(http.StatusServiceUnavailable,
			"the delivery log is unavailable; events are still accepted and delivered, and the log catches up afterwards")
	}
	return newProblem(http.StatusServiceUnavailable, "a backend failed; try again, and see Hookferry's log for the cause")
}

func (p *Problem) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", problemType)
	if p.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p)
}

// routeErrorWriter turns the router's plain-text 404 or 405 into a problem, and keeps its Allow header.
type routeErrorWriter struct{ http.ResponseWriter }

func (r routeErrorWriter) WriteHeader(status int) {
	newProblem(status, "no such route; /openapi.json lists them").write(r.ResponseWriter)
}

func (routeErrorWriter) Write(plain []byte) (int, error) { return len(plain), nil }
