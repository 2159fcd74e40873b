package main

import (
	"context"
	"strings"

	"github.com/hookferry/hookferry/services/internal/cli/admincli"
)

type searchCommand struct {
	Query     []string          `arg:"" help:"An id, a search key, or text in the payload, in any case."`
	Tenant    tenantName        `help:"Only this tenant's."`
	Endpoint  string            `placeholder:"ID" help:"Only those to this endpoint."`
	EventType string            `placeholder:"TYPE" help:"Only those of this event type."`
	Status    []string          `enum:"pending,delivered,failed,skipped" placeholder:"STATUS" help:"pending, delivered, failed or skipped, or several."`
	Since     admincli.TimeFlag `placeholder:"TIME" help:"Only those created since a time, or an age such as 2h."`
	Until     admincli.TimeFlag `placeholder:"TIME" help:"Only those created before a time, or an age."`
	Deep      bool              `help:"Read all payloads even after a match by id or search key."`
	listFlags `embed:""`
}

func (*searchCommand) Help() string {
	return "Matches by id or search key come first, and at once. Payloads are then read newest first, which takes longer: " +
		"--tenant and --since shorten that. Deliveries are followed by the events that no endpoint wanted, and by dead letters. " +
		"The exit status is 1 if nothing matches."
}

func (c *searchCommand) Run(ctx context.Context, client *admincli.Client) error {
	return client.Search(ctx, admincli.SearchQuery{
		Text: strings.Join(c.Query, " "), Tenant: string(c.Tenant), EndpointID: c.Endpoint, EventType: c.EventType, Statuses: c.Status,
		Since: c.Since.Time, Until: c.Until.Time, Deep: c.Deep,
	}, int(c.Limit))
}
