package console

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/web"
)

var searchRoutes = []route{{"GET /search", control.ScopeRead, showSearch}}

// searchRows is how many events, and how many dead letters, one page lists.
const searchRows = 25

type searchPage struct {
	Layout
	Request  control.SearchRequest
	Results  control.SearchResults
	Mistakes web.Mistakes
	// FoundEarlier is set if an earlier page of this search listed anything, and Withheld if any page passed over a withheld record.
	FoundEarlier, Withheld bool
}

func showSearch(req *request) error {
	page := searchPage{
		Layout: req.layout("Search", ""), Mistakes: web.Mistakes{}, FoundEarlier: req.query("found") != "", Withheld: req.query("withheld") != "",
		Request: control.SearchRequest{
			Query: strings.TrimSpace(req.query("q")), EventCursor: req.query("events"), DeadLetterCursor: req.query("letters"), Limit: searchRows,
		},
	}
	r := &page.Request
	page.Query, r.Tenant = r.Query, strings.TrimSpace(req.query("tenant"))
	for field, into := range map[string]*time.Time{"since": &r.Since, "until": &r.Until} {
		var err error
		*into, err = web.ParseTime(field, req.query(field))
		page.Mistakes.Take(err)
	}
	if !r.Until.IsZero() && !r.Since.Before(r.Until) {
		page.Mistakes.Add("until", "must be later than From")
	}
	if r.Query != "" && len(page.Mistakes) == 0 {
		var err error
		if page.Results, err = req.Control.Search.All(req.ctx, *r); !page.Mistakes.Take(err) {
			return err
		}
	}
	if len(page.Mistakes) > 0 {
		return req.render(http.StatusUnprocessableEntity, "search", page)
	}
	if exact := page.Results.Exact; exact != nil {
		return req.redirect(exactPath(*exact))
	}
	page.Withheld = page.Withheld || page.Results.DeadLetters.PassedWithheld
	return req.show("search", page)
}

func exactPath(match control.ExactMatch) string {
	return map[control.ExactKind]string{
		control.ExactEvent: eventPath(match.ID), control.ExactDeadLetter: deadLetterPath(match.ID), control.ExactRepair: repairPath(match.ID),
		control.ExactDelivery: deliveryPath(match.Tenant, match.ID), control.ExactEndpoint: endpointPath(match.Tenant, match.ID),
	}[match.Kind]
}

// Filtered reports whether more than the query limits the search.
func (p searchPage) Filtered() bool {
	return p.Request.Tenant != "" || !p.Request.Since.IsZero() || !p.Request.Until.IsZero()
}

// Found reports whether this page or an earlier one lists anything.
func (p searchPage) Found() bool {
	r := p.Results
	return p.FoundEarlier || len(r.Tenants)+len(r.Endpoints) > 0 || p.HasRecords()
}

// HasRecords reports whether this page lists an event or a dead letter.
func (p searchPage) HasRecords() bool {
	return len(p.Results.Events.Items)+len(p.Results.DeadLetters.Items) > 0
}

// BackTo is the time from which all payloads have been read. It is zero unless time is the only reason why the search has stopped.
func (p searchPage) BackTo() time.Time {
	events, letters := p.Results.Events, p.Results.DeadLetters
	switch {
	case events.Next != "" && !events.StoppedEarly(), letters.Next != "" && !letters.StoppedEarly():
		return time.Time{}
	case events.BackTo.After(letters.BackTo):
		return events.BackTo
	}
	return letters.BackTo
}

// Further is the address at which the search goes on, or empty at its end. While the log is down, events stay where they were.
func (p searchPage) Further() string {
	events, letters := p.Results.Events.Next, p.Results.DeadLetters.Next
	if events == "" && letters == "" {
		return ""
	}
	query := p.parameters()
	if query.Set("events", cmp.Or(events, control.SearchDone)); p.Results.LogDown {
		query.Set("events", p.Request.EventCursor)
	}
	query.Set("letters", cmp.Or(letters, control.SearchDone))
	for name, set := range map[string]bool{"found": p.Found(), "withheld": p.Withheld} {
		if set {
			query.Set(name, "1")
		}
	}
	return withQuery(base+"/search", query)
}

// Again is the address of the search's first page.
func (p searchPage) Again() string { return withQuery(base+"/search", p.parameters()) }

func (p searchPage) parameters() url.Values {
	query := url.Values{"q": {p.Request.Query}, "tenant": {p.Request.Tenant}}
	for name, at := range map[string]time.Time{"since": p.Request.Since, "until": p.Request.Until} {
		if !at.IsZero() {
			query.Set(name, at.Format(time.RFC3339Nano))
		}
	}
	return query
}
