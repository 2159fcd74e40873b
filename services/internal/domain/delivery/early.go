package delivery

import (
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

const (
	// MaxExtraAttempts bounds the attempts that one delivery gets on top of its schedule.
	MaxExtraAttempts = 25
	// lateRetryMargin is how long the retrier may be down before a retry that was brought forward is sent a second time.
	lateRetryMargin = 24 * time.Hour
)

// NextAttempt rebuilds the record of a pending delivery's next attempt. state must hold the last attempt, if one was made.
func NextAttempt(state *hookferryv1.DeliveryState, eventRef string, event *hookferryv1.Event) *hookferryv1.Delivery {
	return &hookferryv1.Delivery{
		Id: state.GetId(), EndpointId: state.GetEndpointId(), ReplayOf: state.GetReplayOf(), EventRef: eventRef, Event: event,
		Attempt: state.GetAttemptCount() + 1, ExtraAttempts: state.GetAttempt().GetExtraAttempts(),
	}
}

// AwaitsRetry reports whether a delivery's next attempt is in a delay topic. Any other pending delivery is with a sender already.
func AwaitsRetry(state *hookferryv1.DeliveryState, now time.Time) bool {
	return state.GetStatus() == Pending && state.GetAttemptCount() > 0 && state.GetNextAttemptAt().AsTime().After(now)
}

// MayTryEarly reports whether a delivery awaits a retry that can be brought forward.
func MayTryEarly(state *hookferryv1.DeliveryState, now time.Time) bool {
	return AwaitsRetry(state, now) && state.GetAttempt().GetExtraAttempts() < MaxExtraAttempts
}

// EarlyAttempt is the record that brings a retry forward. It has the retry's number, so a sender drops whichever of the two comes second.
// If the attempt fails, the same step of the schedule begins again.
func EarlyAttempt(state *hookferryv1.DeliveryState, eventRef string, event *hookferryv1.Event) *hookferryv1.Delivery {
	d := NextAttempt(state, eventRef, event)
	d.ExtraAttempts++
	d.DueAt = state.GetNextAttemptAt()
	return d
}

// ScheduledAttempt is the place of d's attempt in its profile's schedule, from 1.
func ScheduledAttempt(d *hookferryv1.Delivery) int { return int(d.GetAttempt() - d.GetExtraAttempts()) }

// EarlyClaimTime is how long an early attempt must be remembered, so that the retry which it replaces is dropped.
func EarlyClaimTime(d *hookferryv1.Delivery, now time.Time) time.Duration {
	return max(d.GetDueAt().AsTime().Sub(now), 0) + lateRetryMargin
}

// Superseded reports whether the log shows that the retry d is no longer needed: its delivery has arrived, has ended and been replayed, or
// has had a later attempt. A failure of d's own attempt does not count, because a crash may have lost the retry that follows it.
func Superseded(d *hookferryv1.Delivery, logged *hookferryv1.DeliveryState) bool {
	return logged.GetStatus() == Delivered || logged.GetStatus() == Failed && logged.GetReplayedBy() != "" ||
		logged.GetAttemptCount() > d.GetAttempt()
}
