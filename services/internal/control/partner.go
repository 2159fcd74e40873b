package control

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/hookferry/hookferry/services/internal/endpoint"
	"github.com/hookferry/hookferry/services/internal/event"
	"github.com/hookferry/hookferry/services/internal/ids"
	"github.com/hookferry/hookferry/services/internal/store"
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

// CreatePortalLink returns a link and its URL, which cannot be had again.
func (c *Control) CreatePortalLink(ctx context.Context, tenant string, life time.Duration, readOnly bool) (store.PortalLink, string, error) {
	if err := event.CheckTenant(tenant); err != nil {
		return store.PortalLink{}, "", err
	}
	if life < time.Second || life > longestLinkLife {
		return store.PortalLink{}, "", invalidf("ttl", "must be from 1 second to 30 days")
	}
	now, token := time.Now().UTC().Truncate(time.Millisecond), rand.Text()
	link := store.PortalLink{ID: ids.Link.New(now), Tenant: tenant, ReadOnly: readOnly, ExpiresAt: now.Add(life)}
	return link, c.PublicURL + "/portal/" + tenant + "/enter?token=" + token, c.Store.CreatePortalLink(ctx, hashToken(token), link)
}

// PortalLink finds the live link by which token opens the tenant's portal.
func (c *Control) PortalLink(ctx context.Context, tenant, token string) (store.PortalLink, error) {
	link, err := c.Store.PortalLink(ctx, hashToken(token), time.Now())
	if err == nil && link.Tenant != tenant {
		return store.PortalLink{}, ErrNoLink
	}
	return link, orMissing(err, ErrNoLink)
}

// hashToken needs no salt or stretching, because tokens are random.
func hashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
