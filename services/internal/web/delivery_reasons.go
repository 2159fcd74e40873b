package web

import (
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// reasonTexts explains why a delivery ended. afterAttempts, if set, replaces cause for one that had attempts before it ended so.
type reasonTexts struct{ short, cause, afterAttempts string }

var reasons = map[delivery.Reason]reasonTexts{
	delivery.AttemptsExhausted: {short: "No retries left", cause: "Every attempt of the schedule failed."},
	delivery.NotRetryable: {
		short: "This result is not retried", cause: "Its last attempt failed in a way that is not retried.",
	},
	delivery.AddressRefused: {
		short: "Address refused", cause: "At its last attempt, the endpoint led to an address that we may not send to.",
	},
	delivery.EndpointDisabled: {
		short: "Endpoint was disabled", cause: "Your endpoint was disabled when this was due, so it was not sent.",
		afterAttempts: "Your endpoint was disabled when a retry was due, so it got no further attempt.",
	},
	delivery.WaitedTooLong: {
		short: "Waited too long", cause: "Your endpoint did not take this for so long that it was given up. It may have been paused, too slow or out of reach.",
	},
	delivery.EndpointDeleted: {short: "Endpoint deleted", cause: "The endpoint was deleted before this was delivered."},
	delivery.Cancelled: {
		short: "Cancelled", cause: "The sender of these webhooks cancelled this before it was delivered.",
	},
	delivery.GivenUp: {
		short: "Given up", cause: "This was given up by hand, so that the later events with its key could go out.",
	},
	delivery.FilterError: {
		short: "Filter error", cause: "The endpoint's filter could not be evaluated for this event, so it was not sent.",
	},
	delivery.TransformError: {
		short: "Transform error", cause: "The endpoint's transform failed for this event, so it was not sent.",
		afterAttempts: "The endpoint's transform failed for this event when a retry was due, so it got no further attempt.",
	},
	delivery.ConversionError: {
		short: "Conversion error", cause: "We could not convert this event to the endpoint's payload version, so it was not sent. That is a fault on our side.",
		afterAttempts: "We could not convert this event to the endpoint's payload version when a retry was due. That is a fault on our side.",
	},
}

// Reason is the short explanation. It is empty for a test that was sent, because a test is never retried.
func (d DeliveryView) Reason() string {
	if d.State.GetTest() && d.Last != nil {
		return ""
	}
	return reasons[d.State.GetReason()].short
}

// Cause says why the delivery ended without arriving.
func (d DeliveryView) Cause() string {
	texts := reasons[d.State.GetReason()]
	cause := texts.cause
	if d.State.GetAttemptCount() > 0 && texts.afterAttempts != "" {
		cause = texts.afterAttempts
	}
	return d.audience.pick(cause, forStaff.Replace(cause))
}
