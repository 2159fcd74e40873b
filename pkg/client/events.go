package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// AllTenants, as an event's Tenant, sends it to every tenant that has a subscribed endpoint.
const AllTenants = "*"

// Event is something that happened.
type Event struct {
	// Tenant is one tenant, or AllTenants.
	Tenant string `json:"tenant"`
	Type   string `json:"type"`
	// Data is any JSON value. Receivers get these bytes, less the white space around the value.
	Data json.RawMessage `json:"data,omitempty"`
	// ID is generated if it is empty.
	ID string `json:"id,omitempty"`
	// OccurredAt is the time of publishing if it is zero.
	OccurredAt time.Time `json:"occurred_at,omitzero"`
	// SearchKeys are up to 10 texts of up to 128 characters by which the delivery log finds the event.
	SearchKeys []string `json:"search_keys,omitempty"`
	// Tenants, in place of Tenant, are up to 1,000 tenants, each of which gets the event as its own.
	Tenants []string `json:"-"`
	// PayloadVersion is the version that Data is in. The default is the oldest in Hookferry's config file.
	PayloadVersion string `json:"payload_version,omitempty"`
	// OrderingKey is up to 256 bytes of text. An ordered endpoint gets the events of one key in the order they were published.
	OrderingKey string `json:"ordering_key,omitempty"`
}

// PublishOptions may be left empty.
type PublishOptions struct {
	// IdempotencyKey makes it safe, for 24 hours, to repeat the call with the same events.
	IdempotencyKey string
}

// BatchItem is the result for one event of a batch. It has an ID or a Problem.
type BatchItem struct {
	ID      string   `json:"id"`
	Problem *Problem `json:"problem"`
}

// Publish returns the event's id once Kafka has it.
func (c *Client) Publish(ctx context.Context, e Event, options PublishOptions) (string, error) {
	body, err := e.appendTo(nil)
	if err != nil {
		return "", fmt.Errorf("hookferry: %w", err)
	}
	published, err := call[BatchItem](ctx, c, options.request(body, "events"))
	if err == nil && published.ID == "" {
		err = errNotTheAPI
	}
	return published.ID, err
}

// PublishBatch takes up to 1,000 events in 4 MiB, and returns an item for each.
// An event that the API refuses does not stop the others and is not an error, so look
// at each item. If an event's Data is not JSON, nothing is sent.
func (c *Client) PublishBatch(ctx context.Context, events []Event, options PublishOptions) (_ []BatchItem, err error) {
	body := []byte{'['}
	for i, e := range events {
		if i > 0 {
			body = append(body, ',')
		}
		if body, err = e.appendTo(body); err != nil {
			return nil, fmt.Errorf("hookferry: events[%d]: %w", i, err)
		}
	}
	result, err := call[struct {
		Items []BatchItem `json:"items"`
	}](ctx, c, options.request(append(body, ']'), "events", "batch"))
	if err == nil && len(result.Items) != len(events) {
		return nil, errNotTheAPI
	}
	return result.Items, err
}

func (o PublishOptions) request(body []byte, path ...string) request {
	return request{method: http.MethodPost, path: path, body: body, idempotencyKey: o.IdempotencyKey}
}

// appendTo splices the data in, because encoding/json would compact and escape it.
func (e Event) appendTo(body []byte) ([]byte, error) {
	data := e.Data
	if !json.Valid(data) {
		return nil, errors.New("data: must be one JSON value; use null if there is nothing to send")
	}
	e.Data = nil
	head, err := e.marshalHead()
	if err != nil {
		return nil, err
	}
	body = append(append(body, head[:len(head)-1]...), `,"data":`...)
	return append(append(body, data...), '}'), nil
}

// marshalHead writes Tenants as the API takes them: as a list in "tenant".
func (e Event) marshalHead() ([]byte, error) {
	switch {
	case e.Tenant != "" && len(e.Tenants) > 0:
		return nil, errors.New("tenants: is given together with tenant; use one or the other")
	case e.Tenant != "" || e.Tenants == nil:
		return json.Marshal(e)
	}
	return json.Marshal(struct {
		List []string `json:"tenant"`
		Event
	}{e.Tenants, e})
}
