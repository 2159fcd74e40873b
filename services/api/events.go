package api

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/event"
)

const (
	eventsPath = "/v1/events"
	batchPath  = eventsPath + "/batch"
)

// Event exists only for the OpenAPI document. The body is not decoded into it, because data must be kept byte for byte.
type Event struct {
	_              struct{}        `additionalProperties:"true"`
	Tenant         string          `json:"tenant" example:"acme" doc:"1-128 of letters, digits and _ - . : @. An integer is taken as its digits. Or a list of up to 1,000 tenants, or * for every tenant that has a subscribed endpoint; a key that is bound to a tenant can use neither."`
	Type           string          `json:"type" example:"order.paid" doc:"1-256 of letters, digits and _ - . : /."`
	Data           json.RawMessage `json:"data" doc:"Any JSON value. It reaches receivers byte for byte."`
	ID             string          `json:"id,omitempty" doc:"1-128 of letters, digits and _ - :, or an integer. Made if absent."`
	OccurredAt     string          `json:"occurred_at,omitempty" doc:"RFC 3339, or a Unix time in seconds, milliseconds, microseconds or nanoseconds. Other unambiguous forms are read too. Now if absent."`
	SearchKeys     []string        `json:"search_keys,omitempty" nullable:"false" maxItems:"10" doc:"Texts of up to 128 characters, such as an order number, by which the delivery log finds the event. A number is taken as it is written. Receivers do not get them."`
	PayloadVersion string          `json:"payload_version,omitempty" doc:"The version that data is in. The oldest in the config file if absent, and ignored if that lists none."`
	OrderingKey    string          `json:"ordering_key,omitempty" doc:"Up to 256 bytes of text, or an integer. An ordered endpoint gets the events of one key in the order they were published."`
}

// TransformSchema documents the string fields that also accept a number or a list.
func (Event) TransformSchema(_ huma.Registry, schema *huma.Schema) *huma.Schema {
	for name, number := range map[string]string{"tenant": huma.TypeInteger, "id": huma.TypeInteger, "ordering_key": huma.TypeInteger, "occurred_at": huma.TypeNumber} {
		field := schema.Properties[name]
		field.Type, field.OneOf = "", []*huma.Schema{{Type: huma.TypeString}, {Type: number}}
	}
	tenant := schema.Properties["tenant"]
	list := &huma.Schema{Type: huma.TypeArray, Items: &huma.Schema{OneOf: slices.Clone(tenant.OneOf)}, MinItems: new(1), MaxItems: new(eventrule.MaxTenants)}
	tenant.OneOf = append(tenant.OneOf, list)
	schema.Properties["search_keys"].Items.MaxLength = new(eventrule.MaxSearchKeyLength)
	return schema
}

// Published has the id of an event that Kafka has acknowledged.
type Published struct {
	ID string `json:"id"`
}

type publishInput struct {
	IdempotencyKey string `header:"Idempotency-Key" maxLength:"255" doc:"For 24 hours, a repeat of this request with this key publishes nothing more."`
	RawBody        []byte `contentType:"application/json"`
	header         http.Header
}

// Resolve keeps the headers, which say whether the body is a CloudEvent.
func (in *publishInput) Resolve(ctx huma.Context) []error {
	r, _ := humago.Unwrap(ctx)
	in.header = r.Header
	return nil
}

func (in *publishInput) message() event.Message { return event.FromRequest(in.header, in.RawBody) }

func isPublishing(method, path string) bool {
	return method == http.MethodPost && (path == eventsPath || path == batchPath)
}

func (s *server) routeEvents() {
	op := operation("Events", "publishEvent", "POST "+eventsPath, http.StatusAccepted, "Publish an event")
	op.Description = "It may be a CloudEvent too, structured or binary, with the tenant in the extension attribute tenant, any search keys in searchkeys, any version in payloadversion, and any ordering key in partitionkey."
	op.MaxBodyBytes, op.SkipValidateBody = int64(s.Control.Events.MaxEventBytes()), true
	op.Middlewares = huma.Middlewares{allowNoData}
	route(s, op, func(ctx context.Context, in *publishInput) (Published, error) {
		published, err := s.publish(ctx, in, in.message())
		if err != nil {
			return Published{}, err
		}
		return Published{ID: published[0].ID}, published[0].Err
	})
	schema := s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[Event](), true, "")
	s.describeBody(op, schema)
	s.routeBatch(schema)
}

func (s *server) publish(ctx context.Context, in *publishInput, messages ...event.Message) ([]control.PublishResult, error) {
	key := requestKey(ctx)
	return s.Control.Events.PublishAll(ctx, control.Publication{Messages: messages, OnlyTenant: key.Tenant, Caller: key.ID, IdempotencyKey: in.IdempotencyKey})
}

func (s *server) describeBody(op huma.Operation, schema *huma.Schema) {
	s.api.OpenAPI().Paths[op.Path].Post.RequestBody.Content["application/json"].Schema = schema
}

// allowNoData gives the body "null" to a binary CloudEvent that has no data, because huma rejects an empty body.
func allowNoData(ctx huma.Context, next func(huma.Context)) {
	if r, _ := humago.Unwrap(ctx); r.ContentLength == 0 && event.FromRequest(r.Header, nil).IsBinary() {
		r.Body = io.NopCloser(strings.NewReader("null"))
		r.Header.Set("Content-Type", "application/json")
	}
	next(ctx)
}

// BatchResult has the result of each event in a batch.
type BatchResult struct {
	Items   []BatchItem `json:"items" nullable:"false" doc:"One for each event, in the request's order."`
	Refused int         `json:"refused" doc:"How many of the events were not published."`
}

// BatchItem has either an id or a problem.
type BatchItem struct {
	ID      string   `json:"id,omitempty" doc:"Kafka has the event."`
	Problem *Problem `json:"problem,omitempty" doc:"Why the event was not published."`
}

func (s *server) routeBatch(eventSchema *huma.Schema) {
	limit := event.MaxBatchBytes(s.Control.Events.MaxEventBytes())
	op := operation("Events", "publishEvents", "POST "+batchPath, http.StatusAccepted, "Publish many events")
	op.Description = fmt.Sprintf("An array of at most %d events or CloudEvents, in %d bytes. A bad event does not stop the others.", event.MaxBatchEvents, limit)
	op.MaxBodyBytes, op.SkipValidateBody = int64(limit), true
	route(s, op, func(ctx context.Context, in *publishInput) (BatchResult, error) {
		messages, err := in.message().Split()
		if err != nil {
			return BatchResult{}, err
		}
		published, err := s.publish(ctx, in, messages...)
		result := BatchResult{Items: make([]BatchItem, len(published))}
		for i, outcome := range published {
			if result.Items[i].ID = outcome.ID; outcome.Err != nil {
				result.Items[i].Problem = s.problemFor(ctx, op.OperationID, outcome.Err)
				result.Refused++
			}
		}
		return result, err
	})
	s.describeBody(op, &huma.Schema{Type: huma.TypeArray, Items: eventSchema, MaxItems: new(event.MaxBatchEvents)})
}
