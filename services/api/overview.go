package api

import (
	"context"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Tenant is a tenant that has endpoints, with their counts.
type Tenant struct {
	Name              string `json:"name"`
	Endpoints         int64  `json:"endpoints"`
	DisabledEndpoints int64  `json:"disabled_endpoints"`
	PausedEndpoints   int64  `json:"paused_endpoints"`
}

// FoundEvent is an event with its deliveries. An id that was published twice gives two of them.
type FoundEvent struct {
	ID             string     `json:"id"`
	Tenant         string     `json:"tenant"`
	Type           string     `json:"type"`
	OccurredAt     time.Time  `json:"occurred_at"`
	ReceivedAt     time.Time  `json:"received_at"`
	SearchKeys     []string   `json:"search_keys" nullable:"false"`
	PayloadVersion *string    `json:"payload_version" doc:"The version that it was published in. Null if there were no versions."`
	PayloadRemoved bool       `json:"payload_removed"`
	Matched        bool       `json:"matched" doc:"False if no endpoint wanted it."`
	DeliveryCount  int64      `json:"delivery_count" doc:"Replays included."`
	Deliveries     []Delivery `json:"deliveries" nullable:"false" doc:"The newest 250."`
}

type allEndpointsInput struct {
	Paging
	Status        string    `query:"status" enum:"enabled,disabled,paused"`
	Tenant        string    `query:"tenant"`
	DisabledSince time.Time `query:"disabled_since"`
	Kind          string    `query:"kind" enum:"http,pull,sqs,kafka"`
	// The format tag makes checkParams reject an empty value, which would otherwise list every endpoint.
	PayloadVersion string `query:"payload_version" format:"text" minLength:"1"`
}

type findEventInput struct {
	Paging
	ID     string `query:"id" required:"true" doc:"The event's id, or the original id that it was converted from."`
	Tenant string `query:"tenant"`
}

type searchDeliveriesInput struct {
	Paging
	DeliveryFilters
	Q      string `query:"q" required:"true" doc:"An id, a search key, or text in the payload, in any case."`
	Tenant string `query:"tenant"`
}

func (s *server) routeOverview() {
	const tag = "Across tenants"
	route(s, operation(tag, "getStatus", "GET /v1/status", http.StatusOK, "Read the services' members and lag, and what waits"),
		func(context.Context, *struct{}) (status.Status, error) { return s.Status.Read(), nil })
	route(s, operation(tag, "listTenants", "GET /v1/tenants", http.StatusOK, "List, by name, the tenants that have endpoints"),
		func(ctx context.Context, in *Paging) (List[Tenant], error) {
			page, err := s.Control.Tenants.List(ctx, in.page())
			return listOf(page, func(t controldb.Tenant) Tenant { return Tenant{t.Name, t.Endpoints, t.Disabled, t.Paused} }), err
		})
	route(s, operation(tag, "listAllEndpoints", "GET /v1/endpoints", http.StatusOK, "List the endpoints of all tenants, but not those for notices"),
		func(ctx context.Context, in *allEndpointsInput) (List[Endpoint], error) {
			filter := controldb.EndpointFilter{Tenant: in.Tenant, Status: in.Status, DisabledSince: in.DisabledSince, PayloadVersion: in.PayloadVersion}
			if kind, err := endpoint.ParseKind(in.Kind); err == nil {
				filter.Kind = &kind
			}
			page, err := s.Control.Endpoints.Search(ctx, filter, in.page())
			return listOf(page, endpointOf), err
		})
	route(s, operation(tag, "findEvent", "GET /v1/events", http.StatusOK, "Find where an event went"),
		func(ctx context.Context, in *findEventInput) (List[FoundEvent], error) {
			page, err := s.Control.Deliveries.FindEvent(ctx, in.ID, in.Tenant, in.page())
			return listOf(page, foundEventOf), err
		})
	route(s, operation(tag, "searchDeliveries", "GET /v1/deliveries", http.StatusOK, "Search the deliveries of all tenants"),
		func(ctx context.Context, in *searchDeliveriesInput) (ListDelivery, error) {
			return s.search(ctx, in.Q, in.filter(in.Tenant), in.page())
		})
}

func foundEventOf(e *deliverylog.Event) FoundEvent {
	receivedAt, _ := ids.Ref.Time(e.Ref)
	return FoundEvent{
		ID: e.ID, Tenant: e.Tenant, Type: e.Type, OccurredAt: e.OccurredAt, ReceivedAt: receivedAt,
		SearchKeys: append([]string{}, e.SearchKeys...), PayloadVersion: orNull(e.PayloadVersion), PayloadRemoved: e.PayloadRemoved,
		Matched: e.DeliveryCount > 0, DeliveryCount: e.DeliveryCount, Deliveries: convertAll(e.Deliveries, deliveryOf),
	}
}
