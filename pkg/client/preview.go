package client

import (
	"context"
	"net/http"
)

// PreviewOptions are settings that need not be saved, and an event to try them on.
type PreviewOptions struct {
	// EndpointID names an endpoint, whose own settings stand in for the next three if they are not set.
	EndpointID string `json:"endpoint_id,omitzero"`
	// PayloadVersion is otherwise the newest.
	PayloadVersion string  `json:"payload_version,omitzero"`
	Filter         *string `json:"filter,omitzero"`
	Transform      *string `json:"transform,omitzero"`
	// The event is the catalogue's example of EventType, or that of one of the tenant's deliveries, or else the plain test event.
	EventType  string `json:"event_type,omitzero"`
	DeliveryID string `json:"delivery_id,omitzero"`
}

// Preview is what an endpoint would get.
type Preview struct {
	EventType string `json:"event_type"`
	// Data is the JSON that the filter and the transform see, which is in PayloadVersion.
	Data           string `json:"data"`
	PayloadVersion string `json:"payload_version"`
	// Matches is true if the filter lets the event through, or there is none.
	Matches     bool   `json:"matches"`
	FilterError string `json:"filter_error"`
	// Body is the transform's result. Error is why the conversion or the transform failed.
	Body  string `json:"body"`
	Error string `json:"error"`
}

// Preview tries settings on an event, and sends nothing. A mistake in an expression is in the result, and is not an error.
func (c *Client) Preview(ctx context.Context, tenant string, options PreviewOptions) (Preview, error) {
	return callWith[Preview](ctx, c, c.inTenant(http.MethodPost, tenant, "preview"), options)
}
