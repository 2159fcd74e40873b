package api

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
)

// EventType is an entry of the catalogue, as a tenant may see it.
type EventType struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema" doc:"The JSON Schema of data, or null."`
	Example     *string         `json:"example" doc:"An event's data, as a string so that no JSON reader rounds a number in it."`
}

// EventTypeRules is an entry with what only the operator may see.
type EventTypeRules struct {
	EventType
	Validate bool     `json:"validate" doc:"An event that does not match the schema is a dead letter."`
	Hidden   bool     `json:"hidden" doc:"No tenant sees or receives it."`
	Tenants  []string `json:"tenants" doc:"The only tenants that see and receive it. Null if all do."`
}

// TypesQuery asks for one page of the catalogue.
type TypesQuery struct {
	Paging
	PayloadVersion string `query:"payload_version" doc:"The version of the schemas and examples. The newest if absent."`
}

type tenantTypesInput struct {
	InTenant
	TypesQuery
}

func (s *server) routeEventTypes() {
	const tag = "Event types"
	route(s, operation(tag, "listEventTypes", "GET /v1/event-types", http.StatusOK, "List the whole catalogue, by name"),
		func(_ context.Context, in *TypesQuery) (List[EventTypeRules], error) {
			types, err := s.Control.EventTypes.AllIn(in.PayloadVersion)
			return pageOfTypes(types, in.Paging, s.rulesOf), err
		})
	route(s, operation(tag, "listTenantEventTypes", "GET "+tenantPath+"/event-types", http.StatusOK, "List the types that a tenant may see, by name"),
		func(_ context.Context, in *tenantTypesInput) (List[EventType], error) {
			types, err := s.Control.EventTypes.In(in.Tenant, in.PayloadVersion)
			return pageOfTypes(types, in.Paging, eventTypeOf), err
		})
}

func pageOfTypes[T any](types []*eventtype.Type, paging Paging, convert func(*eventtype.Type) T) (list List[T]) {
	types = slices.DeleteFunc(slices.Clone(types), func(t *eventtype.Type) bool { return t.Name <= paging.Cursor })
	if len(types) > paging.Limit {
		types = types[:paging.Limit]
		list.NextCursor = &types[paging.Limit-1].Name
	}
	list.Items = convertAll(types, convert)
	return list
}

func eventTypeOf(t *eventtype.Type) EventType {
	return EventType{Name: t.Name, Description: t.Description, Schema: t.Schema, Example: orNull(string(t.Example))}
}

func (s *server) rulesOf(t *eventtype.Type) EventTypeRules {
	rules := EventTypeRules{EventType: eventTypeOf(t), Validate: t.Validated}
	if audience := s.Control.EventTypes.Catalog.AudienceOf(t); audience.Limited {
		rules.Hidden, rules.Tenants = len(audience.Tenants) == 0, append([]string{}, audience.Tenants...)
	}
	return rules
}
