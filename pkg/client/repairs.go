package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// RepairOptions say what to repair. A field that the kind does not take is refused.
type RepairOptions struct {
	// Kind is enable, cancel, republish, rebuild or requeue.
	Kind string `json:"kind"`
	// DryRun only counts. ConfirmRepair then runs what was counted.
	DryRun    bool      `json:"dry_run,omitzero"`
	Since     time.Time `json:"since,omitzero"`
	Until     time.Time `json:"until,omitzero"`
	Tenant    string    `json:"tenant,omitzero"`
	EventType string    `json:"event_type,omitzero"`
	// Reason, DeadLetterID and Group select dead letters.
	Reason       string `json:"reason,omitzero"`
	DeadLetterID string `json:"dead_letter_id,omitzero"`
	Group        string `json:"group,omitzero"`
	// Rate is in replays a second to each endpoint: 100 if it is zero.
	Rate int `json:"rate,omitzero"`
}

// Repair is a job that cleans up after an incident.
type Repair struct {
	ID string `json:"id"`
	RepairOptions
	// Status is running, completed or cancelled, and Note says what a running job waits for.
	Status string `json:"status"`
	Note   string `json:"note"`
	// Total is nil until the job has counted.
	Total      *int64    `json:"total"`
	Done       int64     `json:"done"`
	Skipped    int64     `json:"skipped"`
	StartedBy  string    `json:"started_by"`
	DryRunID   string    `json:"dry_run_id"`
	CreatedAt  time.Time `json:"created_at"`
	FinishedAt time.Time `json:"finished_at"`
}

// StartRepair starts a repair or a dry run, and does not wait for it.
func (c *Client) StartRepair(ctx context.Context, options RepairOptions) (Repair, error) {
	return callWith[Repair](ctx, c, onRepairs(http.MethodPost), options)
}

// ConfirmRepair starts the repair that a dry run has counted. A second call returns the same repair.
func (c *Client) ConfirmRepair(ctx context.Context, dryRunID string) (Repair, error) {
	return call[Repair](ctx, c, onRepairs(http.MethodPost, dryRunID, "confirm"))
}

// Repair reads a job's progress.
func (c *Client) Repair(ctx context.Context, id string) (Repair, error) {
	return call[Repair](ctx, c, onRepairs(http.MethodGet, id))
}

// Repairs lists the repairs and dry runs, newest first.
func (c *Client) Repairs(ctx context.Context) iter.Seq2[Repair, error] {
	return list[Repair](ctx, c, onRepairs(http.MethodGet), nil)
}

// CancelRepair stops a job. What it has done stays done.
func (c *Client) CancelRepair(ctx context.Context, id string) (Repair, error) {
	return call[Repair](ctx, c, onRepairs(http.MethodPost, id, "cancel"))
}

func onRepairs(method string, path ...string) request {
	return request{method: method, path: append([]string{"repairs"}, path...)}
}
