package api

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
)

const eventsPath = "/v1/events"

// Event only describes the body. Decoding into it would not leave data byte for byte.
type Event struct {
	_          struct{}        `additionalProperties:"true"`
	Tenant     string          `json:"tenant" example:"acme" doc:"1-128 of letters, digits and _ - . : @. An integer is taken as its digits."`
	Type       string          `json:"type" example:"order.paid" doc:"1-256 of letters, digits and _ - . : /."`
	Data       json.RawMessage `json:"data" doc:"Any JSON value. It reaches receivers byte for byte."`
	ID         string          `json:"id,omitempty" doc:"1-128 of letters, digits and _ - :, or an integer. Made if absent."`
	OccurredAt string          `json:"occurred_at,omitempty" doc:"RFC 3339, or a number of Unix seconds or milliseconds. Now if absent."`
}

// TransformSchema adds the numbers that may stand for a text.
func (Event) TransformSchema(_ huma.Registry, schema *huma.Schema) *huma.Schema {
	for name, number := range map[string]string{"tenant": huma.TypeInteger, "id": huma.TypeInteger, "occurred_at": huma.TypeNumber} {
		field := schema.Properties[name]
		field.Type, field.OneOf = "", []*huma.Schema{{Type: huma.TypeString}, {Type: number}}
	}
	return schema
}

// Published names an event that Kafka has.
type Published struct {
	ID string `json:"id"`
}

type publishInput struct {
	RawBody []byte `contentType:"application/json"`
}

func (s *server) routeEvents() {
	op := operation("Events", "publishEvent", "POST "+eventsPath, http.StatusAccepted, "Publish an event")
	op.MaxBodyBytes, op.SkipValidateBody = int64(s.Control.Kafka.MaxEventBytes), true
	route(s, op, func(ctx context.Context, in *publishInput) (Published, error) {
		id, err := s.Control.Publish(ctx, in.RawBody, keyOf(ctx).Tenant)
		return Published{ID: id}, err
	})
	document := s.api.OpenAPI()
	document.Paths[op.Path].Post.RequestBody.Content["application/json"].Schema = document.Components.Schemas.Schema(reflect.TypeFor[Event](), true, "")
}
