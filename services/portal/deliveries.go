package portal

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

type deliveriesPage struct {
	// EndpointFrame has no endpoint if the list is the whole tenant's.
	EndpointFrame
	Path   string
	Filter deliverylog.Filter
	// Filtered reports whether the visitor has narrowed the list.
	Filtered                   bool
	Statuses, Types, Endpoints []choice
	Table                      deliveryTable
	Pager                      pager
}

func listDeliveries(v *visit) (err error) {
	page := deliveriesPage{EndpointFrame: EndpointFrame{Frame: v.frame("Deliveries", "deliveries")}, Path: v.r.URL.Path}
	if page.Filter, err = v.filter(); err != nil {
		return err
	}
	var names map[string]string
	if v.id() != "" {
		page.EndpointFrame, err = v.endpointFrame("deliveries")
	} else {
		names, page.Endpoints, err = v.endpointChoices()
	}
	if err != nil {
		return err
	}
	list, err := v.Control.Deliveries.List(v.ctx, page.Filter, storage.Page{Before: v.query("cursor"), Limit: pageRows})
	if err != nil {
		return err
	}
	types, err := v.Control.EventTypes.Logged(v.ctx, v.link.Tenant)
	if err != nil {
		return err
	}
	page.Types = choicesOf(types, page.Filter.EventType)
	page.Statuses = choicesOf([]string{"delivered", "pending", "failed", "skipped", missedStatuses}, v.query("status"))
	page.Filtered = slices.ContainsFunc(filterNames, func(name string) bool { return v.query(name) != "" })
	page.Table, page.Pager = v.deliveryTable(list.Items, names), v.pager(list.Next)
	return v.show("deliveries", page)
}

const missedStatuses = "failed,skipped"

var filterNames = []string{"status", "event_type", "endpoint_id", "event_id", "since", "until", "not_replayed"}

func (v *visit) filter() (filter deliverylog.Filter, err error) {
	filter = deliverylog.Filter{
		Tenant: v.link.Tenant, EndpointID: cmp.Or(v.id(), v.query("endpoint_id")), EventType: v.query("event_type"),
		EventID: strings.TrimSpace(v.query("event_id")), NotReplayed: v.query("not_replayed") != "",
	}
	for name := range strings.FieldsFuncSeq(v.query("status"), func(r rune) bool { return r == ',' }) {
		status, known := delivery.ParseStatus(name)
		if !known {
			return filter, &control.FieldError{Field: "status", Cause: "must be pending, delivered, failed or skipped"}
		}
		if !slices.Contains(filter.Statuses, status) {
			filter.Statuses = append(filter.Statuses, status)
		}
	}
	if filter.Since, err = parseTime("since", v.query("since")); err == nil {
		filter.Until, err = parseTime("until", v.query("until"))
	}
	return filter, err
}

// parseTime takes what the page's script sends, and as UTC what a browser sends without it.
func parseTime(field, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	return time.Time{}, &control.FieldError{Field: field, Cause: "must be a time such as 2026-03-01T12:00:00Z"}
}

// choicesOf includes the chosen value even if it is not on offer, so that the form shows what the URL says.
func choicesOf(values []string, chosen string) []choice {
	if chosen != "" && !slices.Contains(values, chosen) {
		values = append(values, chosen)
	}
	choices := make([]choice, len(values))
	for i, value := range values {
		choices[i] = choice{Value: value, Label: strings.ReplaceAll(value, ",", " or "), Chosen: value == chosen}
	}
	return choices
}

// endpointChoices returns the names of the tenant's endpoints by id, and the same to choose from.
func (v *visit) endpointChoices() (map[string]string, []choice, error) {
	all, err := v.Control.Endpoints.Choices(v.ctx, v.link.Tenant)
	names, chosen := map[string]string{}, v.query("endpoint_id")
	var choices []choice
	for _, e := range all {
		v.conceal(e)
		names[e.ID] = nameOf(e)
		choices = append(choices, choice{Value: e.ID, Label: nameOf(e), Chosen: e.ID == chosen})
	}
	slices.SortFunc(choices, func(a, b choice) int { return cmp.Compare(a.Label, b.Label) })
	if chosen != "" && names[chosen] == "" {
		choices = append(choices, choice{Value: chosen, Label: deletedEndpoint, Chosen: true})
	}
	return names, choices, err
}
