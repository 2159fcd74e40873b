package control

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Search finds the deliveries that match the filter by an id, a search key or text in the payload. A filter without a tenant covers all
// tenants. Whoever may list deliveries may also read their payloads, so a search reveals nothing new.
func (ds *Deliveries) Search(ctx context.Context, typed string, filter deliverylog.Filter, page storage.Page) (found Found[Hit], _ error) {
	q, err := parseQuery(typed)
	if err := cmp.Or(err, checkFilter(filter), checkOptionalOwner(ctx, filter.Tenant), checkSearchCursor(page, ids.Delivery)); err != nil {
		return found, err
	}
	if q.terms, err = ds.withEndpointOf(ctx, filter.Tenant, q.terms); err != nil {
		return found, err
	}
	return pagedSearch[Hit]{
		query: &q, tenant: filter.Tenant, kind: ids.Delivery, id: func(hit Hit) string { return hit.State.GetId() },
		find: func(ctx context.Context, page storage.Page) (storage.List[Hit], error) {
			return ds.findInAnyCase(ctx, &q, filter, page)
		},
		grep: func(ctx context.Context, page storage.Page, stop time.Time) (hits storage.Scanned[Hit], _ error) {
			grepped, err := ds.deliveryLog.Grep(ctx, q.text, filter, page, stop)
			if err == nil {
				hits.Next, hits.StoppedEarly = grepped.Next, grepped.StoppedEarly
				hits.Items, err = ds.onlyByText(ctx, q, filter, grepped.Items)
			}
			return hits, err
		},
	}.read(ctx, page)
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
		if len(kind.PrefixesInAnyCase(typed)) > 0 {
			return ds.deliveryLog.Spellings(ctx, kind, typed)
		}
	}
	if len(ids.Endpoint.PrefixesInAnyCase(typed)) > 0 {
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

// onlyByText leaves out the matches that find lists. Only find can tell whether it knows an event's id in another case, because an
// earlier release did not index that.
func (ds *Deliveries) onlyByText(ctx context.Context, q searchQuery, filter deliverylog.Filter, matches []*deliverylog.Delivery) (hits []Hit, _ error) {
	var indexed storage.List[Hit]
	for _, d := range matches {
		id, by := d.State.GetId(), q.explain(d).By
		isIndexed := func() bool {
			return slices.ContainsFunc(indexed.Items, func(hit Hit) bool { return hit.State.GetId() == id })
		}
		inOtherCase := by == MatchEventID && !q.spells(d.Event.GetId())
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
