package delivery

import (
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

// Result is the outcome of one attempt.
type Result struct {
	// Attempt is for the log. Its Response is nil only if the receiver did not respond, which counts towards a network outage.
	Attempt *hookferryv1.Attempt
	Verdict profile.Verdict
	// RetryAfter is the wait that the receiver asked for with Retry-After, if the profile honours that header.
	RetryAfter time.Duration
	// EndedAt is required: the wait before a retry counts from it.
	EndedAt time.Time
	// TokenFailure is set if the endpoint's token server gave no access token. The missing Response then says nothing about our network.
	TokenFailure *TokenFailure
}

// TokenFailure is a request for an access token that failed.
type TokenFailure struct {
	Responded bool
	// AskedAt may be before the attempt, because attempts share a failure.
	AskedAt time.Time
}

// DecideRetry decides whether a delivery is retried after an attempt, and when. It is retried if the verdict is Retry and the
// profile's schedule has a delay left. The destination gives the verdict: by Profile.Judge for an HTTP status, and by
// webhook's resultOfNoResponse for a network error.
func DecideRetry(d *hookferryv1.Delivery, p *profile.Profile, result Result) Step {
	state := FinalState(d, result)
	delay, mayRetry := p.DelayAfter(ScheduledAttempt(d))
	if result.Verdict != profile.Retry || !mayRetry {
		return Step{State: state}
	}
	state.Status, state.Reason = Pending, NoReason
	// The log shows the Retry-After wait, but the retry's DueAt leaves it out. The sender enforces
	// that wait, because in a delay topic it would block the records behind this one.
	state.NextAttemptAt = timestamppb.New(result.EndedAt.Add(max(delay, result.RetryAfter)))
	return Step{State: state, Delay: delay, Retry: &hookferryv1.Delivery{
		Id: d.GetId(), EndpointId: d.GetEndpointId(), EventRef: d.GetEventRef(), Event: d.GetEvent(), ReplayOf: d.GetReplayOf(),
		Traceparent: d.GetTraceparent(), Tracestate: d.GetTracestate(), Ordered: d.GetOrdered(),
		Attempt: d.GetAttempt() + 1, ExtraAttempts: d.GetExtraAttempts(),
		DueAt: timestamppb.New(result.EndedAt.Add(delay)),
	}}
}

// FinalState returns the state that a delivery has if no retry follows this attempt: delivered, or failed with a reason.
func FinalState(d *hookferryv1.Delivery, result Result) *hookferryv1.DeliveryState {
	state := stateBeforeAttempt(d, Failed)
	state.AttemptCount, state.Attempt = d.GetAttempt(), result.Attempt
	if d.GetExtraAttempts() > 0 {
		state.Attempt.ExtraAttempts = d.GetExtraAttempts()
	}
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
