package main

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/cli/admincli"
)

// tenantName is a tenant that goes into a path. Once a proxy has cleaned the path, an empty one or dots would name another route.
type tenantName string

func (t *tenantName) UnmarshalText(text []byte) error {
	if *t = tenantName(strings.TrimSpace(string(text))); strings.Trim(string(*t), ".") == "" {
		return errors.New("is not a tenant's name")
	}
	return nil
}

type lookupFlags struct {
	Tenant     tenantName `placeholder:"TENANT" help:"Look only in this tenant. Only a key that has a tenant needs it."`
	adminFlags `embed:""`
}

type oneEndpoint struct {
	ID          string `arg:"" name:"endpoint" help:"The endpoint's id."`
	lookupFlags `embed:""`
}

func (c *oneEndpoint) target() admincli.Target {
	return admincli.Target{ID: c.ID, Tenant: string(c.Tenant)}
}

type replayCommand struct {
	IDs         []string              `arg:"" name:"delivery" help:"The deliveries' ids."`
	Wait        admincli.DurationFlag `default:"10s" help:"How long to wait for the first attempts."`
	lookupFlags `embed:""`
}

func (*replayCommand) Help() string {
	return "The partner gets the same event, with the same id. A delivery that is still pending is tried now instead. " +
		"The exit status is 1 if a delivery cannot be replayed, or its replay has failed for good."
}

func (c *replayCommand) Run(ctx context.Context, admin *admincli.Client) error {
	return admin.Replay(ctx, c.IDs, string(c.Tenant), time.Duration(c.Wait))
}

type testCommand struct {
	EventType   string                `placeholder:"TYPE" help:"Send this type's example from the catalogue, instead of a plain sample."`
	Wait        admincli.DurationFlag `default:"10s" help:"For a pull endpoint: how long to wait for its consumer."`
	oneEndpoint `embed:""`
}

func (*testCommand) Help() string {
	return "A test is sent even if the endpoint is disabled or paused, and never counts against it. The exit status is 1 unless it arrives."
}

func (c *testCommand) Run(ctx context.Context, admin *admincli.Client) error {
	return admin.Test(ctx, c.target(), c.EventType, time.Duration(c.Wait))
}

type enableCommand struct {
	oneEndpoint `embed:""`
}

func (c *enableCommand) Run(ctx context.Context, admin *admincli.Client) error {
	return admin.Enable(ctx, c.target())
}

type pauseCommand struct {
	oneEndpoint `embed:""`
}

func (c *pauseCommand) Run(ctx context.Context, admin *admincli.Client) error {
	return admin.Pause(ctx, c.target())
}

type resumeCommand struct {
	oneEndpoint `embed:""`
}

func (c *resumeCommand) Run(ctx context.Context, admin *admincli.Client) error {
	return admin.Resume(ctx, c.target())
}

type recoverCommand struct {
	Since       admincli.TimeFlag     `placeholder:"TIME" help:"When the outage began: a time, or an age such as 2h."`
	Until       admincli.TimeFlag     `placeholder:"TIME" help:"Leave out the events from this time on."`
	Rate        int                   `placeholder:"100" help:"Replays a second."`
	DryRun      bool                  `help:"Count the missed events, but replay none."`
	Wait        admincli.DurationFlag `default:"10s" help:"Stop waiting for the outcome once no replay has ended for this long."`
	Follow      bool                  `help:"Start none, but show the endpoint's latest recovery."`
	Cancel      bool                  `help:"End the endpoint's running recovery."`
	oneEndpoint `embed:""`
}

func (*recoverCommand) Help() string {
	return "It replays the events that failed or were skipped, and that have not been replayed since, so it is safe to repeat. " +
		"The recovery goes on after Ctrl-C. The exit status is 1 if it stops early, or a replay has failed for good."
}

func (c *recoverCommand) Run(ctx context.Context, admin *admincli.Client) error {
	options := client.RecoveryOptions{Since: c.Since.Time, Until: c.Until.Time, Rate: c.Rate, DryRun: c.DryRun}
	switch {
	case c.Follow && c.Cancel, (c.Follow || c.Cancel) && options != client.RecoveryOptions{}:
		return errors.New("--follow and --cancel do not go with each other, or with --since, --until, --rate or --dry-run")
	case c.Follow:
		return admin.FollowRecovery(ctx, c.target(), time.Duration(c.Wait))
	case c.Cancel:
		return admin.CancelRecovery(ctx, c.target())
	case c.Since.IsZero():
		return errors.New("--since is required: when the outage began, as a time or an age such as 2h; add --dry-run to count first")
	}
	return admin.Recover(ctx, c.target(), options, time.Duration(c.Wait))
}
