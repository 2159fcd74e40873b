// Package notice builds Hookferry's own events, such as "endpoint disabled", which the operator subscribes to under a
// reserved tenant. They hold ids but no URL or payload, because they remain after the tenant that they are about is erased.
// It also has the limits on mail to partners.
package notice

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

// Tenant is reserved for notices.
const Tenant = eventrule.ReservedTenant

// The types of notice.
const (
	EndpointFailing   = "hookferry.endpoint.failing"
	EndpointDisabled  = "hookferry.endpoint.disabled"
	EndpointRecovered = "hookferry.endpoint.recovered"
	DeliveryFailed    = "hookferry.delivery.failed"
)

// ErrReserved rejects a published event that uses the reserved tenant.
var ErrReserved = &event.FieldError{Field: "tenant", Cause: Tenant + " is reserved for Hookferry's own notices"}

// Is reports whether e is a notice by its tenant and type.
func Is(e *hookferryv1.Event) bool {
	return e.GetTenant() == Tenant && strings.HasPrefix(e.GetType(), Tenant+".")
}

// ProfileFor returns the profile to apply to a tenant's endpoint. Endpoints that receive notices are
// never disabled for failing, because the operator would then get no more notices.
func ProfileFor(tenant string, rules *profile.Profile) *profile.Profile {
	if tenant == Tenant {
		return rules.NeverDisabling()
	}
	return rules
}

// Endpoint is the data of a notice about an endpoint.
type Endpoint struct {
	Tenant     string `json:"tenant"`
	EndpointID string `json:"endpoint_id"`
	ExternalID string `json:"external_id,omitzero"`

	ConsecutiveFailures int       `json:"consecutive_failures,omitzero"`
	FailingSince        time.Time `json:"failing_since,omitzero"`
	DisabledReason      string    `json:"disabled_reason,omitzero"`
	// Cause is how it recovered: delivered, enabled or self_heal.
	Cause string `json:"cause,omitzero"`
}

type failedDelivery struct {
	Tenant       string `json:"tenant"`
	EndpointID   string `json:"endpoint_id"`
	DeliveryID   string `json:"delivery_id"`
	EventID      string `json:"event_id"`
	EventType    string `json:"event_type"`
	Reason       string `json:"reason"`
	AttemptCount int32  `json:"attempt_count"`
	ErrorKind    string `json:"error_kind,omitzero"`
	Status       int32  `json:"response_status,omitzero"`
}

// AboutEndpoint makes a notice about an endpoint, or nil if that endpoint itself receives notices. The id
// is the same for the same epoch and sequence, so a receiver can drop a duplicate.
func AboutEndpoint(e Endpoint, noticeType string, epoch, sequence int64) *hookferryv1.Event {
	if e.Tenant == Tenant {
		return nil
	}
	createdAt, _ := ids.Endpoint.Time(e.EndpointID)
	return newEvent(noticeType, ids.Event.Derive(createdAt, sequence, e.EndpointID, noticeType, strconv.FormatInt(epoch, 10)), e)
}

// ReportsFailure reports whether a delivery's new state calls for a DeliveryFailed notice. Deliveries that were
// cancelled, or whose endpoint is disabled or deleted, get none: that would be a flood with no new information.
func ReportsFailure(d *hookferryv1.Delivery, state *hookferryv1.DeliveryState) bool {
	switch state.GetReason() {
	case delivery.AttemptsExhausted, delivery.NotRetryable, delivery.AddressRefused, delivery.WaitedTooLong, delivery.TransformError, delivery.ConversionError:
		return d.GetEvent().GetTenant() != Tenant
	default:
		return false
	}
}

// AboutDelivery makes the DeliveryFailed notice for a delivery.
func AboutDelivery(d *hookferryv1.Delivery, state *hookferryv1.DeliveryState) *hookferryv1.Event {
	createdAt, _ := ids.Delivery.Time(d.GetId())
	return newEvent(DeliveryFailed, ids.Event.Derive(createdAt, 0, d.GetId(), DeliveryFailed), failedDelivery{
		Tenant: d.GetEvent().GetTenant(), EndpointID: d.GetEndpointId(), DeliveryID: d.GetId(),
		EventID: d.GetEvent().GetId(), EventType: d.GetEvent().GetType(),
		Reason: delivery.ReasonName(state.GetReason()), AttemptCount: state.GetAttemptCount(),
		ErrorKind: delivery.ErrorName(state.GetAttempt().GetErrorKind()), Status: state.GetAttempt().GetResponse().GetStatus(),
	})
}

func newEvent[T Endpoint | failedDelivery](noticeType, id string, data T) *hookferryv1.Event {
	encoded, _ := json.Marshal(data) // Strings, numbers and a recent time always encode.
	return &hookferryv1.Event{Tenant: Tenant, Type: noticeType, Id: id, OccurredAt: timestamppb.Now(), Data: encoded}
}
