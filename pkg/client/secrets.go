package client

import (
	"context"
	"net/http"
	"time"
)

// RotationOptions may be left empty.
type RotationOptions struct {
	// Overlap is how long the old secret signs too: 24 hours if nil.
	Overlap *time.Duration
	// Secret is generated if it is empty.
	Secret string
}

// Rotation is an endpoint's new secret.
type Rotation struct {
	Secret        string    `json:"secret"`
	PublicKey     string    `json:"public_key"`
	OverlapEndsAt time.Time `json:"overlap_ends_at"`
}

// Secret returns an endpoint's signing secret.
func (c *Client) Secret(ctx context.Context, tenant, id string) (string, error) {
	out, err := call[Rotation](ctx, c, c.inTenant(http.MethodGet, tenant, "endpoints", id, "secret"))
	return out.Secret, err
}

// RotateSecret replaces an endpoint's secret.
func (c *Client) RotateSecret(ctx context.Context, tenant, id string, options RotationOptions) (Rotation, error) {
	body := map[string]string{}
	if options.Overlap != nil {
		body["overlap"] = options.Overlap.String()
	}
	if options.Secret != "" {
		body["secret"] = options.Secret
	}
	return callWith[Rotation](ctx, c, c.onEndpoint(tenant, id, "rotate-secret"), body)
}

// PullToken returns a pull endpoint's token. It is empty for any other kind.
func (c *Client) PullToken(ctx context.Context, tenant, id string) (string, error) {
	out, err := call[Endpoint](ctx, c, c.inTenant(http.MethodGet, tenant, "endpoints", id, "secret"))
	return out.PullToken, err
}

// RotatePullToken returns a pull endpoint's new token. The old one stops working.
func (c *Client) RotatePullToken(ctx context.Context, tenant, id string) (string, error) {
	out, err := call[Endpoint](ctx, c, c.onEndpoint(tenant, id, "rotate-pull-token"))
	return out.PullToken, err
}
