package web

import (
	"net/url"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// PageRows is the length of a page of a list.
const PageRows = 50

// Audience is who reads a page.
type Audience int

const (
	Partners Audience = iota
	Staff
)

func (a Audience) pick(forPartners, forStaff string) string {
	if a == Staff {
		return forStaff
	}
	return forPartners
}

// forStaff rewords a text that addresses the partner.
var forStaff = strings.NewReplacer("Your ", "The ", "your ", "the ", "under Edit", "in the portal", "The sender of these webhooks", "Staff")

// Rights say which buttons a visitor is shown. The routes and the operations enforce them.
type Rights int

const (
	ReadOnly Rights = iota
	// SupportRights are for what changes no setting: test, enable, pause, resume, replay and recover.
	SupportRights
	FullRights
)

// Viewer prepares one tenant's endpoints and deliveries for one request to a site.
type Viewer struct {
	Control  *control.Operations
	Audience Audience
	Tenant   string
	Rights   Rights
	// Base is the path above the tenant's /endpoints and /deliveries.
	Base string
	// URL is the request's.
	URL *url.URL
}

func (v Viewer) href(deliveryID string) string { return v.Base + "/deliveries/" + deliveryID }

func (v Viewer) query(name string) string { return v.URL.Query().Get(name) }
func (v Viewer) page() storage.Page       { return storage.Page{Before: v.query("cursor"), Limit: PageRows} }

// Examples lists the event types that a test can send, with the last test's type selected.
func (v Viewer) Examples() (choices []Choice) {
	for _, t := range v.Control.EventTypes.Catalog.For(v.Tenant) {
		if t.Example != nil {
			choices = append(choices, Choice{Value: t.Name, Label: t.Name, Chosen: t.Name == v.query("example")})
		}
	}
	return choices
}
