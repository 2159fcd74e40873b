package client

import (
	"context"
	"net/http"
	"net/url"
)

// EventStory is what became of an event.
type EventStory struct {
	EventPublication
	SearchKeys     []string `json:"search_keys"`
	OrderingKey    string   `json:"ordering_key"`
	PayloadVersion string   `json:"payload_version"`
	// Payload is the event's data, byte for byte, unless PayloadRemoved.
	Payload        string `json:"payload"`
	PayloadRemoved bool   `json:"payload_removed"`
	Test           bool   `json:"test"`
	// Hidden means that the config file now hides the type from the tenant.
	Hidden bool `json:"hidden"`
	// Endpoints has the tenant's endpoints, and the deleted ones that have a delivery.
	Endpoints []EndpointOutcome `json:"endpoints"`
	// Truncated means that the event has over 3,000 deliveries, and that Endpoints has only those of the newest.
	Truncated bool `json:"truncated"`
	// SimilarTenants is filled only if Endpoints is empty.
	SimilarTenants []SimilarTenant `json:"similar_tenants"`
	// OtherPublications and DeadLetterIDs have up to ten each with the same event id.
	OtherPublications []EventPublication `json:"other_publications"`
	DeadLetterIDs     []string           `json:"dead_letter_ids"`
}

// EndpointOutcome is what became of an event at one endpoint.
type EndpointOutcome struct {
	EndpointID string `json:"endpoint_id"`
	Deleted    bool   `json:"deleted"`
	// Deliveries is newest first. If it is empty, NotSent says why.
	Deliveries []Delivery `json:"deliveries"`
	NotSent    *NotSent   `json:"not_sent"`
}

// NotSent says why an endpoint has no delivery of an event. It is worked out from the settings as they are now.
type NotSent struct {
	// Cause is created_later, hidden_type, not_subscribed, filtered_out, filter_not_run or unknown. Reason says the same for people.
	Cause  string `json:"cause"`
	Reason string `json:"reason"`
	// Changed means that the endpoint was changed after the event, so its settings may have been different then.
	Changed    bool     `json:"changed"`
	EventTypes []string `json:"event_types"`
	Filter     string   `json:"filter"`
	// NearMiss is the entry of EventTypes that looks like a misspelling of the event's type, if any does.
	NearMiss string `json:"near_miss"`
}

// SimilarTenant has endpoints, and a name that an event's tenant may be another spelling of.
type SimilarTenant struct {
	Name string `json:"name"`
	// EventRef is set if it has an event with the same id and type.
	EventRef string `json:"event_ref"`
}

// SendOptions may be left empty.
type SendOptions struct {
	// EvenIfHidden confirms sending a type that is hidden from the tenant. That needs the scope admin.
	EvenIfHidden bool
}

// EventStory says what became of an event at each of its tenant's endpoints, or at only one if endpointID is not empty.
func (c *Client) EventStory(ctx context.Context, ref, endpointID string) (EventStory, error) {
	r := request{method: http.MethodGet, path: []string{"publications", ref}}
	if endpointID != "" {
		r.query = url.Values{"endpoint_id": {endpointID}}
	}
	return call[EventStory](ctx, c, r)
}

// SendEvent sends an event to an endpoint that has no delivery of it, whatever the endpoint's subscription and filter say.
// A repeat sends nothing, and returns a Problem with the status 409.
func (c *Client) SendEvent(ctx context.Context, ref, endpointID string, options SendOptions) (Delivery, error) {
	type body struct {
		EndpointID   string `json:"endpoint_id"`
		EvenIfHidden bool   `json:"even_if_hidden"`
	}
	return callWith[Delivery](ctx, c, request{method: http.MethodPost, path: []string{"publications", ref, "send"}}, body{endpointID, options.EvenIfHidden})
}

// CopyEvent publishes an event again for another tenant, with the same id and data. A repeat publishes nothing, and returns a Problem
// with the status 409.
func (c *Client) CopyEvent(ctx context.Context, ref, tenant string) error {
	_, err := callWith[BatchItem](ctx, c, request{method: http.MethodPost, path: []string{"publications", ref, "copy"}}, map[string]string{"tenant": tenant})
	return err
}
