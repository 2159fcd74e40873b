// Package delivery says what the log is told at each step of a delivery.
package delivery

import (
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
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
	NoReason          = hookferryv1.DeliveryReason_DELIVERY_REASON_UNSPECIFIED
)

// Result is an attempt that was made.
type Result struct {
	Attempt *hookferryv1.Attempt
	Verdict profile.Verdict
	// Hold is how long the receiver asked to be left alone, if the profile honours that.
	Hold    time.Duration
	EndedAt time.Time
}

// Step is what follows from one delivery record.
type Step struct {
	State *hookferryv1.DeliveryState
	// Retry, if set, goes to the delay topic for Delay.
	Retry *hookferryv1.Delivery
	Delay time.Duration
}

// Queued is the state of a delivery whose first attempt is due.
func Queued(d *hookferryv1.Delivery) *hookferryv1.DeliveryState {
	state := before(d, Pending)
	createdAt, _ := ids.Delivery.Time(d.GetId())
	state.NextAttemptAt = timestamppb.New(createdAt)
	return state
}

// Withheld ends a delivery without making the attempt that d asks for.
func Withheld(d *hookferryv1.Delivery, reason Reason) Step {
	state := before(d, Failed)
	state.Reason = reason
	if reason == EndpointDisabled && d.GetAttempt() == 1 {
		state.Status = Skipped
	}
	return Step{State: state}
}

// Attempted decides, by the profile, what follows from an attempt's result.
func Attempted(d *hookferryv1.Delivery, p *profile.Profile, result Result) Step {
	state := Final(d, result)
	delay, mayRetry := p.DelayAfter(int(d.GetAttempt()))
	if result.Verdict != profile.Retry || !mayRetry {
		return Step{State: state}
	}
	state.Status, state.Reason = Pending, NoReason
	// A hold is the lane's to keep: in a delay topic it would block the records behind.
	state.NextAttemptAt = timestamppb.New(result.EndedAt.Add(max(delay, result.Hold)))
	return Step{State: state, Delay: delay, Retry: &hookferryv1.Delivery{
		Id: d.GetId(), EndpointId: d.GetEndpointId(), EventRef: d.GetEventRef(), Event: d.GetEvent(), ReplayOf: d.GetReplayOf(),
		Traceparent: d.GetTraceparent(), Tracestate: d.GetTracestate(),
		Attempt: d.GetAttempt() + 1,
		DueAt:   timestamppb.New(result.EndedAt.Add(delay)),
	}}
}

// Final is the state after an attempt that no other follows.
func Final(d *hookferryv1.Delivery, result Result) *hookferryv1.DeliveryState {
	state := before(d, Failed)
	state.AttemptCount, state.Attempt = d.GetAttempt(), result.Attempt
	switch {
	case result.Verdict == profile.Delivered:
		state.Status = Delivered
	case result.Verdict == profile.Retry:
		state.Reason = AttemptsExhausted
	case result.Attempt.GetErrorKind() == hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED:
		state.Reason = AddressRefused
	default:
		state.Reason = NotRetryable
	}
	return state
}

// before is d's state before its attempt.
func before(d *hookferryv1.Delivery, status hookferryv1.DeliveryStatus) *hookferryv1.DeliveryState {
	return &hookferryv1.DeliveryState{
		Id: d.GetId(), EndpointId: d.GetEndpointId(), ReplayOf: d.GetReplayOf(),
		Status: status, AttemptCount: d.GetAttempt() - 1,
	}
}

// Update is the log entry for a new state of d. It leaves out the payload, which was logged with the event.
func Update(d *hookferryv1.Delivery, state *hookferryv1.DeliveryState) *hookferryv1.LogEntry {
	e := d.GetEvent()
	return &hookferryv1.LogEntry{
		EventRef:   d.GetEventRef(),
		Event:      &hookferryv1.Event{Tenant: e.GetTenant(), Type: e.GetType(), Id: e.GetId()},
		Deliveries: []*hookferryv1.DeliveryState{state},
	}
}
