package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
)

const defaultLinkTTL = time.Hour

// PortalLinkRequest is the optional body of a request for a link.
type PortalLinkRequest struct {
	TTL      Duration `json:"ttl,omitempty" doc:"How long the link and its session last, at most 30 days. An hour if absent."`
	ReadOnly bool     `json:"read_only,omitempty" doc:"The session changes nothing, and is shown no secret. A key with the scope support must set it."`
	User     string   `json:"user,omitempty" doc:"Whom the link is for. The audit trail shows it."`
}

// PortalLink opens one tenant's portal for whoever has its URL.
type PortalLink struct {
	ID        string    `json:"id"`
	URL       string    `json:"url"`
	ReadOnly  bool      `json:"read_only"`
	ExpiresAt time.Time `json:"expires_at"`
}

type createLinkInput struct {
	InTenant
	Body *PortalLinkRequest
}

func (s *server) routePortalLinks() {
	route(s, operation("Portal", "createPortalLink", "POST "+tenantPath+"/portal-links", http.StatusCreated, "Make a link to a tenant's portal"), s.createLink)
	routeEmpty(s, operation("Portal", "revokePortalLink", "DELETE "+tenantPath+"/portal-links/{id}", http.StatusNoContent, "Revoke a link"),
		func(ctx context.Context, in *ByID) error { return s.Control.Links.Revoke(ctx, in.Tenant, in.ID) })
	routeEmpty(s, operation("Portal", "revokePortalLinks", "DELETE "+tenantPath+"/portal-links", http.StatusNoContent, "Revoke all of a tenant's links"),
		func(ctx context.Context, in *InTenant) error { return s.Control.Links.RevokeAll(ctx, in.Tenant) })
}

func (s *server) createLink(ctx context.Context, in *createLinkInput) (PortalLink, error) {
	request := cmp.Or(in.Body, &PortalLinkRequest{})
	ttl, err := request.TTL.parse("ttl", defaultLinkTTL)
	if err != nil {
		return PortalLink{}, err
	}
	link, url, err := s.Control.Links.Create(ctx, in.Tenant, control.LinkRequest{TTL: ttl, ReadOnly: request.ReadOnly, User: request.User})
	return PortalLink{ID: link.ID, URL: url, ReadOnly: link.ReadOnly, ExpiresAt: link.ExpiresAt}, err
}
