package portal

import (
	"cmp"
	"context"
	"net/http"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/web"
)

// request is one HTTP request to the portal. Only its link decides which tenant's data it may access.
type request struct {
	*portal
	ctx  context.Context
	w    http.ResponseWriter
	r    *http.Request
	link controldb.PortalLink
}

func (p *portal) newRequest(w http.ResponseWriter, r *http.Request) *request {
	return &request{portal: p, ctx: r.Context(), w: w, r: r}
}

// Layout is the data of layout.html, which surrounds every page.
type Layout struct {
	Title, Section string
	Brand          web.Brand
	// Tenant is empty without a session.
	Tenant   string
	Base     string
	ReadOnly bool
	Notice   string
	// HasCatalogue is set if there are event types to show to the tenant.
	HasCatalogue bool
	// List is the list of deliveries that the visitor came from, with its filters.
	List string
}

// page is the data of a template: any struct that embeds Layout.
type page interface{ isPage() }

func (Layout) isPage() {}

// notices are the messages shown after an action. The URL's done parameter only selects one, so it cannot inject text.
var notices = map[string]string{
	"created":       "Endpoint created. Verify its signature as shown below, then send a test.",
	"saved":         "Changes saved.",
	"saved-sending": "Changes saved. " + sendingApplies,
	"saved-choice":  "Changes saved. " + choiceApplies,
	"saved-both":    "Changes saved. " + sendingApplies + " " + choiceApplies,
	"moved":         "Payload version changed. It applies from the next attempt on.",
	"unchanged":     "There were no changes to save.",
	"repaired":      "Repaired, and paused. Give your receiver the new secret or key below, and then resume the endpoint under Overview.",
	"deleted":       "Endpoint deleted.",
	"disabled":      "Endpoint disabled.",
	"rotated":       "Rotated. Give your receiver the new one.",
	"overlap-ended": "The overlap has ended. Only the new one signs now.",

	"created-pull":    "Endpoint created. Reveal its token and run one of the commands below, then send a test.",
	"repaired-pull":   "Repaired, and paused. Give your program the new secret or key below, and the new token under Overview. Then resume the endpoint there.",
	"token-rotated":   "Token rotated. Give your program the new one.",
	"saved-attempts":  "Changes saved. They apply from the next attempt on.",
	"saved-ordered":   "Changes saved. The order holds for new events, not for deliveries that already exist.",
	"saved-unordered": "Changes saved. The deliveries that waited for their keys now go out in any order.",
}

func (req *request) layout(title, section string) Layout {
	return Layout{
		Title: title, Section: section, Brand: req.Brand,
		Tenant: req.link.Tenant, Base: req.path(""), ReadOnly: req.link.ReadOnly, Notice: cmp.Or(notices[req.query("done")], web.Notices[req.query("done")]),
		HasCatalogue: len(req.catalogue()) > 0, List: req.listCameFrom(),
	}
}

func (req *request) viewer() web.Viewer {
	rights := web.FullRights
	if req.link.ReadOnly {
		rights = web.ReadOnly
	}
	return web.Viewer{Control: req.Control, Audience: web.Partners, Rights: rights, Tenant: req.link.Tenant, Base: req.path(""), URL: req.r.URL}
}

// perform makes a handler of an action that the console has too.
func perform(action web.Action) func(*request) error {
	return func(req *request) error {
		next, err := action(req.viewer(), req.ctx, req.id(), req.r.PostForm)
		if err != nil {
			return err
		}
		return req.redirect(next)
	}
}

func (req *request) path(rest string) string  { return Prefix + req.link.Tenant + rest }
func (req *request) id() string               { return req.r.PathValue("id") }
func (req *request) query(name string) string { return req.r.URL.Query().Get(name) }

// redirect ends a POST by sending the browser to another of the tenant's pages, so that a reload does not repeat the action.
func (req *request) redirect(rest string) error {
	http.Redirect(req.w, req.r, req.path(rest), http.StatusSeeOther)
	return nil
}

func (req *request) show(name string, data page) error {
	req.render(http.StatusOK, name, data)
	return nil
}

func (req *request) render(status int, name string, data page) {
	site.Render(req.w, status, name, data, req.Log)
}
