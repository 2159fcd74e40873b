package console

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

type portalLinkPage struct {
	TenantLayout
	Link controldb.PortalLink
	URL  string
}

// createPortalLink shows the link instead of redirecting to it, because the portal may have another origin, which a form must not reach.
func createPortalLink(req *request) error {
	ttl, err := time.ParseDuration(req.form("ttl"))
	if err != nil {
		return &control.FieldError{Field: "ttl", Cause: "must be a duration, such as 1h"}
	}
	request := control.LinkRequest{TTL: ttl, ReadOnly: req.form("writable") == "", User: req.visitor.Name}
	page := portalLinkPage{TenantLayout: req.tenantLayout("")}
	if page.Link, page.URL, err = req.Control.Links.Create(req.ctx, req.tenant(), request); err != nil {
		return err
	}
	return req.show("portal_link", page)
}
