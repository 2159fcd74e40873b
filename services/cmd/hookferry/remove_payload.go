package main

import (
	"context"
	"errors"
	"strings"

	"github.com/hookferry/hookferry/services/internal/cli/admincli"
)

type removePayloadCommand struct {
	ID         string `arg:"" help:"The event's id."`
	Tenant     string `required:"" help:"The event's tenant."`
	adminFlags `embed:""`
}

func (*removePayloadCommand) Help() string {
	return "The bodies of its attempts go too. The deliveries stay in the log, and can no longer be replayed. This cannot be undone."
}

func (c *removePayloadCommand) Run(ctx context.Context, client *admincli.Client) error {
	// Once a proxy has cleaned the path, such a tenant would name another route.
	if c.ID == "" || strings.Trim(c.Tenant, ".") == "" {
		return errors.New("give the event's id, and a tenant's name as --tenant")
	}
	return client.RemovePayload(ctx, c.Tenant, c.ID)
}
