package console

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/web"
)

var deadLetterRoutes = []route{
	{"GET /dead-letters", control.ScopeRead, showDeadLetters},
	{"GET /dead-letters/{id}", control.ScopeRead, showDeadLetter},
	{"GET /dead-letters/{id}/value", control.ScopeRead, downloadDeadLetter},
	{"POST /dead-letters/{id}/republish", control.ScopeAdmin, republishDeadLetter},
	{"POST /dead-letters/{id}/correct", control.ScopeAdmin, correctDeadLetter},
}

// deadLetterFilters are the parameters that ask for a list instead of the groups.
var deadLetterFilters = []string{"group", "tenant", "since", "until", "show"}

type deadLetterGroupsPage struct {
	Layout
	control.DeadLetterGroups
	Counting bool
}

func showDeadLetters(req *request) error {
	if slices.ContainsFunc(deadLetterFilters, func(name string) bool { return req.query(name) != "" }) {
		return listDeadLetters(req)
	}
	groups, err := req.Control.DeadLetters.Groups(req.ctx, 0)
	counting := errors.Is(err, control.ErrStillCounting)
	if err != nil && !counting {
		return err
	}
	return req.show("dead_letter_groups", deadLetterGroupsPage{req.layout("Dead letters", "dead-letters"), groups, counting})
}

type deadLetterListPage struct {
	Layout
	// Group is nil if the list is of all groups. Counted says when its numbers are from.
	Group   *control.DeadLetterGroup
	Counted control.DeadLetterGroups
	// Typed has the filters as they were given.
	Typed    url.Values
	Mistakes web.Mistakes
	Letters  []control.DeadLetter
	// Sample is of the matches that wait, on any page.
	Sample sampleView
	Pager  web.Pager
}

// Narrowed reports whether the list may leave out some of its group's waiting letters.
func (p deadLetterListPage) Narrowed() bool {
	return p.Typed.Get("tenant")+p.Typed.Get("since")+p.Typed.Get("until") != ""
}

func listDeadLetters(req *request) (err error) {
	page := deadLetterListPage{Layout: req.layout("Dead letters", "dead-letters"), Typed: trimmed(req.r.URL.Query()), Mistakes: web.Mistakes{}}
	filter := controldb.DeadLetterFilter{Group: page.Typed.Get("group"), Tenant: page.Typed.Get("tenant"), NotRepublished: req.query("show") == "waiting"}
	if filter.Group != "" {
		if page.Counted, err = req.Control.DeadLetters.Group(req.ctx, filter.Group); err != nil {
			return err
		}
		page.Group = &page.Counted.Groups[0]
		page.Title = page.Group.Latest.Advice().Problem
	}
	filter.Since, filter.Until = parseSpan(page.Typed, page.Mistakes)
	letters, err := req.Control.DeadLetters.List(req.ctx, filter, req.page())
	if !page.Mistakes.Take(err) || page.Mistakes["cursor"] != "" {
		return err
	} else if len(page.Mistakes) > 0 {
		return req.render(http.StatusUnprocessableEntity, "dead_letter_list", page)
	}
	page.Letters, page.Pager = letters.Items, req.pager(letters.Next)
	if page.Sample.Sample, err = req.Control.DeadLetters.Sample(req.ctx, filter); err != nil {
		return err
	}
	return req.show("dead_letter_list", page)
}

// parseSpan reads the fields since and until.
func parseSpan(typed url.Values, mistakes web.Mistakes) (since, until time.Time) {
	now := time.Now()
	since, err := parseTypedTime("since", typed.Get("since"), now)
	mistakes.Take(err)
	until, err = parseTypedTime("until", typed.Get("until"), now)
	mistakes.Take(err)
	return since, until
}

// trimmed drops the space that comes with a pasted id.
func trimmed(given url.Values) url.Values {
	values := url.Values{}
	for name := range given {
		values.Set(name, strings.TrimSpace(given.Get(name)))
	}
	return values
}
