package portal

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/web"
)

type deliveriesPage struct {
	// EndpointLayout has no endpoint when the page lists all of the tenant's deliveries.
	EndpointLayout
	Path   string
	Filter deliverylog.Filter
	Search search
	// Mistakes are shown in place of the rows.
	Mistakes web.Mistakes
	// Filtered reports whether the visitor has narrowed the list, other than by a search.
	Filtered                   bool
	Statuses, Types, Endpoints []web.Choice
	Table                      deliveryTable
	Pager                      web.Pager
}

func listDeliveries(req *request) error {
	page := deliveriesPage{EndpointLayout: EndpointLayout{Layout: req.layout("Deliveries", "deliveries")}, Path: req.r.URL.Path}
	endpoints := map[string]*control.Endpoint{}
	var types []string
	var around errgroup.Group
	around.Go(func() (err error) {
		if req.id() != "" {
			page.EndpointLayout, err = req.endpointLayout("deliveries")
			endpoints[req.id()] = page.Endpoint.Endpoint
		} else {
			endpoints, page.Endpoints, err = req.endpointChoices()
		}
		if err == nil {
			types, err = req.Control.EventTypes.Logged(req.ctx, req.link.Tenant)
		}
		return err
	})
	page.Filter, page.Mistakes = req.filter()
	page.Search = search{Query: strings.TrimSpace(req.query("q"))}
	list, err := req.findDeliveries(&page.Search, page.Filter, storage.Page{Before: req.query("cursor"), Limit: pageRows})
	if err := around.Wait(); err != nil {
		return err
	}
	if !addMistakes(page.Mistakes, err) {
		return err
	}
	page.Types = choicesOf(types, page.Filter.EventType)
	page.Statuses = choicesOf([]string{"delivered", "pending", "failed", "skipped", missedStatuses}, req.query("status"))
	page.Filtered = slices.ContainsFunc(filterNames, func(name string) bool { return req.query(name) != "" })
	if len(page.Mistakes) > 0 {
		req.render(http.StatusUnprocessableEntity, "deliveries", page)
		return nil
	}
	page.Table, page.Pager = req.deliveryTable(list.Items, endpoints), web.NewPager(req.r.URL, list.Next)
	page.Table.List, page.Table.WithEndpoints = req.thisList(), req.id() == ""
	page.Search.explain(page.Table.Rows)
	return req.show("deliveries", page)
}

// thisList is the list's address below the tenant's, or empty for the plain list.
func (req *request) thisList() string {
	query := url.Values{}
	for _, name := range append([]string{"q", "cursor"}, filterNames...) {
		if value := req.query(name); value != "" {
			query.Set(name, value)
		}
	}
	list := url.URL{Path: strings.TrimPrefix(req.r.URL.Path, req.path("")), RawQuery: query.Encode()}
	if list.String() == "/deliveries" {
		return ""
	}
	return list.String()
}

var listAddress = regexp.MustCompile(`^(/endpoints/\w+)?/deliveries(\?|$)`)

// listCameFrom reads what thisList wrote into a row's link. It leads to no other page, whatever the URL says.
func (req *request) listCameFrom() string {
	if list := req.query("list"); listAddress.MatchString(list) {
		return req.path(list)
	}
	return req.path("/deliveries")
}

const missedStatuses = "failed,skipped"

var filterNames = []string{"status", "event_type", "endpoint_id", "event_id", "since", "until", "not_replayed", "missed"}

func (req *request) filter() (deliverylog.Filter, web.Mistakes) {
	found := web.Mistakes{}
	filter := deliverylog.Filter{
		Tenant: req.link.Tenant, EndpointID: cmp.Or(req.id(), req.query("endpoint_id")), EventType: req.query("event_type"),
		EventID: strings.TrimSpace(req.query("event_id")), NotReplayed: req.query("not_replayed") != "",
		WithCancelled: true, Missed: req.query("missed") != "",
	}
	for name := range strings.FieldsFuncSeq(req.query("status"), func(r rune) bool { return r == ',' }) {
		if status, known := delivery.ParseStatus(name); !known {
			found["status"] = "Must be pending, delivered, failed or skipped."
		} else if !slices.Contains(filter.Statuses, status) {
			filter.Statuses = append(filter.Statuses, status)
		}
	}
	for name, into := range map[string]*time.Time{"since": &filter.Since, "until": &filter.Until} {
		var err error
		*into, err = web.ParseTime(name, req.query(name))
		addMistakes(found, err)
	}
	if !filter.Until.IsZero() && filter.Until.Before(filter.Since) {
		found["until"] = "Must be later than From."
	}
	return filter, found
}

// choicesOf includes the chosen value even if it is not in values, so that the form matches the URL.
func choicesOf(values []string, chosen string) []web.Choice {
	if chosen != "" && !slices.Contains(values, chosen) {
		values = append(values, chosen)
	}
	choices := make([]web.Choice, len(values))
	for i, value := range values {
		choices[i] = web.Choice{Value: value, Label: strings.ReplaceAll(value, ",", " or "), Chosen: value == chosen}
	}
	return choices
}

// endpointChoices returns the tenant's endpoints, both by id and as the options of a select.
func (req *request) endpointChoices() (map[string]*control.Endpoint, []web.Choice, error) {
	all, err := req.Control.Endpoints.Choices(req.ctx, req.link.Tenant)
	byID, chosen := map[string]*control.Endpoint{}, req.query("endpoint_id")
	var choices []web.Choice
	for _, e := range all {
		byID[e.ID] = e
		choices = append(choices, web.Choice{Value: e.ID, Label: e.Label(), Chosen: e.ID == chosen})
	}
	slices.SortFunc(choices, func(a, b web.Choice) int { return cmp.Compare(a.Label, b.Label) })
	if chosen != "" && byID[chosen] == nil {
		choices = append(choices, web.Choice{Value: chosen, Label: web.DeletedEndpoint, Chosen: true})
	}
	return byID, choices, err
}
