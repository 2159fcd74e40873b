package api

import (
	"context"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
)

// WaitingKey is an ordering key whose deliveries wait, and the first of them.
type WaitingKey struct {
	OrderingKey   string     `json:"ordering_key" doc:"Empty for the events that have none."`
	DeliveryID    string     `json:"delivery_id" doc:"The delivery that the key waits for."`
	EventID       string     `json:"event_id"`
	EventType     string     `json:"event_type"`
	AttemptCount  int32      `json:"attempt_count"`
	NextAttemptAt *time.Time `json:"next_attempt_at" doc:"Null if the delivery is due. For a pull endpoint, the end of its lease."`
	Behind        int64      `json:"behind" doc:"How many deliveries wait behind it."`
	Since         time.Time  `json:"since" doc:"When that delivery was created."`
}

type waitingKeysInput struct {
	ByID
	Paging
}

func (s *server) routeWaitingKeys() {
	const tag = "Deliveries"
	route(s, operation(tag, "listWaitingKeys", "GET "+endpointPath+"/waiting-keys", http.StatusOK, "List the ordering keys whose deliveries wait"),
		func(ctx context.Context, in *waitingKeysInput) (List[WaitingKey], error) {
			page, err := s.Control.Deliveries.WaitingKeys(ctx, in.Tenant, in.ID, in.page())
			return listOf(page, waitingKeyOf), err
		})
	route(s, operation(tag, "abandonDelivery", "POST "+tenantPath+"/deliveries/{id}/give-up", http.StatusOK, "Give up a waiting delivery, to free its ordering key"),
		byID(s.Control.Deliveries.GiveUp, deliveryOf))
}

func waitingKeyOf(key control.WaitingKey) WaitingKey {
	return WaitingKey{
		OrderingKey: key.Key, DeliveryID: key.DeliveryID, EventID: key.EventID, EventType: key.EventType, AttemptCount: key.AttemptCount,
		NextAttemptAt: orNull(key.NextAttemptAt), Behind: key.Behind, Since: key.Since,
	}
}
