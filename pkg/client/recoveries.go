package client

import (
	"context"
	"net/http"
	"time"
)

// RecoveryOptions picks, by their time of creation, the failed and skipped deliveries that have no replay yet.
type RecoveryOptions struct {
	// Since is required.
	Since time.Time `json:"since,omitzero"`
	// Until is the job's start if it is zero.
	Until time.Time `json:"until,omitzero"`
	// Rate is in replays a second: 100 if it is zero.
	Rate int `json:"rate,omitzero"`
	// DryRun counts the deliveries without replaying them.
	DryRun bool `json:"dry_run,omitzero"`
}

// Recovery is a job that replays what an endpoint missed.
type Recovery struct {
	ID         string `json:"id"`
	EndpointID string `json:"endpoint_id"`
	// Status is running, completed, cancelled or stopped, and Reason says why it stopped.
	Status     string    `json:"status"`
	Reason     string    `json:"reason"`
	Since      time.Time `json:"since"`
	Until      time.Time `json:"until"`
	Rate       int       `json:"rate"`
	DryRun     bool      `json:"dry_run"`
	Total      int64     `json:"total"`
	Replayed   int64     `json:"replayed"`
	CreatedAt  time.Time `json:"created_at"`
	FinishedAt time.Time `json:"finished_at"`
}

// RecoverEndpoint starts a recovery, and does not wait for it.
func (c *Client) RecoverEndpoint(ctx context.Context, tenant, id string, options RecoveryOptions) (Recovery, error) {
	return callWith[Recovery](ctx, c, onEndpoint(tenant, id, "recover"), options)
}

// Recovery reads a job's progress.
func (c *Client) Recovery(ctx context.Context, tenant, id string) (Recovery, error) {
	return call[Recovery](ctx, c, inTenant(http.MethodGet, tenant, "recoveries", id))
}

// CancelRecovery ends a job. The replays that it has already created are still sent.
func (c *Client) CancelRecovery(ctx context.Context, tenant, id string) (Recovery, error) {
	return call[Recovery](ctx, c, inTenant(http.MethodPost, tenant, "recoveries", id, "cancel"))
}
