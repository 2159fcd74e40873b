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
	// Once a proxy has cleaned the path, these would name another route.
	if strings.Trim(c.ID, ".") == "" || strings.Trim(c.Tenant, ".") == "" {
		return errors.New("neither the event's id nor --tenant may be empty, or only dots")
	}
	return client.RemovePayload(ctx, c.Tenant, c.ID)
}
