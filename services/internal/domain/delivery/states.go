// Package delivery holds the rules for a delivery's life: its state in the delivery log at each step,
// whether it is retried (retry.go), and replays and cancellations.
package delivery

import (
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// Status is a short name for the generated type.
type Status = hookferryv1.DeliveryStatus

// Reason is a short name for the generated type.
type Reason = hookferryv1.DeliveryReason

// Short names for the generated statuses and reasons.
const (
	Pending   = hookferryv1.DeliveryStatus_DELIVERY_STATUS_PENDING
	Skipped   = hookferryv1.DeliveryStatus_DELIVERY_STATUS_SKIPPED
	Failed    = hookferryv1.DeliveryStatus_DELIVERY_STATUS_FAILED
	Delivered = hookferryv1.DeliveryStatus_DELIVERY_STATUS_DELIVERED

	AttemptsExhausted = hookferryv1.DeliveryReason_DELIVERY_REASON_ATTEMPTS_EXHAUSTED
	NotRetryable      = hookferryv1.DeliveryReason_DELIVERY_REASON_NOT_RETRYABLE
	AddressRefused    = hookferryv1.DeliveryReason_DELIVERY_REASON_ADDRESS_REFUSED
	EndpointDisabled  = hookferryv1.DeliveryReason_DELIVERY_REASON_ENDPOINT_DISABLED
	EndpointDeleted   = hookferryv1.DeliveryReason_DELIVERY_REASON_ENDPOINT_DELETED
	WaitedTooLong     = hookferryv1.DeliveryReason_DELIVERY_REASON_WAITED_TOO_LONG
	Cancelled         = hookferryv1.DeliveryReason_DELIVERY_REASON_CANCELLED
	FilterError       = hookferryv1.DeliveryReason_DELIVERY_REASON_FILTER_ERROR
	TransformError    = hookferryv1.DeliveryReason_DELIVERY_REASON_TRANSFORM_ERROR
	ConversionError   = hookferryv1.DeliveryReason_DELIVERY_REASON_CONVERSION_ERROR
	GivenUp           = hookferryv1.DeliveryReason_DELIVERY_REASON_GIVEN_UP
	NoReason          = hookferryv1.DeliveryReason_DELIVERY_REASON_UNSPECIFIED
)

// Step is the outcome of handling one delivery record: the state to log, and perhaps a retry.
type Step struct {
	State *hookferryv1.DeliveryState
	// Retry, if set, goes to the delay topic for Delay.
	Retry *hookferryv1.Delivery
	Delay time.Duration
}

// Queued is the state of a delivery whose first attempt is due.
func Queued(d *hookferryv1.Delivery) *hookferryv1.DeliveryState {
	state := stateBeforeAttempt(d, Pending)
	createdAt, _ := ids.Delivery.Time(d.GetId())
	state.NextAttemptAt = timestamppb.New(createdAt)
	return state
}

// EndWithoutAttempt ends a delivery without sending it, for example because its endpoint is disabled. It uses no attempt.
func EndWithoutAttempt(d *hookferryv1.Delivery, reason Reason) Step {
	state := stateBeforeAttempt(d, Failed)
	state.Reason = reason
	if reason == EndpointDisabled && d.GetAttempt() == 1 {
		state.Status = Skipped
	}
	return Step{State: state}
}

// stateBeforeAttempt does not count the attempt that d asks for.
func stateBeforeAttempt(d *hookferryv1.Delivery, status hookferryv1.DeliveryStatus) *hookferryv1.DeliveryState {
	return &hookferryv1.DeliveryState{
		Id: d.GetId(), EndpointId: d.GetEndpointId(), ReplayOf: d.GetReplayOf(),
		Status: status, AttemptCount: d.GetAttempt() - 1, Test: d.GetTest(),
	}
}

// LogEntry is the log entry for a new state of d. It leaves out the payload, which was logged with the event.
func LogEntry(d *hookferryv1.Delivery, state *hookferryv1.DeliveryState) *hookferryv1.LogEntry {
	e := d.GetEvent()
	return &hookferryv1.LogEntry{
		EventRef:   d.GetEventRef(),
		Event:      &hookferryv1.Event{Tenant: e.GetTenant(), Type: e.GetType(), Id: e.GetId()},
		Deliveries: []*hookferryv1.DeliveryState{state},
	}
}

// Replay is a new delivery of an event.
type Replay struct {
	Delivery *hookferryv1.Delivery
	// Entry logs the replay and links the original delivery to it. It includes the payload, because the
	// event's first entry may have expired from the log topic. Write it after Kafka acknowledges Delivery.
	Entry *hookferryv1.LogEntry
}

// NewReplay makes the replay with the given id.
func NewReplay(id string, original *hookferryv1.DeliveryState, eventRef string, event *hookferryv1.Event) Replay {
	d := &hookferryv1.Delivery{
		Id: id, EndpointId: original.GetEndpointId(), EventRef: eventRef, Event: event, Attempt: 1, ReplayOf: original.GetId(),
	}
	linked := proto.CloneOf(original)
	linked.ReplayedBy, linked.Attempt = id, nil
	return Replay{d, &hookferryv1.LogEntry{EventRef: eventRef, Event: event, Deliveries: []*hookferryv1.DeliveryState{linked, Queued(d)}}}
}
