package portal

import (
	"html/template"
	"net/url"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
)

type eventTypesPage struct {
	Frame
	Types []eventTypeRow
}

type eventTypeRow struct{ Name, Summary, Href string }

type eventTypePage struct {
	Frame
	Description     string
	Example, Schema template.HTML
}

func (v *visit) catalogue() []*eventtype.Type { return v.Control.EventTypes.Catalog.For(v.link.Tenant) }

// summaryOf is the first line of a type's description.
func summaryOf(t *eventtype.Type) string {
	first, _, _ := strings.Cut(t.Description, "\n")
	return first
}

// examples lists the types that a test can send. The one of the last test stays chosen.
func (v *visit) examples() (choices []choice) {
	for _, t := range v.catalogue() {
		if t.Example != nil {
			choices = append(choices, choice{Value: t.Name, Label: t.Name, Chosen: t.Name == v.query("example")})
		}
	}
	return choices
}

// showEventTypes takes one type's name in the query, because a path would not keep its slashes and dots.
func showEventTypes(v *visit) error {
	if name := v.query("name"); name != "" {
		return v.showEventType(name)
	}
	page := eventTypesPage{Frame: v.frame("Event types", "event-types")}
	for _, t := range v.catalogue() {
		page.Types = append(page.Types, eventTypeRow{Name: t.Name, Summary: summaryOf(t), Href: v.path("/event-types?name=" + url.QueryEscape(t.Name))})
	}
	return v.show("event_types", page)
}

func (v *visit) showEventType(name string) error {
	t := v.Control.EventTypes.Catalog.Find(v.link.Tenant, name)
	if t == nil {
		return control.NotFoundError("event type")
	}
	return v.show("event_type", eventTypePage{
		Frame: v.frame(t.Name, "event-types"), Description: t.Description, Example: prettyJSON(string(t.Example)), Schema: prettyJSON(string(t.Schema)),
	})
}
