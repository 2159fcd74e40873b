package api

import (
	"context"
	"net/http"

	"github.com/hookferry/hookferry/services/internal/control"
)

// PayloadRemoval is the result of removing an event's payload.
type PayloadRemoval struct {
	Events            int   `json:"events" doc:"How often the id was published. Each of those events has lost its payload."`
	DeadLetters       int   `json:"dead_letters" doc:"The dead letters with that tenant and id, which have lost their record. One for a list of tenants keeps it until it is removed for the last of them."`
	PendingDeliveries int64 `json:"pending_deliveries" doc:"These will still be sent, with the payload that they carry."`
}

type removePayloadInput struct {
	InTenant
	ID string `query:"id" required:"true" doc:"The event's id, or the original id that it was converted from."`
}

func (s *server) routePayloads() {
	op := operation("Events", "removePayload", "DELETE "+tenantPath+"/events/{id}/payload", http.StatusOK, "Remove an event's payload for good")
	op.Description = "The bodies of its attempts go too. The deliveries stay, and can no longer be replayed. It is safe to repeat."
	route(s, op, byID(s.Control.Payloads.Remove, func(removal control.PayloadRemoval) PayloadRemoval { return PayloadRemoval(removal) }))

	op = operation("Events", "removePayloadByQuery", "DELETE "+tenantPath+"/payloads", http.StatusOK, "Remove an event's payload, whatever its id")
	op.Description = "The same as removePayload, also for an original id that a path cannot carry safely, such as one with a slash."
	route(s, op, func(ctx context.Context, in *removePayloadInput) (PayloadRemoval, error) {
		removal, err := s.Control.Payloads.Remove(ctx, in.Tenant, in.ID)
		return PayloadRemoval(removal), err
	})
}
