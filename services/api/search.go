package api

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// SearchProgress says how far a search got.
type SearchProgress struct {
	StoppedEarly   bool      `json:"stopped_early,omitempty" doc:"The search stopped before the page was full, which may even be empty. next_cursor goes on there."`
	SearchedBackTo time.Time `json:"searched_back_to,omitzero" doc:"With stopped_early: older payloads have not been read."`
}

func progressOf[T any](found control.Found[T]) SearchProgress {
	return SearchProgress{StoppedEarly: found.StoppedEarly(), SearchedBackTo: found.BackTo}
}

// ListFoundEvent has the name that List[FoundEvent] would have in generated clients.
type ListFoundEvent struct {
	List[FoundEvent]
	SearchProgress
}

// ListDeadLetter has the name that List[DeadLetter] would have in generated clients.
type ListDeadLetter struct {
	List[DeadLetter]
	SearchProgress
}

// FoundEvent is an event with its deliveries. An id that was published twice gives two of them.
type FoundEvent struct {
	ID             string        `json:"id"`
	Ref            string        `json:"ref" doc:"Names this publication in getEventStory."`
	Tenant         string        `json:"tenant"`
	Type           string        `json:"type"`
	OccurredAt     time.Time     `json:"occurred_at"`
	ReceivedAt     time.Time     `json:"received_at"`
	SearchKeys     []string      `json:"search_keys" nullable:"false"`
	PayloadVersion *string       `json:"payload_version" doc:"The version that it was published in. Null if there were no versions."`
	PayloadRemoved bool          `json:"payload_removed"`
	Matched        bool          `json:"matched" doc:"False if no endpoint wanted it."`
	DeliveryCount  int64         `json:"delivery_count" doc:"Replays included."`
	Deliveries     []Delivery    `json:"deliveries" nullable:"false" doc:"The newest 250."`
	MatchedBy      control.Match `json:"matched_by,omitempty" enum:"event_id,search_key,payload" doc:"What q matched."`
}

type findEventInput struct {
	Paging
	ID     string    `query:"id" doc:"The event's id, or the original id that it was converted from. Give either this or q."`
	Q      string    `query:"q" doc:"An event id, a search key, or text in the payload, in any case."`
	Tenant string    `query:"tenant"`
	Since  time.Time `query:"since" doc:"With q: received at or after this time."`
	Until  time.Time `query:"until" doc:"With q: received before this time."`
}

func (s *server) findEvents(ctx context.Context, in *findEventInput) (none ListFoundEvent, _ error) {
	switch {
	case in.ID == "" && in.Q == "":
		return none, &control.FieldError{Field: "id", Cause: "is required, unless you search with q"}
	case in.ID == "":
		found, err := s.Control.Search.Events(ctx, in.Q, deliverylog.EventFilter{Tenant: in.Tenant, Since: in.Since, Until: in.Until}, in.page())
		return ListFoundEvent{listOf(found.List, eventHitOf), progressOf(found)}, err
	case in.Q != "" || !in.Since.IsZero() || !in.Until.IsZero():
		return none, &control.FieldError{Field: "id", Cause: "does not go with q, since or until; q finds an id too"}
	}
	page, err := s.Control.Deliveries.FindEvent(ctx, in.ID, in.Tenant, in.page())
	return ListFoundEvent{List: listOf(page, foundEventOf)}, err
}

func foundEventOf(e *deliverylog.Event) FoundEvent {
	receivedAt, _ := ids.Ref.Time(e.Ref)
	return FoundEvent{
		ID: e.ID, Ref: e.Ref, Tenant: e.Tenant, Type: e.Type, OccurredAt: e.OccurredAt, ReceivedAt: receivedAt,
		SearchKeys: append([]string{}, e.SearchKeys...), PayloadVersion: orNull(e.PayloadVersion), PayloadRemoved: e.PayloadRemoved,
		Matched: e.DeliveryCount > 0, DeliveryCount: e.DeliveryCount, Deliveries: convertAll(e.Deliveries, deliveryOf),
	}
}

func eventHitOf(hit control.EventHit) FoundEvent {
	out := foundEventOf(hit.Event)
	out.MatchedBy = hit.By
	return out
}

// findDeadLetters is a plain list if q is empty.
func (s *server) findDeadLetters(ctx context.Context, q string, filter controldb.DeadLetterFilter, paging Paging) (ListDeadLetter, error) {
	if q == "" {
		page, err := s.Control.DeadLetters.List(ctx, filter, paging.page())
		return ListDeadLetter{List: listOf(page, deadLetterOf)}, err
	}
	found, err := s.Control.Search.DeadLetters(ctx, q, filter, paging.page())
	return ListDeadLetter{listOf(found.List, deadLetterHitOf), progressOf(found.Found)}, err
}

func deadLetterHitOf(hit control.DeadLetterHit) DeadLetter {
	out := deadLetterOf(hit.DeadLetter)
	out.MatchedBy = hit.By
	return out
}
