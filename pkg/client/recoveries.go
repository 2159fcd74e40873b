package client

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// RecoveryOptions picks, by their time of creation, among the events that an endpoint has missed.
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
	// Arrived, Failed and Waiting add up to Replayed, unless counting them took too long. Then they are 0.
	Arrived int64 `json:"arrived"`
	Failed  int64 `json:"failed"`
	Waiting int64 `json:"waiting"`
	// AwaitingRetry counts the endpoint's deliveries that RetryEndpoint would send.
	AwaitingRetry int64 `json:"awaiting_retry"`
}

// RecoverEndpoint starts a recovery, and does not wait for it.
func (c *Client) RecoverEndpoint(ctx context.Context, tenant, id string, options RecoveryOptions) (Recovery, error) {
	return callWith[Recovery](ctx, c, c.onEndpoint(tenant, id, "recover"), options)
}

// RetryEndpoint sends now the endpoint's deliveries that wait for a retry, and returns their number.
func (c *Client) RetryEndpoint(ctx context.Context, tenant, id string) (count int, err error) {
	for r := c.onEndpoint(tenant, id, "retry"); ; {
		page, err := call[struct {
			Count      int    `json:"count"`
			NextCursor string `json:"next_cursor"`
		}](ctx, c, r)
		if count += page.Count; err != nil || page.NextCursor == "" {
			return count, err
		}
		r.query = url.Values{"cursor": {page.NextCursor}}
	}
}

// Recovery reads a job's progress.
func (c *Client) Recovery(ctx context.Context, tenant, id string) (Recovery, error) {
	return call[Recovery](ctx, c, c.inTenant(http.MethodGet, tenant, "recoveries", id))
}

// CancelRecovery ends a job. The replays that it has already created are still sent.
func (c *Client) CancelRecovery(ctx context.Context, tenant, id string) (Recovery, error) {
	return call[Recovery](ctx, c, c.inTenant(http.MethodPost, tenant, "recoveries", id, "cancel"))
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
