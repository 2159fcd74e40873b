package main

import (
	"context"
	"errors"

	"github.com/hookferry/hookferry/services/internal/cli/admincli"
)

type removePayloadCommand struct {
	ID         string     `arg:"" help:"The event's id."`
	Tenant     tenantName `required:"" help:"The event's tenant."`
	adminFlags `embed:""`
}

func (*removePayloadCommand) Help() string {
	return "The bodies of its attempts go too. The deliveries stay in the log, and can no longer be replayed. This cannot be undone."
}

func (c *removePayloadCommand) Run(ctx context.Context, client *admincli.Client) error {
	if c.ID == "" {
		return errors.New("give the event's id")
	}
	return client.RemovePayload(ctx, string(c.Tenant), c.ID)
}
