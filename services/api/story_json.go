package api

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// EventPublication is one arrival of an event for one tenant.
type EventPublication struct {
	Ref        string    `json:"ref"`
	ID         string    `json:"id"`
	Tenant     string    `json:"tenant"`
	Type       string    `json:"type"`
	OccurredAt time.Time `json:"occurred_at"`
	ReceivedAt time.Time `json:"received_at"`
}

// EventStory is what became of an event.
type EventStory struct {
	EventPublication
	SearchKeys        []string           `json:"search_keys" nullable:"false"`
	OrderingKey       string             `json:"ordering_key,omitempty" doc:"Absent if the event has none."`
	PayloadVersion    *string            `json:"payload_version" doc:"The version that it was published in. Null if there were no versions."`
	Payload           string             `json:"payload" doc:"The event's data, as a string so that no reader rounds a number. Empty if it was removed."`
	PayloadRemoved    bool               `json:"payload_removed" doc:"It was removed or has expired, so the event cannot be sent."`
	Test              bool               `json:"test" doc:"A test goes only to the endpoint that was tested."`
	Hidden            bool               `json:"hidden" doc:"The config file now hides its type from its tenant."`
	Endpoints         []EndpointOutcome  `json:"endpoints" nullable:"false" doc:"The tenant's endpoints, and the deleted ones that have a delivery. Empty if the tenant has none."`
	Truncated         bool               `json:"truncated" doc:"It has more than 3,000 deliveries, so only the endpoints of the newest are listed."`
	SimilarTenants    []SimilarTenant    `json:"similar_tenants" nullable:"false" doc:"If endpoints is empty: up to three tenants with a similar name that have endpoints."`
	OtherPublications []EventPublication `json:"other_publications" nullable:"false" doc:"Up to ten with the same id, of any tenant. findEvent lists all."`
	DeadLetterIDs     []string           `json:"dead_letter_ids" nullable:"false" doc:"Up to ten dead letters with the same tenant and event id."`
}

// EndpointOutcome is what became of an event at one endpoint.
type EndpointOutcome struct {
	EndpointID string     `json:"endpoint_id"`
	Deleted    bool       `json:"deleted"`
	Deliveries []Delivery `json:"deliveries" nullable:"false" doc:"Newest first."`
	NotSent    *NotSent   `json:"not_sent,omitempty" doc:"Only if there are no deliveries."`
}

// NotSent says why an endpoint has no delivery of an event. It is worked out from the settings as they are now.
type NotSent struct {
	Cause      string   `json:"cause" enum:"created_later,hidden_type,not_subscribed,filtered_out,filter_not_run,unknown" doc:"With unknown, the endpoint's settings would now give it a delivery."`
	Reason     string   `json:"reason" doc:"The same for people, in words that may change."`
	Changed    bool     `json:"changed" doc:"The endpoint was changed after the event, so its settings may have been different then."`
	EventTypes []string `json:"event_types" nullable:"false" doc:"The endpoint's subscription."`
	Filter     string   `json:"filter" doc:"The endpoint's filter, or empty."`
	NearMiss   string   `json:"near_miss,omitempty" doc:"The entry of event_types that looks like a misspelling of the event's type."`
}

// SimilarTenant is a tenant whose name the event's tenant may be another spelling of.
type SimilarTenant struct {
	Name     string `json:"name"`
	EventRef string `json:"event_ref,omitempty" doc:"Only if it has an event with the same id and type."`
}

func publicationOf(p deliverylog.Publication) EventPublication {
	e := p.Event
	return EventPublication{Ref: p.Ref, ID: e.GetId(), Tenant: e.GetTenant(), Type: e.GetType(), OccurredAt: e.GetOccurredAt().AsTime(), ReceivedAt: p.ReceivedAt()}
}

func storyOf(story *control.Story) EventStory {
	e := story.Event
	return EventStory{
		EventPublication: publicationOf(story.Publication), SearchKeys: append([]string{}, e.GetSearchKeys()...), OrderingKey: e.GetOrderingKey(),
		PayloadVersion: orNull(e.GetPayloadVersion()), Payload: string(e.GetData()), PayloadRemoved: story.PayloadRemoved,
		Test: story.Test, Hidden: story.Hidden, Truncated: story.Truncated,
		Endpoints:         convertAll(story.Outcomes, func(o control.EndpointOutcome) EndpointOutcome { return endpointOutcomeOf(story, o) }),
		SimilarTenants:    convertAll(story.SimilarTenants, func(t control.SimilarTenant) SimilarTenant { return SimilarTenant(t) }),
		OtherPublications: convertAll(story.Others, publicationOf),
		DeadLetterIDs:     convertAll(story.DeadLetters, func(letter control.DeadLetter) string { return letter.ID }),
	}
}

func endpointOutcomeOf(story *control.Story, o control.EndpointOutcome) EndpointOutcome {
	out := EndpointOutcome{EndpointID: o.EndpointID, Deleted: o.Endpoint == nil, Deliveries: convertAll(o.Deliveries, deliveryOf)}
	if len(o.Deliveries) == 0 {
		out.NotSent = &NotSent{
			Cause: string(o.Cause), Reason: story.Reason(o), Changed: o.Changed,
			EventTypes: append([]string{}, o.Endpoint.EventTypes...), Filter: o.Endpoint.Filter, NearMiss: o.NearMiss,
		}
	}
	return out
}
