package main

import (
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/cli/admincli"
)

type portalLinkCommand struct {
	Owner      tenantName            `arg:"" name:"tenant" help:"The tenant, or the id of one of its endpoints or deliveries."`
	TTL        admincli.DurationFlag `default:"1h" help:"How long the link works, up to 30d."`
	User       string                `placeholder:"NAME" help:"Whom the link is for. The audit trail shows it."`
	Writable   bool                  `env:"-" help:"Let the visitor change endpoints and read secrets. It needs an admin key."`
	Revoke     *string               `env:"-" placeholder:"ID" help:"Make none, but end this link."`
	RevokeAll  bool                  `env:"-" help:"Make none, but end all of the tenant's links, also those that your application made."`
	adminFlags `embed:""`
}

func (*portalLinkCommand) Help() string {
	return "The link is read-only unless you add --writable. Whoever has it can read the tenant's payloads, so send it only to that partner."
}

func (c *portalLinkCommand) Run(ctx context.Context, admin *admincli.Client) error {
	switch {
	case c.Revoke != nil && c.RevokeAll, c.Writable && (c.Revoke != nil || c.RevokeAll):
		return errors.New("give only one of --writable, --revoke and --revoke-all")
	case c.Revoke != nil:
		return admin.RevokePortalLink(ctx, string(c.Owner), *c.Revoke)
	case c.RevokeAll:
		return admin.RevokePortalLinks(ctx, string(c.Owner))
	}
	return admin.PortalLink(ctx, string(c.Owner), admincli.LinkOptions{TTL: time.Duration(c.TTL), Writable: c.Writable, User: c.User})
}
