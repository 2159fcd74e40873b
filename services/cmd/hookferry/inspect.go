package main

import (
	"context"
	"errors"
	"os"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/cli/admincli"
)

// adminFlags are shared by the commands that print the API's responses.
type adminFlags struct {
	apiFlags `embed:""`
	JSON     bool `help:"Print the API's JSON, one object on each line."`
}

// ProvideClient gives each Run method its client. Kong calls it because its name starts with Provide.
func (f *adminFlags) ProvideClient() (*admincli.Client, error) {
	api, err := f.connect()
	if err != nil {
		return nil, err
	}
	return &admincli.Client{API: api, Out: os.Stdout, Err: os.Stderr, JSON: f.JSON}, nil
}

type listFlags struct {
	adminFlags `embed:""`
	Limit      uint16 `default:"100" help:"How many to show. 0 shows all."`
}

type statusCommand struct {
	adminFlags `embed:""`
	Watch      bool `help:"Refresh every two seconds."`
}

func (*statusCommand) Help() string {
	return "LAG counts the records that are due and not finished, and BEHIND is how long the oldest has been due. " +
		"A retry that is not yet due is not lag. The exit status is 1 if a backend is down."
}

func (c *statusCommand) Run(ctx context.Context, admin *admincli.Client) error {
	if c.Watch {
		return admin.Watch(ctx)
	}
	return admin.Status(ctx)
}

type tenantsCommand struct {
	listFlags `embed:""`
}

func (c *tenantsCommand) Run(ctx context.Context, admin *admincli.Client) error {
	return admin.Tenants(ctx, int(c.Limit))
}

type endpointsCommand struct {
	Tenant         string            `help:"Only this tenant's."`
	Status         string            `enum:",enabled,disabled,paused" default:"" placeholder:"STATUS" help:"enabled, disabled or paused."`
	DisabledSince  admincli.TimeFlag `placeholder:"TIME" help:"Only those disabled since a time, or an age such as 2h."`
	PayloadVersion string            `placeholder:"NAME" help:"Only those on this payload version."`
	Kind           string            `enum:",http,pull,sqs,kafka" default:"" placeholder:"KIND" help:"http, pull, sqs or kafka."`
	Problems       bool              `help:"List those that are failing, held, disabled, paused or backed up, worst first, with the reason."`
	Problem        string            `enum:",disabled,failing,held,expression_error,backed_up,paused" default:"" placeholder:"KIND" help:"Like --problems, for one kind: disabled, failing, held, expression_error, backed_up or paused."`
	Notices        bool              `help:"List the endpoints that receive notices instead."`
	listFlags      `embed:""`
}

func (c *endpointsCommand) Run(ctx context.Context, admin *admincli.Client) error {
	filtered := c.Status != "" || !c.DisabledSince.IsZero() || c.PayloadVersion != "" || c.Kind != ""
	if c.Problems || c.Problem != "" {
		if filtered || c.Notices {
			return errors.New("--problems and --problem do not go with --status, --disabled-since, --payload-version, --kind or --notices")
		}
		return admin.EndpointProblems(ctx, c.Tenant, c.Problem, int(c.Limit))
	}
	if c.Notices && (c.Tenant != "" || filtered) {
		return errors.New("--notices does not go with --tenant, --status, --disabled-since, --payload-version or --kind")
	}
	query := admincli.EndpointQuery{
		Tenant: c.Tenant, Status: c.Status, DisabledSince: c.DisabledSince.Time, PayloadVersion: c.PayloadVersion, Kind: c.Kind, Notices: c.Notices,
	}
	return admin.Endpoints(ctx, query, int(c.Limit))
}

type findEventCommand struct {
	ID        string `arg:"" help:"The event's id."`
	Tenant    string `help:"Only this tenant's."`
	listFlags `embed:""`
}

func (c *findEventCommand) Run(ctx context.Context, admin *admincli.Client) error {
	return admin.FindEvent(ctx, c.ID, c.Tenant, int(c.Limit))
}

type deadLetterFlags struct {
	Tenant filterText        `placeholder:"TENANT" help:"Only records that can be identified as this tenant's."`
	Group  filterText        `placeholder:"ID" help:"Only those of this group, which dead-letters --groups lists."`
	Reason filterText        `placeholder:"TEXT" help:"Only those whose reason contains this text."`
	Since  admincli.TimeFlag `placeholder:"TIME" help:"Only those produced since a time, or an age such as 2h."`
	Until  admincli.TimeFlag `placeholder:"TIME" help:"Only those produced before a time, or an age."`
}

type deadLettersCommand struct {
	ID              string `arg:"" optional:"" help:"Show this one, with its record."`
	Groups          bool   `help:"Count them by cause, and say what usually fixes each."`
	Raw             bool   `help:"With an id: print only the record's value, byte for byte."`
	deadLetterFlags `embed:""`
	listFlags       `embed:""`
}

func (c *deadLettersCommand) Run(ctx context.Context) error {
	if c.Raw && (c.ID == "" || c.JSON) {
		return errors.New("--raw needs a dead letter's id, and does not go with --json")
	}
	if c.Groups && (c.ID != "" || c.deadLetterFlags != deadLetterFlags{}) {
		return errors.New("--groups counts all dead letters, so it takes no id and no filter")
	}
	admin, err := c.ProvideClient()
	if err != nil {
		return err
	}
	if c.Groups {
		return admin.DeadLetterGroups(ctx)
	}
	if c.ID != "" {
		return admin.DeadLetter(ctx, c.ID, c.Raw)
	}
	query := client.DeadLetterFilter{Tenant: string(c.Tenant), Reason: string(c.Reason), Group: string(c.Group), Since: c.Since.Time, Until: c.Until.Time}
	return admin.DeadLetters(ctx, query, int(c.Limit))
}
