package main

import (
	"context"
	"errors"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/cli/admincli"
)

type repairCommand struct {
	Enable    enableRepair    `cmd:"" help:"Enable and recover the endpoints that were disabled by failures since a time."`
	Cancel    cancelRepair    `cmd:"" help:"Cancel waiting and missed deliveries, by event type, tenant and time."`
	Republish republishRepair `cmd:"" help:"Publish dead letters again, unchanged."`
	Rebuild   rebuildRepair   `cmd:"" help:"Rebuild the delivery log in the database from the log topic."`
	Requeue   requeueRepair   `cmd:"" help:"Requeue the overdue deliveries that a database restore has lost."`
	List      listRepairs     `cmd:"" help:"List the repairs."`
	Follow    followRepair    `cmd:"" help:"Show a repair's progress until it ends."`
	Stop      stopRepair      `cmd:"" help:"Stop a repair. Its work so far is not undone."`
}

type repairFlags struct {
	DryRun     bool `help:"Count what would change, but change nothing."`
	adminFlags `embed:""`
}

func (f *repairFlags) start(ctx context.Context, admin *admincli.Client, options client.RepairOptions) error {
	options.DryRun = f.DryRun
	return admin.Repair(ctx, options)
}

// filterText refuses an empty value: an unset shell variable must not widen a repair to everything.
type filterText string

func (t *filterText) UnmarshalText(text []byte) error {
	if *t = filterText(text); *t == "" {
		return errors.New("is empty; leave the flag out to mean all")
	}
	return nil
}

type enableRepair struct {
	Since       admincli.TimeFlag `required:"" placeholder:"TIME" help:"When the fault began: a time, or an age such as 2h."`
	Until       admincli.TimeFlag `placeholder:"TIME" help:"Skip endpoints that were disabled at or after this time."`
	Tenant      filterText        `placeholder:"TENANT" help:"Only this tenant's."`
	Rate        int               `default:"100" help:"Replays a second to each endpoint."`
	repairFlags `embed:""`
}

func (c *enableRepair) Run(ctx context.Context, admin *admincli.Client) error {
	return c.start(ctx, admin, client.RepairOptions{Kind: "enable", Since: c.Since.Time, Until: c.Until.Time, Tenant: string(c.Tenant), Rate: c.Rate})
}

type cancelRepair struct {
	Since       admincli.TimeFlag `required:"" placeholder:"TIME" help:"When the first bad event was published: a time, or an age such as 2h."`
	Until       admincli.TimeFlag `placeholder:"TIME" help:"When the bad events ended. Now if absent."`
	Tenant      filterText        `placeholder:"TENANT" help:"Only this tenant's."`
	EventType   filterText        `placeholder:"TYPE" help:"Only this type, or a pattern such as 'order.*'."`
	repairFlags `embed:""`
}

func (c *cancelRepair) Run(ctx context.Context, admin *admincli.Client) error {
	return c.start(ctx, admin, client.RepairOptions{
		Kind: "cancel", Since: c.Since.Time, Until: c.Until.Time, Tenant: string(c.Tenant), EventType: string(c.EventType),
	})
}

type republishRepair struct {
	ID              filterText `placeholder:"ID" help:"Only this dead letter."`
	deadLetterFlags `embed:""`
	repairFlags     `embed:""`
}

func (c *republishRepair) Run(ctx context.Context, admin *admincli.Client) error {
	return c.start(ctx, admin, client.RepairOptions{
		Kind: "republish", DeadLetterID: string(c.ID), Since: c.Since.Time, Until: c.Until.Time, Tenant: string(c.Tenant),
		Reason: string(c.Reason), Group: string(c.Group),
	})
}

type rebuildRepair struct {
	Since       admincli.TimeFlag `placeholder:"TIME" help:"Begin at a time, or an age such as 2h. By default, everything that Kafka still has."`
	repairFlags `embed:""`
}

func (c *rebuildRepair) Run(ctx context.Context, admin *admincli.Client) error {
	return c.start(ctx, admin, client.RepairOptions{Kind: "rebuild", Since: c.Since.Time})
}

type requeueRepair struct {
	Tenant      filterText `placeholder:"TENANT" help:"Only this tenant's."`
	repairFlags `embed:""`
}

func (c *requeueRepair) Run(ctx context.Context, admin *admincli.Client) error {
	return c.start(ctx, admin, client.RepairOptions{Kind: "requeue", Tenant: string(c.Tenant)})
}

type listRepairs struct {
	listFlags `embed:""`
}

func (c *listRepairs) Run(ctx context.Context, admin *admincli.Client) error {
	return admin.Repairs(ctx, int(c.Limit))
}

type oneRepair struct {
	ID         string `arg:"" help:"The repair's id."`
	adminFlags `embed:""`
}

type followRepair oneRepair

func (c *followRepair) Run(ctx context.Context, admin *admincli.Client) error {
	return admin.Follow(ctx, c.ID)
}

type stopRepair oneRepair

func (c *stopRepair) Run(ctx context.Context, admin *admincli.Client) error {
	return admin.StopRepair(ctx, c.ID)
}
