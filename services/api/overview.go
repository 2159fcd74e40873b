package api

import (
	"context"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// Tenant is a tenant that has endpoints, with their counts.
type Tenant struct {
	Name              string `json:"name"`
	Endpoints         int64  `json:"endpoints"`
	DisabledEndpoints int64  `json:"disabled_endpoints"`
	PausedEndpoints   int64  `json:"paused_endpoints"`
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

type findEndpointInput struct {
	ID string `path:"id" doc:"In any case."`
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
	route(s, operation(tag, "findEndpoint", "GET /v1/endpoints/{id}", http.StatusOK, "Read an endpoint of any tenant, or one for notices"),
		func(ctx context.Context, in *findEndpointInput) (Endpoint, error) {
			e, err := s.Control.Endpoints.GetAcrossTenants(ctx, in.ID)
			if err != nil {
				return Endpoint{}, err
			}
			return endpointOf(e), nil
		})
	route(s, operation(tag, "findEvent", "GET /v1/events", http.StatusOK, "Find events, and where they went"), s.findEvents)
	route(s, operation(tag, "searchDeliveries", "GET /v1/deliveries", http.StatusOK, "Search the deliveries of all tenants"),
		func(ctx context.Context, in *searchDeliveriesInput) (ListDelivery, error) {
			return s.search(ctx, in.Q, in.filter(in.Tenant), in.page())
		})
}
