package admincli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// Recover replays what an endpoint missed, and follows the recovery. That keeps running if ctx ends first.
func (c *Client) Recover(ctx context.Context, t Target, options client.RecoveryOptions, wait time.Duration) error {
	e, err := c.lookUpEndpoint(ctx, t)
	if err != nil {
		return err
	}
	raw, err := postAction(ctx, c, e.path()+"/recover", options)
	switch conflict := hasStatus(err, http.StatusConflict); {
	case conflict && e.Status == "disabled":
		return fmt.Errorf("%w (hookferry enable %s)", err, e.arguments)
	case conflict:
		return fmt.Errorf("%w (hookferry recover %s --follow, or --cancel)", err, e.arguments)
	case err != nil:
		return err
	case options.DryRun:
		return c.printRecovery(e, raw)
	}
	var job client.Recovery
	if err := json.Unmarshal(raw, &job); err != nil {
		return err
	}
	return c.followRecovery(ctx, e, job.ID, wait)
}

// FollowRecovery shows the progress and the outcome of an endpoint's latest recovery.
func (c *Client) FollowRecovery(ctx context.Context, t Target, wait time.Duration) error {
	e, id, err := c.latestRecovery(ctx, t)
	if err != nil {
		return err
	}
	return c.followRecovery(ctx, e, id, wait)
}

// CancelRecovery ends an endpoint's latest recovery. The replays that it has made are still sent.
func (c *Client) CancelRecovery(ctx context.Context, t Target) error {
	e, id, err := c.latestRecovery(ctx, t)
	if err != nil {
		return err
	}
	raw, err := postAction(ctx, c, e.owner+"/recoveries/"+id+"/cancel", struct{}{})
	if err != nil {
		return err
	}
	job, err := decode[client.Recovery](c, raw)
	if err == nil && job.Status == "cancelled" {
		fmt.Fprintf(c.advice(), "The recovery is cancelled, after %s of %s. The replays that it has made are still sent.\n", formatCount(job.Replayed), countOf(job.Total, "event"))
	} else if err == nil {
		fmt.Fprintf(c.advice(), "There is nothing to cancel: the latest recovery ended at %s.\n", formatTime(job.FinishedAt))
	}
	return err
}

func (c *Client) latestRecovery(ctx context.Context, t Target) (e targetEndpoint, id string, err error) {
	if e, err = c.lookUpEndpoint(ctx, t); err != nil {
		return e, "", err
	}
	missed, err := apiclient.Get[client.Missed](ctx, c.API, e.path()+"/missed")
	if err == nil && missed.LatestRecoveryID == "" {
		err = errors.New("the endpoint has had no recovery; start one with --since")
	}
	return e, missed.LatestRecoveryID, err
}

// followRecovery returns once the job has ended, and its replays have too or have not moved for the time of wait.
func (c *Client) followRecovery(ctx context.Context, e targetEndpoint, id string, wait time.Duration) error {
	line := &progress{out: c.Err}
	defer line.clear()
	var last client.Recovery
	for began, answeredAt, movedAt := time.Now(), time.Now(), time.Now(); ; {
		raw, err := apiclient.Get[json.RawMessage](ctx, c.API, e.owner+"/recoveries/"+id)
		var job client.Recovery
		if err == nil {
			answeredAt, err = time.Now(), json.Unmarshal(raw, &job)
		}
		if err == nil && (job.Replayed != last.Replayed || job.Waiting != last.Waiting) {
			last, movedAt = job, time.Now()
		}
		switch {
		case isRejected(err):
			return err
		case ctx.Err() != nil, time.Since(answeredAt) > followTimeout:
			return fmt.Errorf("the recovery goes on: follow it with hookferry recover %s --follow, or end it with hookferry recover %[1]s --cancel", e.arguments)
		case err != nil:
			line.print(err.Error())
		case job.Status == "running", job.Status == "completed" && job.Waiting > 0 && time.Since(movedAt) < wait:
			line.count(id, job.Replayed, job.Total, countOf(job.Total, "event")+" replayed"+describeOutcome(job))
		default:
			line.clear()
			return c.printRecovery(e, raw)
		}
		// Each read counts the replays, so a long job is read less often.
		background.Sleep(ctx, min(max(followInterval, time.Since(began)/10), 2*time.Second))
	}
}
