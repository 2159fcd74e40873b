package console

import (
	"cmp"
	"html/template"
	"slices"
	"strconv"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/web"
)

var eventRoutes = []route{
	{"GET /events/{ref}", control.ScopeRead, showEvent},
	{"GET /events/{ref}/send", control.ScopeAdmin, confirmHiddenSend},
	{"POST /events/{ref}/send", control.ScopeSupport, sendEvent},
	{"GET /events/{ref}/copy", control.ScopeAdmin, confirmCopy},
	{"POST /events/{ref}/copy", control.ScopeAdmin, copyEvent},
}

var eventNotices = notices{
	"already-sent":   "That endpoint already has a delivery of this event, so nothing more was sent.",
	"copied":         "The event was published for the other tenant.",
	"already-copied": "The other tenant already has this event, so it was not published again.",
}

// eventView is an event as every page about it shows it.
type eventView struct {
	control.LoggedEvent
	Href string
}

func viewEvent(e control.LoggedEvent) eventView { return eventView{e, base + eventPath(e.Ref)} }

func (e eventView) Payload() template.HTML { return web.PrettyJSON(string(e.Event.GetData())) }

type eventPage struct {
	Layout
	Event eventView
	Story *control.Story
	// Rows is one page of the story's outcomes, and Tally counts them all.
	Rows  []outcomeRow
	Tally []web.Badge
	Pager web.Pager
	// OneEndpoint is set if the visitor asked for only one.
	OneEndpoint bool
	// AwaitsCopy is set from publishing a copy until the log has it.
	AwaitsCopy bool
}

func (req *request) ref() string { return req.r.PathValue("ref") }

func showEvent(req *request) error {
	story, err := req.Control.Stories.Get(req.ctx, req.ref(), req.query("endpoint"))
	if err != nil {
		return err
	}
	first, err := strconv.Atoi(cmp.Or(req.query("cursor"), "0"))
	if err != nil || first < 0 {
		return &control.FieldError{Field: "cursor", Cause: "is not from a link of this page"}
	}
	outcomes, next := story.Outcomes[min(first, len(story.Outcomes)):], ""
	if len(outcomes) > web.PageRows {
		outcomes, next = outcomes[:web.PageRows], strconv.Itoa(first+web.PageRows)
	}
	page := eventPage{
		Layout: req.layoutAfter(eventNotices, story.Event.GetType(), ""), Event: viewEvent(story.LoggedEvent), Story: story,
		Rows: req.outcomeRows(story, outcomes), Tally: tallyOf(story.Outcomes), Pager: req.pager(next), OneEndpoint: req.query("endpoint") != "",
	}
	page.AwaitsCopy = slices.Contains(story.SimilarTenants, control.SimilarTenant{Name: req.query("copied-to")})
	return req.show("event", page)
}

// Live is false once nothing is under way, because each refresh reads all of the tenant's endpoints.
func (p eventPage) Live() bool {
	return p.AwaitsCopy || slices.ContainsFunc(p.Rows, func(row outcomeRow) bool { return row.Standing != nil && row.Standing.Pending() })
}

// Republished returns another publication of the id for the same tenant, or nil.
func (p eventPage) Republished() *deliverylog.Publication {
	for _, other := range p.Story.Others {
		if other.Event.GetTenant() == p.Story.Event.GetTenant() {
			return &other
		}
	}
	return nil
}
