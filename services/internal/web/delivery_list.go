package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// DeliveryList is a page of a tenant's deliveries with its filters, as the template "delivery-list" shows it.
type DeliveryList struct {
	// Path is this list's, and AllPath that of all the tenant's deliveries.
	Path, AllPath string
	Filter        deliverylog.Filter
	Search        DeliverySearch
	// Mistakes are shown in place of the rows.
	Mistakes Mistakes
	// Filtered reports whether the visitor has narrowed the list, other than by a search.
	Filtered                   bool
	Statuses, Types, Endpoints []Choice
	Table                      DeliveryTable
	Pager                      Pager
}

// Status is that of the list's page.
func (l DeliveryList) Status() int {
	if len(l.Mistakes) > 0 {
		return http.StatusUnprocessableEntity
	}
	return http.StatusOK
}

// Deliveries lists what the URL asks for, of one endpoint or, given nil, of all.
func (v Viewer) Deliveries(ctx context.Context, only *control.Endpoint) (DeliveryList, error) {
	list := DeliveryList{Path: v.URL.Path, AllPath: v.Base + "/deliveries", Search: DeliverySearch{Query: strings.TrimSpace(v.query("q"))}}
	list.Filter, list.Mistakes = v.filter()
	var endpoints map[string]*control.Endpoint
	if only != nil {
		list.Filter.EndpointID, endpoints = only.ID, map[string]*control.Endpoint{only.ID: only}
	}
	var types []string
	var choices errgroup.Group
	choices.Go(func() (err error) {
		if only == nil {
			endpoints, list.Endpoints, err = v.endpointChoices(ctx)
		}
		if err == nil {
			types, err = v.Control.EventTypes.Logged(ctx, v.Tenant)
		}
		return err
	})
	found, err := v.findDeliveries(ctx, &list.Search, list.Filter, v.page())
	if err := choices.Wait(); err != nil {
		return list, err
	}
	if !list.Mistakes.Take(err) {
		return list, err
	}
	list.Types = ChoicesOf(types, list.Filter.EventType)
	list.Statuses = ChoicesOf([]string{"delivered", "pending", "failed", "skipped", missedStatuses}, v.query("status"))
	list.Filtered = slices.ContainsFunc(DeliveryFilters, func(name string) bool { return v.query(name) != "" })
	if len(list.Mistakes) == 0 {
		list.Table, list.Pager = v.deliveryTable(ctx, found.Items, endpoints), NewPager(v.URL, found.Next)
		list.Search.explain(list.Table.Rows)
	}
	list.Table.WithEndpoints = only == nil
	return list, nil
}

const missedStatuses = "failed,skipped"

// DeliveryFilters are the parameters that narrow a list.
var DeliveryFilters = []string{"status", "event_type", "endpoint_id", "event_id", "since", "until", "not_replayed", "missed"}

func (v Viewer) filter() (deliverylog.Filter, Mistakes) {
	found := Mistakes{}
	filter := deliverylog.Filter{
		Tenant: v.Tenant, EndpointID: v.query("endpoint_id"), EventType: v.query("event_type"),
		EventID: strings.TrimSpace(v.query("event_id")), NotReplayed: v.query("not_replayed") != "",
		WithCancelled: true, Missed: v.query("missed") != "",
	}
	for name := range strings.FieldsFuncSeq(v.query("status"), func(r rune) bool { return r == ',' }) {
		if status, known := delivery.ParseStatus(name); !known {
			found["status"] = "Must be pending, delivered, failed or skipped."
		} else if !slices.Contains(filter.Statuses, status) {
			filter.Statuses = append(filter.Statuses, status)
		}
	}
	for name, into := range map[string]*time.Time{"since": &filter.Since, "until": &filter.Until} {
		var err error
		*into, err = ParseTime(name, v.query(name))
		found.Take(err)
	}
	if !filter.Until.IsZero() && filter.Until.Before(filter.Since) {
		found["until"] = "Must be later than From."
	}
	return filter, found
}

// endpointChoices returns the tenant's endpoints, both by id and as the options of a select.
func (v Viewer) endpointChoices(ctx context.Context) (map[string]*control.Endpoint, []Choice, error) {
	all, err := v.Control.Endpoints.Choices(ctx, v.Tenant)
	byID, chosen := map[string]*control.Endpoint{}, v.query("endpoint_id")
	var choices []Choice
	for _, e := range all {
		byID[e.ID] = e
		choices = append(choices, Choice{Value: e.ID, Label: e.Label(), Chosen: e.ID == chosen})
	}
	slices.SortFunc(choices, func(a, b Choice) int { return cmp.Compare(a.Label, b.Label) })
	if chosen != "" && byID[chosen] == nil {
		choices = append(choices, Choice{Value: chosen, Label: DeletedEndpoint, Chosen: true})
	}
	return byID, choices, err
}
