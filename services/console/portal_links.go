package console

import (
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// ownLinkTTL is the longest that a portal stays open for a visitor who opened it for themselves.
const ownLinkTTL = time.Hour

type portalLinkPage struct {
	TenantLayout
	Link controldb.PortalLink
	URL  string
}

// createPortalLink shows the link instead of redirecting to it, because the portal may have another origin, which a form must not reach.
func createPortalLink(req *request) error {
	request, err := req.linkRequest()
	if err != nil {
		return err
	}
	page := portalLinkPage{TenantLayout: req.tenantLayout("")}
	if page.Link, page.URL, err = req.Control.Links.Create(req.ctx, req.tenant(), request); err != nil {
		return err
	}
	return req.show("portal_link", page)
}

// linkRequest asks for the visitor's own link, which ends with their session. A form with a ttl asks for one to send to the partner
// instead, so the audit trail must not say that the visitor did what is done with it.
func (req *request) linkRequest() (control.LinkRequest, error) {
	readOnly := req.form("writable") == ""
	if req.form("ttl") == "" {
		return control.LinkRequest{TTL: ownLinkTTL, ReadOnly: readOnly, User: req.visitor.Name, Session: req.cookie(sessionCookie)}, nil
	}
	ttl, err := time.ParseDuration(req.form("ttl"))
	if err != nil {
		return control.LinkRequest{}, &control.FieldError{Field: "ttl", Cause: "must be a duration, such as 1h"}
	}
	return control.LinkRequest{TTL: ttl, ReadOnly: readOnly, User: fmt.Sprintf("A link from %.150s", req.visitor.Name)}, nil
}
