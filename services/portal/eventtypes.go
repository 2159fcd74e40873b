package portal

import (
	"html/template"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/web"
)

// CatalogueLayout is the data that the catalogue's pages share.
type CatalogueLayout struct {
	Layout
	// Version is the payload version that is shown. Versions is empty unless there is a choice.
	Version  string
	Versions []web.Choice
	// Name is the type that is shown, if it is only one.
	Name string
}

type eventTypesPage struct {
	CatalogueLayout
	Types []eventTypeRow
}

type eventTypeRow struct{ Name, Summary string }

type eventTypePage struct {
	CatalogueLayout
	Description     string
	Example, Schema template.HTML
}

func (req *request) catalogue() []*eventtype.Type {
	return req.Control.EventTypes.Catalog.For(req.link.Tenant)
}

// summaryOf is the first line of a type's description.
func summaryOf(t *eventtype.Type) string {
	first, _, _ := strings.Cut(t.Description, "\n")
	return first
}

// showEventTypes shows the list, or one type. The type's name is in the query, because a path would not keep its slashes and dots.
func showEventTypes(req *request) error {
	layout := CatalogueLayout{Layout: req.layout("Event types", "event-types"), Version: req.catalogueVersion()}
	types, err := req.Control.EventTypes.In(req.link.Tenant, layout.Version)
	if err != nil {
		return err
	}
	name := req.query("name")
	if layout.Versions = req.versionChoices(layout.Version); name != "" {
		return req.showEventType(layout, types, name)
	}
	page := eventTypesPage{CatalogueLayout: layout}
	for _, t := range types {
		page.Types = append(page.Types, eventTypeRow{Name: t.Name, Summary: summaryOf(t)})
	}
	return req.show("event_types", page)
}

// catalogueVersion is the version that the URL names. Otherwise it is the one that all of the tenant's endpoints are on, or else the newest.
func (req *request) catalogueVersion() string {
	names := req.versions().Names()
	if asked := req.query("version"); slices.Contains(names, asked) {
		return asked
	}
	if len(names) > 1 {
		// The page names its version, so it stays true if the endpoints cannot be read.
		all, _ := req.Control.Endpoints.Choices(req.ctx, req.link.Tenant)
		all = slices.CompactFunc(all, func(a, b *control.Endpoint) bool { return a.PayloadVersion == b.PayloadVersion })
		if len(all) == 1 && slices.Contains(names, all[0].PayloadVersion) {
			return all[0].PayloadVersion
		}
	}
	return req.versions().Newest()
}

func (req *request) showEventType(layout CatalogueLayout, types []*eventtype.Type, name string) error {
	i := slices.IndexFunc(types, func(t *eventtype.Type) bool { return t.Name == name })
	if i < 0 {
		return control.NotFoundError("event type")
	}
	t := types[i]
	layout.Title, layout.Name = name, name
	return req.show("event_type", eventTypePage{
		CatalogueLayout: layout, Description: t.Description, Example: web.PrettyJSON(string(t.Example)), Schema: web.PrettyJSON(string(t.Schema)),
	})
}
