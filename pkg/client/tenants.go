package client

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"time"
)

// PortalLinkOptions may be left empty.
type PortalLinkOptions struct {
	// TTL is an hour if it is zero.
	TTL      time.Duration `json:"-"`
	ReadOnly bool          `json:"read_only,omitzero"`
	// User is whom the link is for. The audit trail shows it.
	User string `json:"user,omitzero"`
}

// PortalLink opens one tenant's portal for whoever has its URL.
type PortalLink struct {
	ID        string    `json:"id"`
	URL       string    `json:"url"`
	ReadOnly  bool      `json:"read_only"`
	ExpiresAt time.Time `json:"expires_at"`
}

// CreatePortalLink makes a link to send a partner to.
func (c *Client) CreatePortalLink(ctx context.Context, tenant string, options PortalLinkOptions) (PortalLink, error) {
	body := struct {
		PortalLinkOptions
		TTL string `json:"ttl,omitzero"`
	}{PortalLinkOptions: options}
	if options.TTL != 0 {
		body.TTL = options.TTL.String()
	}
	return callWith[PortalLink](ctx, c, c.inTenant(http.MethodPost, tenant, "portal-links"), body)
}

// RevokePortalLink ends a link and its sessions.
func (c *Client) RevokePortalLink(ctx context.Context, tenant, id string) error {
	_, err := c.do(ctx, c.inTenant(http.MethodDelete, tenant, "portal-links", id))
	return err
}

// RevokePortalLinks ends all of a tenant's links and their sessions.
func (c *Client) RevokePortalLinks(ctx context.Context, tenant string) error {
	_, err := c.do(ctx, c.inTenant(http.MethodDelete, tenant, "portal-links"))
	return err
}

// EventType is an entry of the catalogue.
type EventType struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Schema is the JSON Schema of an event's data, or the JSON null.
	Schema json.RawMessage `json:"schema"`
	// Example is an event's data, as JSON.
	Example string `json:"example"`
}

// EventTypes lists, by name, the types that a tenant may subscribe to.
func (c *Client) EventTypes(ctx context.Context, tenant string) iter.Seq2[EventType, error] {
	return c.EventTypesIn(ctx, tenant, "")
}

// EventTypesIn is EventTypes with the schemas and examples of a payload version. Empty means the newest.
func (c *Client) EventTypesIn(ctx context.Context, tenant, version string) iter.Seq2[EventType, error] {
	return list[EventType](ctx, c, c.inTenant(http.MethodGet, tenant, "event-types"), map[string]string{"payload_version": version})
}

// EraseTenant removes a tenant's endpoints, keys, links and log. It cannot be undone.
func (c *Client) EraseTenant(ctx context.Context, tenant string) error {
	_, err := c.do(ctx, c.inTenant(http.MethodDelete, tenant))
	return err
}
