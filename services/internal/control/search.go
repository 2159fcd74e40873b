package control

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	// scanBudget is how long one page reads payloads.
	scanBudget = 2 * time.Second
	// scanCursor begins a cursor once the matches by id or key are all listed. The scan's position, if it has one, follows.
	scanCursor = "text_"
)

// Found is one page of a search: the matches by id or key, newest first, and then those by text, newest first.
type Found struct {
	storage.List[Hit]
	// BackTo is set if the search stopped before the page was full. Older payloads have not been read.
	BackTo time.Time
}

// StoppedEarly reports whether Next is set although the page is not full.
func (f Found) StoppedEarly() bool { return !f.BackTo.IsZero() }

// Search finds the deliveries that match the filter by an id, a search key or text in the payload. A filter without a tenant covers all
// tenants. Whoever may list deliveries may also read their payloads, so a search reveals nothing new.
func (ds *Deliveries) Search(ctx context.Context, typed string, filter deliverylog.Filter, page storage.Page) (found Found, err error) {
	var scanning bool
	page.Before, scanning = strings.CutPrefix(page.Before, scanCursor)
	q, err := parseQuery(typed)
	if err := cmp.Or(err, checkFilter(filter), checkOptionalOwner(ctx, filter.Tenant), checkCursor(page, ids.Delivery)); err != nil {
		return found, err
	}
	if q.terms, err = ds.withEndpointOf(ctx, filter.Tenant, q.terms); err != nil {
		return found, err
	}
	if !scanning {
		if found.List, err = ds.findInAnyCase(ctx, &q, filter, page); err != nil || found.Next != "" || len(found.Items) > 0 && q.isOurID() {
			return found, err
		}
		page.Before = ""
	}
	if len(found.Items) > 0 {
		return ds.glance(ctx, q, filter, page, found)
	}
	return ds.scan(ctx, q, filter, page, found, scanEnd(ctx))
}

// withEndpointOf adds the id of the endpoint that has the first term as its external id. Partners are not shown those.
func (ds *Deliveries) withEndpointOf(ctx context.Context, tenant string, terms []string) ([]string, error) {
	if tenant == "" || isPartner(ctx) || endpoint.CheckExternalID(terms[0]) != nil {
		return terms, nil
	}
	e, err := ds.endpoints.store.GetByExternalID(ctx, tenant, terms[0])
	if errors.Is(err, storage.ErrNotFound) {
		return terms, nil
	} else if err != nil {
		return nil, err
	}
	return append(terms, e.ID), nil
}

// findInAnyCase is find. If the query has the form of one of Hookferry's ids and names none, it adds that id's real spelling to the terms.
func (ds *Deliveries) findInAnyCase(ctx context.Context, q *searchQuery, filter deliverylog.Filter, page storage.Page) (storage.List[Hit], error) {
	list, err := ds.find(ctx, *q, filter, page)
	if err != nil || slices.ContainsFunc(list.Items, func(hit Hit) bool { return hit.By != MatchSearchKey }) {
		return list, err
	}
	spellings, err := ds.spellings(ctx, q.terms[0])
	if err != nil || len(spellings) == 0 || slices.Contains(spellings, q.terms[0]) {
		return list, err
	}
	// Keys match in any case, so the spellings also find all that the first term did.
	q.terms = append(spellings, q.terms[1:]...)
	return ds.find(ctx, *q, filter, page)
}

func (ds *Deliveries) spellings(ctx context.Context, typed string) ([]string, error) {
	for _, kind := range []ids.Kind{ids.Delivery, ids.Event} {
		if len(kind.Starts(typed)) > 0 {
			return ds.deliveryLog.Spellings(ctx, kind, typed)
		}
	}
	if len(ids.Endpoint.Starts(typed)) > 0 {
		return ds.endpoints.store.Spellings(ctx, typed)
	}
	return nil, nil
}

// find merges what the indexes have for each term.
func (ds *Deliveries) find(ctx context.Context, q searchQuery, filter deliverylog.Filter, page storage.Page) (storage.List[Hit], error) {
	var hits []Hit
	for _, term := range q.terms {
		list, err := ds.deliveryLog.Find(ctx, term, filter, storage.Page{Before: page.Before, Limit: page.FetchLimit()})
		if err != nil {
			return storage.List[Hit]{}, err
		}
		for _, d := range list.Items {
			hits = append(hits, q.explain(d))
		}
	}
	id := func(hit Hit) string { return hit.State.GetId() }
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Compare(id(b), id(a)) })
	return storage.CutPage(slices.CompactFunc(hits, func(a, b Hit) bool { return id(a) == id(b) }), page, id), nil
}

// glance adds what one step of the scan finds. That keeps a search by id or key quick, and completes it in a small log. If the step
// has to wait behind other scans, glance gives it up, so as not to lose what the indexes found.
func (ds *Deliveries) glance(ctx context.Context, q searchQuery, filter deliverylog.Filter, page storage.Page, found Found) (Found, error) {
	brief, cancel := context.WithDeadline(ctx, scanEnd(ctx))
	defer cancel()
	more, err := ds.scan(brief, q, filter, page, found, time.Now())
	if err != nil && brief.Err() != nil {
		found.Next, found.BackTo = scanCursor, time.Now().UTC().Truncate(time.Millisecond)
		return found, nil
	}
	return more, err
}

// scan fills the page with the matches by text that find has not listed.
func (ds *Deliveries) scan(ctx context.Context, q searchQuery, filter deliverylog.Filter, page storage.Page, found Found, stop time.Time) (Found, error) {
	ctx = storage.WithWorkload(ctx, storage.Searches, filter.Tenant)
	for len(found.Items) < page.Limit {
		// This asks for a whole page, because find may have listed any of the matches.
		grepped, err := ds.deliveryLog.Grep(ctx, q.text, filter, page, stop)
		if err != nil {
			return Found{}, err
		}
		hits, err := ds.onlyByText(ctx, q, filter, grepped.Items)
		if err != nil {
			return Found{}, err
		}
		if found.Items = append(found.Items, hits...); len(found.Items) > page.Limit {
			found.List = storage.CutPage(found.Items, page, func(hit Hit) string { return scanCursor + hit.State.GetId() })
			return found, nil
		}
		if page.Before = grepped.Next; page.Before == "" {
			return found, nil
		}
		if len(found.Items) < page.Limit && (grepped.StoppedEarly || !time.Now().Before(stop)) {
			found.BackTo, _ = ids.Delivery.Time(page.Before)
			break
		}
	}
	found.Next = scanCursor + page.Before
	return found, nil
}

// onlyByText leaves out the matches that find lists. Only find can tell whether it knows an event's id in another case, because an
// earlier release did not index that.
func (ds *Deliveries) onlyByText(ctx context.Context, q searchQuery, filter deliverylog.Filter, matches []*deliverylog.Delivery) (hits []Hit, _ error) {
	var indexed storage.List[Hit]
	for _, d := range matches {
		id, by := d.State.GetId(), q.explain(d).By
		isIndexed := func() bool {
			return slices.ContainsFunc(indexed.Items, func(hit Hit) bool { return hit.State.GetId() == id })
		}
		inOtherCase := by == MatchEventID && !slices.ContainsFunc(q.terms, func(term string) bool { return spellsEvent(term, d.Event.GetId()) })
		if inOtherCase && !isIndexed() {
			var err error
			// The page begins with id, and likely has the next matches too.
			if indexed, err = ds.find(ctx, q, filter, storage.Page{Before: id + "0", Limit: len(matches)}); err != nil {
				return nil, err
			}
		}
		if by == MatchPayload || inOtherCase && !isIndexed() {
			hits = append(hits, Hit{Delivery: d, By: MatchPayload})
		}
	}
	return hits, nil
}

// scanEnd leaves half of a short --max-read-time for the last step and the response.
func scanEnd(ctx context.Context) time.Time {
	budget := scanBudget
	if deadline, limited := ctx.Deadline(); limited {
		budget = min(budget, time.Until(deadline)/2)
	}
	return time.Now().Add(budget)
}
