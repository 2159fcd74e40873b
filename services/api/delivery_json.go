package api

import (
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Delivery is one event on its way to one endpoint.
type Delivery struct {
	ID             string        `json:"id"`
	EventID        string        `json:"event_id"`
	EventType      string        `json:"event_type"`
	EndpointID     string        `json:"endpoint_id"`
	Status         string        `json:"status" enum:"pending,delivered,failed,skipped"`
	Reason         *string       `json:"reason" doc:"Why it failed or was skipped."`
	Error          *string       `json:"error" doc:"Why the conversion or the transform failed, in words that may change."`
	Test           bool          `json:"test"`
	ReplayOf       *string       `json:"replay_of"`
	ReplayedBy     *string       `json:"replayed_by" doc:"The latest replay."`
	SentByHand     bool          `json:"sent_by_hand,omitempty" doc:"A person sent it to an endpoint that had no delivery of the event."`
	AttemptCount   int32         `json:"attempt_count"`
	NextAttemptAt  *time.Time    `json:"next_attempt_at"`
	CreatedAt      time.Time     `json:"created_at"`
	LastAttempt    *Attempt      `json:"last_attempt" doc:"In a list, without headers and request body."`
	Tenant         string        `json:"tenant"`
	SearchKeys     []string      `json:"search_keys" nullable:"false"`
	OrderingKey    string        `json:"ordering_key,omitempty" doc:"Absent if the event has none."`
	PayloadVersion *string       `json:"payload_version" doc:"The version that the event was published in. Null if there were no versions."`
	PayloadRemoved bool          `json:"payload_removed" doc:"The payload and the attempts' bodies were removed or have expired, so it cannot be replayed."`
	MatchedBy      control.Match `json:"matched_by,omitempty" enum:"id,event_id,search_key,endpoint,payload" doc:"Only in the results of q: what it matched."`
}

// DeliveryDetail is a delivery with its payload and all of its attempts.
type DeliveryDetail struct {
	Delivery
	Payload  string    `json:"payload" doc:"The event's data as it was published, as a string so that no reader rounds a number. Empty if it was removed."`
	Attempts []Attempt `json:"attempts" nullable:"false"`
	WaitsFor string    `json:"waits_for,omitempty" doc:"While it waits behind others with its ordering key: the id of the first of them."`
}

// Attempt is one HTTP request, with credentials masked.
type Attempt struct {
	_          struct{}      `nullable:"true"`
	Number     int32         `json:"number"`
	StartedAt  time.Time     `json:"started_at"`
	DurationMS int64         `json:"duration_ms"`
	Error      *string       `json:"error" doc:"What went wrong, in words that may change."`
	ErrorKind  *string       `json:"error_kind" doc:"The same for programs, such as timeout, dns or status."`
	Request    Request       `json:"request"`
	Response   *Response     `json:"response" doc:"Null if none came."`
	Batch      *AttemptBatch `json:"batch,omitempty" doc:"Only if the request was a batch. The request's body is then this delivery's element of the array, and the rest is the batch's."`
}

// AttemptBatch is a delivery's place in a request that had an array of events.
type AttemptBatch struct {
	ID    string `json:"id" doc:"Requests with the same body have the same id."`
	Size  int32  `json:"size" doc:"How many events the array had."`
	Index int32  `json:"index" doc:"Where this delivery's element was, from 0."`
}

// Request is what was sent.
type Request struct {
	URL     string            `json:"url" doc:"For an admin key, the URL that was used, with its login masked. For other keys, or if it is no longer known, only the origin, and /******** in place of any rest."`
	Headers map[string]string `json:"headers,omitzero"`
	Body    string            `json:"body,omitzero"`
}

// Response is what the endpoint returned. The body may be truncated.
type Response struct {
	_         struct{}          `nullable:"true"`
	Status    int32             `json:"status"`
	Headers   map[string]string `json:"headers,omitzero"`
	Body      string            `json:"body"`
	Truncated bool              `json:"truncated"`
}

func deliveryOf(d *deliverylog.Delivery) Delivery {
	state := d.State
	out := Delivery{
		ID:             state.GetId(),
		EventID:        d.Event.GetId(),
		EventType:      d.Event.GetType(),
		EndpointID:     state.GetEndpointId(),
		Status:         delivery.StatusName(state.GetStatus()),
		Reason:         orNull(delivery.ReasonName(state.GetReason())),
		Error:          orNull(state.GetError()),
		Test:           state.GetTest(),
		ReplayOf:       orNull(d.Original()),
		SentByHand:     d.SentByHand(),
		ReplayedBy:     orNull(state.GetReplayedBy()),
		AttemptCount:   state.GetAttemptCount(),
		CreatedAt:      d.CreatedAt(),
		Tenant:         d.Event.GetTenant(),
		SearchKeys:     append([]string{}, d.Event.GetSearchKeys()...),
		OrderingKey:    d.Event.GetOrderingKey(),
		PayloadVersion: orNull(d.Event.GetPayloadVersion()),
		PayloadRemoved: d.PayloadRemoved,
	}
	if state.GetNextAttemptAt() != nil {
		out.NextAttemptAt = new(state.GetNextAttemptAt().AsTime())
	}
	if state.GetAttempt() != nil {
		out.LastAttempt = new(briefAttempt(state.GetAttempt()))
	}
	return out
}

func detailOf(d *deliverylog.Delivery) DeliveryDetail {
	detail := DeliveryDetail{Delivery: deliveryOf(d), Payload: string(d.Event.GetData())}
	full := func(a *hookferryv1.Attempt) Attempt { return fullAttempt(a, d.Event) }
	detail.Attempts = convertAll(d.Attempts, full)
	if last := d.State.GetAttempt(); last != nil {
		detail.LastAttempt = new(full(last))
	}
	return detail
}

func briefAttempt(a *hookferryv1.Attempt) Attempt {
	out := Attempt{
		Number:     a.GetNumber(),
		StartedAt:  a.GetStartedAt().AsTime(),
		DurationMS: a.GetDurationMs(),
		Error:      orNull(a.GetError()),
		ErrorKind:  orNull(delivery.ErrorName(a.GetErrorKind())),
		Request:    Request{URL: a.GetRequest().GetUrl()},
	}
	if batch := a.GetRequest().GetBatch(); batch != nil {
		out.Batch = &AttemptBatch{ID: batch.GetId(), Size: batch.GetSize(), Index: batch.GetIndex()}
	}
	if response := a.GetResponse(); response != nil {
		out.Response = &Response{Status: response.GetStatus(), Body: response.GetBody(), Truncated: response.GetTruncated()}
	}
	return out
}

func fullAttempt(a *hookferryv1.Attempt, event *hookferryv1.Event) Attempt {
	out, request := briefAttempt(a), a.GetRequest()
	out.Request.Headers = headersOf(request.GetHeaders())
	out.Request.Body = string(delivery.BodyOf(request, event))
	if out.Response != nil {
		out.Response.Headers = headersOf(a.GetResponse().GetHeaders())
	}
	return out
}

func headersOf(headers []*hookferryv1.Header) map[string]string {
	byName := make(map[string]string, len(headers))
	for _, header := range headers {
		byName[header.GetName()] = header.GetValue()
	}
	return byName
}
