package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

// Event only describes the body. Decoding into it would not leave data byte for byte.
type Event struct {
	_          struct{}        `additionalProperties:"true"`
	Tenant     string          `json:"tenant" example:"acme" doc:"1-128 of letters, digits and _ - . : @. An integer is taken as its digits."`
	Type       string          `json:"type" example:"order.paid" doc:"1-256 of letters, digits and _ - . : /."`
	Data       json.RawMessage `json:"data" doc:"Any JSON value. It reaches receivers byte for byte."`
	ID         string          `json:"id,omitempty" doc:"1-128 of letters, digits and _ - :, or an integer. Made if absent."`
	OccurredAt string          `json:"occurred_at,omitempty" doc:"RFC 3339, or a number of Unix seconds or milliseconds. Now if absent."`
}

// Published names an event that Kafka has.
type Published struct {
	ID string `json:"id"`
}

type publishInput struct {
	RawBody []byte `contentType:"application/json"`
}

func (s *server) routeEvents() {
	limit := s.Control.Kafka.MaxEventBytes
	op := operation("Events", "publishEvent", "POST /v1/events", http.StatusAccepted, "Publish an event")
	op.MaxBodyBytes, op.SkipValidateBody = int64(limit), true
	op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		// A declared size is refused before the body is read, and with the flag's name.
		if r, w := humago.Unwrap(ctx); r.ContentLength > int64(limit) {
			writeProblem(w, http.StatusRequestEntityTooLarge,
				fmt.Sprintf("the event has %d bytes; the limit is %d (--max-event-bytes)", r.ContentLength, limit))
			return
		}
		next(ctx)
	}}
	route(s, op, func(ctx context.Context, in *publishInput) (Published, error) {
		id, err := s.Control.Publish(ctx, in.RawBody, keyOf(ctx).Tenant)
		return Published{ID: id}, err
	})
	document := s.api.OpenAPI()
	document.Paths[op.Path].Post.RequestBody.Content["application/json"].Schema = document.Components.Schemas.Schema(reflect.TypeFor[Event](), true, "")
}
