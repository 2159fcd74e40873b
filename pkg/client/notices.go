package client

import (
	"context"
	"iter"
)

// Notices manages the endpoints that receive Hookferry's own notices, which are about all tenants. It needs a key without a tenant.
// Each method works as the [Client] method of the same name.
type Notices struct{ client Client }

// Notices returns the calls under /v1/notices. No tenant's name reaches them through the client's other methods.
func (c *Client) Notices() *Notices {
	n := &Notices{client: *c}
	n.client.forNotices = true
	return n
}

// CreateEndpoint subscribes a URL to notices, and returns the endpoint with its secret.
func (n *Notices) CreateEndpoint(ctx context.Context, settings EndpointSettings) (Endpoint, error) {
	return n.client.CreateEndpoint(ctx, "", settings)
}

// Endpoints lists the endpoints that receive notices, newest first.
func (n *Notices) Endpoints(ctx context.Context, filter EndpointFilter) iter.Seq2[Endpoint, error] {
	return n.client.Endpoints(ctx, "", filter)
}

// Endpoint reads an endpoint.
func (n *Notices) Endpoint(ctx context.Context, id string) (Endpoint, error) {
	return n.client.Endpoint(ctx, "", id)
}

// UpdateEndpoint changes the settings that are given.
func (n *Notices) UpdateEndpoint(ctx context.Context, id string, settings EndpointSettings) (Endpoint, error) {
	return n.client.UpdateEndpoint(ctx, "", id, settings)
}

// DeleteEndpoint ends a subscription.
func (n *Notices) DeleteEndpoint(ctx context.Context, id string) error {
	return n.client.DeleteEndpoint(ctx, "", id)
}

// EnableEndpoint enables an endpoint.
func (n *Notices) EnableEndpoint(ctx context.Context, id string) (Endpoint, error) {
	return n.client.EnableEndpoint(ctx, "", id)
}

// DisableEndpoint disables an endpoint.
func (n *Notices) DisableEndpoint(ctx context.Context, id string) (Endpoint, error) {
	return n.client.DisableEndpoint(ctx, "", id)
}

// PauseEndpoint makes an endpoint's notices wait.
func (n *Notices) PauseEndpoint(ctx context.Context, id string) (Endpoint, error) {
	return n.client.PauseEndpoint(ctx, "", id)
}

// ResumeEndpoint sends the notices that waited during a pause.
func (n *Notices) ResumeEndpoint(ctx context.Context, id string) (Endpoint, error) {
	return n.client.ResumeEndpoint(ctx, "", id)
}

// TestEndpoint sends one sample at once.
func (n *Notices) TestEndpoint(ctx context.Context, id string, options TestOptions) (Delivery, error) {
	return n.client.TestEndpoint(ctx, "", id, options)
}

// Secret returns an endpoint's signing secret.
func (n *Notices) Secret(ctx context.Context, id string) (string, error) {
	return n.client.Secret(ctx, "", id)
}

// RotateSecret replaces an endpoint's secret.
func (n *Notices) RotateSecret(ctx context.Context, id string, options RotationOptions) (Rotation, error) {
	return n.client.RotateSecret(ctx, "", id, options)
}

// PullToken returns a pull endpoint's token.
func (n *Notices) PullToken(ctx context.Context, id string) (string, error) {
	return n.client.PullToken(ctx, "", id)
}

// RotatePullToken returns a pull endpoint's new token.
func (n *Notices) RotatePullToken(ctx context.Context, id string) (string, error) {
	return n.client.RotatePullToken(ctx, "", id)
}

// WaitingKeys lists the keys of an ordered endpoint that wait.
func (n *Notices) WaitingKeys(ctx context.Context, endpointID string) iter.Seq2[WaitingKey, error] {
	return n.client.WaitingKeys(ctx, "", endpointID)
}

// GiveUp ends a delivery that waits in its key's queue as failed.
func (n *Notices) GiveUp(ctx context.Context, deliveryID string) (Delivery, error) {
	return n.client.GiveUp(ctx, "", deliveryID)
}

// Deliveries lists the deliveries of notices, newest first.
func (n *Notices) Deliveries(ctx context.Context, filter DeliveryFilter) iter.Seq2[Delivery, error] {
	return n.client.Deliveries(ctx, "", filter)
}

// Delivery reads a delivery with its payload and its attempts.
func (n *Notices) Delivery(ctx context.Context, id string) (Delivery, error) {
	return n.client.Delivery(ctx, "", id)
}

// Replay sends the same notice again, or tries a pending one now.
func (n *Notices) Replay(ctx context.Context, id string) (Delivery, error) {
	return n.client.Replay(ctx, "", id)
}

// RecoverEndpoint starts a job that replays the notices that an endpoint missed.
func (n *Notices) RecoverEndpoint(ctx context.Context, id string, options RecoveryOptions) (Recovery, error) {
	return n.client.RecoverEndpoint(ctx, "", id, options)
}

// RetryEndpoint sends now the notices that wait for a retry, and returns their number.
func (n *Notices) RetryEndpoint(ctx context.Context, id string) (int, error) {
	return n.client.RetryEndpoint(ctx, "", id)
}

// Recovery reads a job's progress.
func (n *Notices) Recovery(ctx context.Context, id string) (Recovery, error) {
	return n.client.Recovery(ctx, "", id)
}

// CancelRecovery ends a job.
func (n *Notices) CancelRecovery(ctx context.Context, id string) (Recovery, error) {
	return n.client.CancelRecovery(ctx, "", id)
}

// Missed counts the notices that an endpoint missed.
func (n *Notices) Missed(ctx context.Context, id string) (Missed, error) {
	return n.client.Missed(ctx, "", id)
}
