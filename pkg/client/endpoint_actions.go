package client

import (
	"context"
	"net/http"
)

// EnableEndpoint enables an endpoint, and resets its failure count to 0.
func (c *Client) EnableEndpoint(ctx context.Context, tenant, id string) (Endpoint, error) {
	return call[Endpoint](ctx, c, c.onEndpoint(tenant, id, "enable"))
}

// DisableEndpoint disables an endpoint. Its new deliveries are skipped.
func (c *Client) DisableEndpoint(ctx context.Context, tenant, id string) (Endpoint, error) {
	return call[Endpoint](ctx, c, c.onEndpoint(tenant, id, "disable"))
}

// SuspendEndpoint disables an endpoint so that its partner cannot enable it.
func (c *Client) SuspendEndpoint(ctx context.Context, tenant, id string) (Endpoint, error) {
	return call[Endpoint](ctx, c, c.onEndpoint(tenant, id, "suspend"))
}

// PauseEndpoint makes an endpoint's deliveries wait.
func (c *Client) PauseEndpoint(ctx context.Context, tenant, id string) (Endpoint, error) {
	return call[Endpoint](ctx, c, c.onEndpoint(tenant, id, "pause"))
}

// ResumeEndpoint sends the deliveries that waited during a pause. It does not enable a disabled endpoint.
func (c *Client) ResumeEndpoint(ctx context.Context, tenant, id string) (Endpoint, error) {
	return call[Endpoint](ctx, c, c.onEndpoint(tenant, id, "resume"))
}

// TestOptions may be left empty.
type TestOptions struct {
	// EventType is a type of the catalogue, whose example is sent.
	EventType string `json:"event_type,omitzero"`
}

// TestEndpoint sends one sample at once, and returns the finished delivery. A failed delivery is not an error.
// If the profile's timeout is over two minutes, so must be that of Config.HTTPClient.
func (c *Client) TestEndpoint(ctx context.Context, tenant, id string, options TestOptions) (Delivery, error) {
	return callWith[Delivery](ctx, c, c.onEndpoint(tenant, id, "test"), options)
}

func (c *Client) onEndpoint(tenant, id, action string) request {
	return c.inTenant(http.MethodPost, tenant, "endpoints", id, action)
}
