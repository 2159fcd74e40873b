package portal

import (
	"html/template"
	"net/url"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
)

type eventTypesPage struct {
	Layout
	Types []eventTypeRow
}

type eventTypeRow struct{ Name, Summary, Href string }

type eventTypePage struct {
	Layout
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

// examples lists the event types that a test can send, with the last test's type selected.
func (req *request) examples() (choices []choice) {
	for _, t := range req.catalogue() {
		if t.Example != nil {
			choices = append(choices, choice{Value: t.Name, Label: t.Name, Chosen: t.Name == req.query("example")})
		}
	}
	return choices
}

// showEventTypes shows the list, or one type. The type's name is in the query, because a path would not keep its slashes and dots.
func showEventTypes(req *request) error {
	if name := req.query("name"); name != "" {
		return req.showEventType(name)
	}
	page := eventTypesPage{Layout: req.layout("Event types", "event-types")}
	for _, t := range req.catalogue() {
		page.Types = append(page.Types, eventTypeRow{Name: t.Name, Summary: summaryOf(t), Href: req.path("/event-types?name=" + url.QueryEscape(t.Name))})
	}
	return req.show("event_types", page)
}

func (req *request) showEventType(name string) error {
	t := req.Control.EventTypes.Catalog.Find(req.link.Tenant, name)
	if t == nil {
		return control.NotFoundError("event type")
	}
	return req.show("event_type", eventTypePage{
		Layout: req.layout(t.Name, "event-types"), Description: t.Description, Example: prettyJSON(string(t.Example)), Schema: prettyJSON(string(t.Schema)),
	})
}
