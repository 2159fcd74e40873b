package api

import (
	"context"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// DeliveryFilters narrow a list or a search.
type DeliveryFilters struct {
	EndpointID string    `query:"endpoint_id"`
	Status     []string  `query:"status" enum:"pending,delivered,failed,skipped" minItems:"1" uniqueItems:"true" doc:"One or several. Separate them by commas, or repeat the parameter."`
	EventType  string    `query:"event_type"`
	EventID    string    `query:"event_id" doc:"The event's id, or the original id that it was converted from."`
	Since      time.Time `query:"since" doc:"Created at or after this time."`
	Until      time.Time `query:"until" doc:"Created before this time."`
}

func (f DeliveryFilters) filter(tenant string) deliverylog.Filter {
	filter := deliverylog.Filter{
		Tenant: tenant, EndpointID: f.EndpointID, EventType: f.EventType, EventID: f.EventID, Since: f.Since, Until: f.Until,
	}
	for _, name := range f.Status {
		status, _ := delivery.ParseStatus(name) // huma has validated the enum.
		filter.Statuses = append(filter.Statuses, status)
	}
	return filter
}

type listDeliveriesInput struct {
	InTenant
	Paging
	DeliveryFilters
	Q string `query:"q" doc:"An id, a search key, or text in the payload, in any case."`
}

// ListDelivery is one page of a list or a search. It has the name that List[Delivery] would have in generated clients.
type ListDelivery struct {
	List[Delivery]
	SearchProgress
}

func (s *server) routeDeliveries() {
	const tag, path = "Deliveries", tenantPath + "/deliveries"
	route(s, operation(tag, "listDeliveries", "GET "+path, http.StatusOK, "List or search the deliveries"), s.listDeliveries)
	route(s, operation(tag, "getDelivery", "GET "+path+"/{id}", http.StatusOK, "Read a delivery, its payload and its attempts"), s.getDelivery)
	route(s, operation(tag, "replayDelivery", "POST "+path+"/{id}/replay", http.StatusAccepted, "Deliver the same event again, or try a pending delivery now"),
		byID(s.Control.Deliveries.Replay, deliveryOf))
	s.routeWaitingKeys()
}

func (s *server) getDelivery(ctx context.Context, in *ByID) (DeliveryDetail, error) {
	d, err := s.Control.Deliveries.Get(ctx, in.Tenant, in.ID)
	if err != nil {
		return DeliveryDetail{}, err
	}
	keys, err := s.Control.Deliveries.InLine(ctx, d)
	detail := detailOf(d)
	if first := keys[in.ID].DeliveryID; first != in.ID {
		detail.WaitsFor = first
	}
	return detail, err
}

func (s *server) listDeliveries(ctx context.Context, in *listDeliveriesInput) (ListDelivery, error) {
	if in.Q != "" {
		return s.search(ctx, in.Q, in.filter(in.Tenant), in.page())
	}
	page, err := s.Control.Deliveries.List(ctx, in.filter(in.Tenant), in.page())
	return ListDelivery{List: listOf(page, deliveryOf)}, err
}

func (s *server) search(ctx context.Context, q string, filter deliverylog.Filter, page storage.Page) (ListDelivery, error) {
	found, err := s.Control.Deliveries.Search(ctx, q, filter, page)
	return ListDelivery{listOf(found.List, hitOf), progressOf(found)}, err
}

func hitOf(hit control.Hit) Delivery {
	out := deliveryOf(hit.Delivery)
	out.MatchedBy = hit.By
	return out
}
