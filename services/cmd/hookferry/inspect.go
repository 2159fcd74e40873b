package main

import (
	"context"
	"errors"
	"os"

	"github.com/hookferry/hookferry/services/internal/cli/admincli"
)

// consoleFlags are those of the commands that show what the API answers.
type consoleFlags struct {
	apiFlags `embed:""`
	JSON     bool `help:"Print the API's JSON, one object on each line."`
}

func (f *consoleFlags) with(use func(*admincli.Console) error) error {
	api, err := f.connect()
	if err != nil {
		return err
	}
	return use(&admincli.Console{API: api, Out: os.Stdout, Err: os.Stderr, JSON: f.JSON})
}

type listFlags struct {
	consoleFlags `embed:""`
	Limit        uint16 `default:"100" help:"How many to show. 0 shows all."`
}

type statusCommand struct {
	consoleFlags `embed:""`
	Watch        bool `help:"Show it anew every two seconds."`
}

func (*statusCommand) Help() string {
	return "LAG is the records that are due and not finished, and BEHIND is how long the oldest has been due. " +
		"A retry that is not yet due is not lag. The exit status is 1 if a back end is down."
}

func (c *statusCommand) Run(ctx context.Context) error {
	return c.with(func(out *admincli.Console) error {
		if c.Watch {
			return out.Watch(ctx)
		}
		return out.Status(ctx)
	})
}

type tenantsCommand struct {
	listFlags `embed:""`
}

func (c *tenantsCommand) Run(ctx context.Context) error {
	return c.with(func(out *admincli.Console) error { return out.Tenants(ctx, int(c.Limit)) })
}

type endpointsCommand struct {
	Tenant        string          `help:"Only this tenant's."`
	Status        string          `enum:",enabled,disabled,paused" default:"" placeholder:"STATUS" help:"enabled, disabled or paused."`
	DisabledSince admincli.Moment `placeholder:"TIME" help:"Only those disabled since a time, or an age such as 2h."`
	listFlags     `embed:""`
}

func (c *endpointsCommand) Run(ctx context.Context) error {
	query := admincli.EndpointQuery{Tenant: c.Tenant, Status: c.Status, DisabledSince: c.DisabledSince.Time}
	return c.with(func(out *admincli.Console) error { return out.Endpoints(ctx, query, int(c.Limit)) })
}

type findEventCommand struct {
	ID        string `arg:"" help:"The event's id."`
	Tenant    string `help:"Only this tenant's."`
	listFlags `embed:""`
}

func (c *findEventCommand) Run(ctx context.Context) error {
	return c.with(func(out *admincli.Console) error { return out.FindEvent(ctx, c.ID, c.Tenant, int(c.Limit)) })
}

type deadLetterFlags struct {
	Tenant filterText      `placeholder:"TENANT" help:"Only records in which this tenant can be read."`
	Reason filterText      `placeholder:"TEXT" help:"Only those whose reason contains this text."`
	Since  admincli.Moment `placeholder:"TIME" help:"Only those produced since a time, or an age such as 2h."`
	Until  admincli.Moment `placeholder:"TIME" help:"Only those produced before a time, or an age."`
}

type deadLettersCommand struct {
	ID              string `arg:"" optional:"" help:"Show this one, with its record."`
	Raw             bool   `help:"With an id: print only the record's value, byte for byte."`
	deadLetterFlags `embed:""`
	listFlags       `embed:""`
}

func (c *deadLettersCommand) Run(ctx context.Context) error {
	if c.Raw && (c.ID == "" || c.JSON) {
		return errors.New("--raw needs a dead letter's id, and does not go with --json")
	}
	return c.with(func(out *admincli.Console) error {
		if c.ID != "" {
			return out.DeadLetter(ctx, c.ID, c.Raw)
		}
		query := admincli.DeadLetterQuery{Tenant: string(c.Tenant), Reason: string(c.Reason), Since: c.Since.Time, Until: c.Until.Time}
		return out.DeadLetters(ctx, query, int(c.Limit))
	})
}
