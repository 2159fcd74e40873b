package control

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// Links manages the links that open a tenant's portal.
type Links struct {
	// PublicURL is where browsers reach the portal.
	PublicURL string

	store       *controldb.Links
	sessions    *Sessions
	audit       *Audit
	maxReadTime time.Duration
}

const (
	maxLinkTTL = 30 * 24 * time.Hour
	// tokenPrefix marks the tokens that travel in a URL's fragment. Stored links without it have theirs in the query.
	tokenPrefix = "hfp_"
	// ErrNoLink means that a link never existed, has expired, or is another tenant's.
	ErrNoLink = NotFoundError("portal link")
)

// LinkRequest asks for a link to a tenant's portal.
type LinkRequest struct {
	TTL      time.Duration
	ReadOnly bool
	User     string
	// Session, unless it is empty, is the token of a console session with which the link ends.
	Session string
}

// Create returns a link and its URL, which cannot be retrieved later. The token is in the fragment, which browsers send to no server.
func (l *Links) Create(ctx context.Context, tenant string, request LinkRequest) (controldb.PortalLink, string, error) {
	if err := cmp.Or(checkTenant(tenant), checkText("user", request.User, maxName)); err != nil {
		return controldb.PortalLink{}, "", err
	}
	if !request.ReadOnly {
		if err := requireAdmin(ctx, "a link that is not read_only shows secrets, and so needs the scope admin"); err != nil {
			return controldb.PortalLink{}, "", err
		}
	}
	if request.TTL < time.Second || request.TTL > maxLinkTTL {
		return controldb.PortalLink{}, "", invalidf("ttl", "must be from 1 second to 30 days")
	}
	now, token := time.Now().UTC().Truncate(time.Millisecond), tokenPrefix+rand.Text()
	link := controldb.PortalLink{ID: ids.Link.New(now), Tenant: tenant, User: request.User, ReadOnly: request.ReadOnly, ExpiresAt: now.Add(request.TTL)}
	if creator := principalOf(ctx); ids.Key.Valid(creator.ID) {
		link.KeyID = creator.ID
	}
	if request.Session != "" {
		if err := l.sessions.bind(ctx, &link, token, request.Session); err != nil {
			return controldb.PortalLink{}, "", err
		}
	}
	if err := l.store.Create(ctx, hashToken(token), link); err != nil {
		return controldb.PortalLink{}, "", err
	}
	l.audit.record(ctx, "portal_link.create", tenant, link.ID)
	return link, l.PublicURL + "/portal/" + tenant + "/enter#token=" + token, nil
}

// Revoke ends one link and the sessions that it opened.
func (l *Links) Revoke(ctx context.Context, tenant, id string) error {
	if err := checkID(ctx, tenant, ids.Link, id, ErrNoLink); err != nil {
		return err
	}
	revoked, err := l.store.Revoke(ctx, tenant, id)
	if err != nil || revoked == 0 {
		return cmp.Or[error](err, ErrNoLink)
	}
	l.audit.record(ctx, "portal_link.revoke", tenant, id)
	return nil
}

// RevokeAll ends all of a tenant's links.
func (l *Links) RevokeAll(ctx context.Context, tenant string) error {
	if err := checkTenant(tenant); err != nil {
		return err
	}
	if _, err := l.store.Revoke(ctx, tenant, ""); err != nil {
		return err
	}
	l.audit.record(ctx, "portal_link.revoke", tenant, tenant)
	return nil
}

// Find finds the live link by which token opens the tenant's portal.
func (l *Links) Find(ctx context.Context, tenant, token string) (controldb.PortalLink, error) {
	// Without a timeout, a dead database connection would stay in use for as long as the browser waits.
	ctx, cancel := context.WithTimeout(ctx, l.maxReadTime)
	defer cancel()
	link, err := l.store.Get(ctx, hashToken(token), time.Now())
	if err == nil && (link.Tenant != tenant || checkTenant(tenant) != nil) {
		return controldb.PortalLink{}, ErrNoLink
	}
	if err == nil && len(link.SessionHash) > 0 {
		err = l.sessions.checkBound(ctx, link, token)
	}
	return link, orNotFound(err, ErrNoLink)
}

// IsFragmentToken reports whether a token was made for a URL's fragment, and so must be refused in a query, which proxies log.
func IsFragmentToken(token string) bool { return strings.HasPrefix(token, tokenPrefix) }

// hashToken needs no salt or stretching, because tokens are random.
func hashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
