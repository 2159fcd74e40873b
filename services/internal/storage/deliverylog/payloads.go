package deliverylog

import (
	"errors"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// ErrPayloadRemoved means that the log has the event, but its payload was removed or has expired.
var ErrPayloadRemoved = errors.New("the event's payload has been removed")

// PayloadRetention is how long payloads are kept, from their event's arrival. Zero means as long as the log.
type PayloadRetention struct {
	Default time.Duration
	// ByType overrides Default, by the exact name of an event type.
	ByType map[string]time.Duration
}

// Of is how long a type's payloads are kept.
func (r PayloadRetention) Of(eventType string) time.Duration {
	if keep, ok := r.ByType[eventType]; ok {
		return keep
	}
	return r.Default
}

// HasEvent reports whether an entry brings its event, and not only news of its deliveries. If it then has no data, the payload was removed.
func HasEvent(entry *hookferryv1.LogEntry) bool {
	return len(entry.GetEvent().GetData()) > 0 || entry.GetEvent().GetOccurredAt() != nil
}

// WithoutPayload returns a copy of an entry, without the payload and the attempts' bodies.
func WithoutPayload(entry *hookferryv1.LogEntry) *hookferryv1.LogEntry {
	stripped := proto.CloneOf(entry)
	if stripped.GetEvent() != nil {
		stripped.Event.Data = nil
	}
	for _, state := range stripped.GetDeliveries() {
		StripState(state)
	}
	return stripped
}

// StripState empties what a state may hold of the payload.
func StripState(state *hookferryv1.DeliveryState) {
	state.Error = ""
	StripBodies(state.GetAttempt())
}

// StripBodies empties an attempt's request and response bodies. A receiver often quotes the payload in its response.
func StripBodies(attempt *hookferryv1.Attempt) {
	if request := attempt.GetRequest(); request != nil {
		request.BodyPrefix, request.BodySuffix, request.Body = nil, nil, nil
	}
	if response := attempt.GetResponse(); response != nil {
		response.Body = ""
	}
}

// WithoutBodies is StripBodies on a copy, which shares the rest with attempt. proto.Clone would copy every header.
func WithoutBodies(attempt *hookferryv1.Attempt) *hookferryv1.Attempt {
	rest := &hookferryv1.Attempt{
		Number: attempt.GetNumber(), StartedAt: attempt.GetStartedAt(), DurationMs: attempt.GetDurationMs(),
		ErrorKind: attempt.GetErrorKind(), Error: attempt.GetError(), ExtraAttempts: attempt.GetExtraAttempts(),
	}
	if r := attempt.GetRequest(); r != nil {
		rest.Request = &hookferryv1.AttemptRequest{Url: r.GetUrl(), Headers: r.GetHeaders(), UrlFingerprint: r.GetUrlFingerprint(), Batch: r.GetBatch()}
	}
	if r := attempt.GetResponse(); r != nil {
		rest.Response = &hookferryv1.AttemptResponse{Status: r.GetStatus(), Headers: r.GetHeaders(), Truncated: r.GetTruncated()}
	}
	return rest
}
