package admincli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
)

// LinkOptions describes a portal link.
type LinkOptions struct {
	TTL      time.Duration
	Writable bool
	User     string
}

// PortalLink makes a link to a tenant's portal. Only the URL goes to Out, so that it can be piped.
func (c *Client) PortalLink(ctx context.Context, owner string, options LinkOptions) error {
	tenant, err := c.tenantOf(ctx, owner)
	if err != nil {
		return err
	}
	raw, err := postAction(ctx, c, tenantPath(tenant)+"/portal-links", struct {
		TTL      string `json:"ttl"`
		ReadOnly bool   `json:"read_only"`
		User     string `json:"user,omitzero"`
	}{options.TTL.String(), !options.Writable, options.User})
	if options.Writable && hasStatus(err, http.StatusForbidden) {
		return fmt.Errorf("%w; --writable needs an admin key", err)
	} else if err != nil {
		return err
	}
	link, err := decode[client.PortalLink](c, raw)
	if err != nil {
		return err
	}
	if !c.JSON {
		may := "look at the portal of " + tenant + ", but change nothing"
		if options.Writable {
			may = "change the endpoints of " + tenant + " and read their secrets"
		}
		fmt.Fprintln(c.Out, link.URL)
		fmt.Fprintf(c.Err, "Until %s, whoever has this link can %s.\nAn admin key can revoke it with: hookferry portal-link %s --revoke=%s\n",
			formatTime(link.ExpiresAt), may, tenant, link.ID)
	}
	// A new tenant's first link looks the same, so this is no error.
	if page, err := apiclient.Get[struct{ Items []json.RawMessage }](ctx, c.API, tenantPath(tenant)+"/endpoints?limit=1"); err == nil && len(page.Items) == 0 {
		fmt.Fprintf(c.Err, "Warning: %s has no endpoints. If it should have, check its spelling with hookferry tenants.\n", tenant)
	}
	return nil
}

// RevokePortalLink ends one link and its sessions.
func (c *Client) RevokePortalLink(ctx context.Context, owner, id string) error {
	if !ids.Link.Valid(id) {
		return fmt.Errorf("%q is not a link's id, which begins with %s and is printed with the link; without it, use --revoke-all", id, ids.Link)
	}
	tenant, err := c.tenantOf(ctx, owner)
	if err != nil {
		return err
	}
	_, err = apiclient.Delete[struct{}](ctx, c.API, tenantPath(tenant)+"/portal-links/"+url.PathEscape(id))
	if hasStatus(err, http.StatusNotFound) {
		return fmt.Errorf("%w: it is another tenant's, has expired, or is revoked already", err)
	} else if err == nil {
		fmt.Fprintf(c.advice(), "Revoked %s of %s.\n", id, tenant)
	}
	return err
}

// RevokePortalLinks ends all of a tenant's links and their sessions.
func (c *Client) RevokePortalLinks(ctx context.Context, owner string) error {
	tenant, err := c.tenantOf(ctx, owner)
	if err != nil {
		return err
	}
	if _, err = apiclient.Delete[struct{}](ctx, c.API, tenantPath(tenant)+"/portal-links"); err == nil {
		fmt.Fprintf(c.advice(), "No link to the portal of %s works any longer.\n", tenant)
	}
	return err
}

// tenantOf takes a tenant's name, or the id of one of its endpoints or deliveries.
func (c *Client) tenantOf(ctx context.Context, owner string) (tenant string, err error) {
	if id, mismatch := parseID(owner, ids.Endpoint); mismatch == nil {
		var e targetEndpoint
		e, err = c.lookUpEndpoint(ctx, Target{ID: id})
		tenant = e.Tenant
	} else if id, mismatch := parseID(owner, ids.Delivery); mismatch == nil {
		var d client.Delivery
		d, err = c.lookUpDelivery(ctx, Target{ID: id})
		tenant = d.Tenant
	} else {
		return owner, nil
	}
	if refusal, ok := errors.AsType[*apiclient.Refusal](err); ok && refusal.Status == http.StatusForbidden {
		return "", fmt.Errorf("%w; give the tenant's name in place of an id", refusal)
	}
	if tenant == notice.Tenant {
		return "", errors.New("that id belongs to the notices, which have no portal")
	}
	return tenant, err
}
