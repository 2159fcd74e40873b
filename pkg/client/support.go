package client

import (
	"context"
	"net/http"
	"time"
)

// FindEndpoint reads an endpoint by its id alone, in any case. It needs a key without a tenant.
// An endpoint that receives notices has the tenant "hookferry"; use [Client.Notices] to act on it.
func (c *Client) FindEndpoint(ctx context.Context, id string) (Endpoint, error) {
	return call[Endpoint](ctx, c, request{method: http.MethodGet, path: []string{"endpoints", id}})
}

// SuspendEndpoint disables an endpoint so that its partner cannot enable it.
func (c *Client) SuspendEndpoint(ctx context.Context, tenant, id string) (Endpoint, error) {
	return call[Endpoint](ctx, c, c.onEndpoint(tenant, id, "suspend"))
}

// Missed is what a recovery of an endpoint would replay.
type Missed struct {
	Count int64 `json:"count"`
	// More means that counting stopped early, so there may be more. A recovery's dry run counts them all.
	More bool `json:"more"`
	// Since is a time from which a recovery covers them all. It is zero if nothing was missed.
	Since time.Time `json:"since"`
	// LatestRecoveryID is the endpoint's newest recovery, other than a dry run.
	LatestRecoveryID string `json:"latest_recovery_id"`
}

// Missed counts the events that failed or were skipped at an endpoint, and have not been replayed since.
func (c *Client) Missed(ctx context.Context, tenant, id string) (Missed, error) {
	return call[Missed](ctx, c, c.inTenant(http.MethodGet, tenant, "endpoints", id, "missed"))
}

// Missed counts the notices that an endpoint missed.
func (n *Notices) Missed(ctx context.Context, id string) (Missed, error) {
	return n.client.Missed(ctx, "", id)
}

// RevokePortalLinks ends all of a tenant's links and their sessions.
func (c *Client) RevokePortalLinks(ctx context.Context, tenant string) error {
	_, err := c.do(ctx, c.inTenant(http.MethodDelete, tenant, "portal-links"))
	return err
}
