package control

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	longestLinkLife = 30 * 24 * time.Hour
	errSuspended    = ConflictError("the sender of these webhooks has suspended this endpoint; ask them to lift that")
	// ErrNoLink covers a link that never was, that has expired, and that is another tenant's.
	ErrNoLink = NotFoundError("portal link")
)

// AsPartner returns the operations as a tenant's own people have them: they
// cannot choose a profile, or undo a suspension.
func (c *Control) AsPartner() *Control {
	limited := *c
	limited.partner = true
	return &limited
}

func (c *Control) allowedOn(current endpoint.Switch) error {
	if c.partner && current.DisabledReason == endpoint.Suspended {
		return errSuspended
	}
	return nil
}

// LinkRequest asks for a link to a tenant's portal.
type LinkRequest struct {
	Life     time.Duration
	ReadOnly bool
	User     string
}

// CreatePortalLink returns a link and its URL, which cannot be had again.
func (c *Control) CreatePortalLink(ctx context.Context, tenant string, request LinkRequest) (controldb.PortalLink, string, error) {
	if err := cmp.Or(event.CheckTenant(tenant), checkText("user", request.User, maxName)); err != nil {
		return controldb.PortalLink{}, "", err
	}
	if request.Life < time.Second || request.Life > longestLinkLife {
		return controldb.PortalLink{}, "", invalidf("ttl", "must be from 1 second to 30 days")
	}
	now, token := time.Now().UTC().Truncate(time.Millisecond), rand.Text()
	link := controldb.PortalLink{ID: ids.Link.New(now), Tenant: tenant, User: request.User, ReadOnly: request.ReadOnly, ExpiresAt: now.Add(request.Life)}
	if err := c.Store.Links.Create(ctx, hashToken(token), link); err != nil {
		return controldb.PortalLink{}, "", err
	}
	c.note(ctx, act(ctx, "portal_link.create", tenant, link.ID))
	return link, c.PublicURL + "/portal/" + tenant + "/enter?token=" + token, nil
}

// RevokePortalLink ends one link and the sessions that it opened.
func (c *Control) RevokePortalLink(ctx context.Context, tenant, id string) error {
	if err := checkKey(tenant, ids.Link, id, ErrNoLink); err != nil {
		return err
	}
	revoked, err := c.Store.Links.Revoke(ctx, tenant, id)
	if err != nil || revoked == 0 {
		return cmp.Or[error](err, ErrNoLink)
	}
	c.note(ctx, act(ctx, "portal_link.revoke", tenant, id))
	return nil
}

// RevokePortalLinks ends all of a tenant's links.
func (c *Control) RevokePortalLinks(ctx context.Context, tenant string) error {
	if err := event.CheckTenant(tenant); err != nil {
		return err
	}
	if _, err := c.Store.Links.Revoke(ctx, tenant, ""); err != nil {
		return err
	}
	c.note(ctx, act(ctx, "portal_link.revoke", tenant, tenant))
	return nil
}

// PortalLink finds the live link by which token opens the tenant's portal.
func (c *Control) PortalLink(ctx context.Context, tenant, token string) (controldb.PortalLink, error) {
	// A dead connection must not stay taken for as long as a browser waits.
	ctx, cancel := context.WithTimeout(ctx, c.MaxReadTime)
	defer cancel()
	link, err := c.Store.Links.Get(ctx, hashToken(token), time.Now())
	if err == nil && link.Tenant != tenant {
		return controldb.PortalLink{}, ErrNoLink
	}
	return link, orMissing(err, ErrNoLink)
}

// hashToken needs no salt or stretching, because tokens are random.
func hashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
