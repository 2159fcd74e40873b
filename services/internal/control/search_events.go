package control

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// EventHit is an event that a search found.
type EventHit struct {
	*deliverylog.Event
	By Match
	// Key is the search key that matched, if one did.
	Key string
	// Outcome is set by All, and the event's deliveries by Events.
	Outcome deliverylog.Outcome
}

// Events finds events, with their deliveries or with none, by their id, a search key or text in the payload.
func (s *Search) Events(ctx context.Context, typed string, filter deliverylog.EventFilter, page storage.Page) (Found[EventHit], error) {
	found, err := s.findEvents(ctx, typed, filter, page, false)
	if err != nil {
		return found, err
	}
	return found, s.deliveries.deliveryLog.AddDeliveries(ctx, eventsOfHits(found.Items))
}

func eventsOfHits(hits []EventHit) []*deliverylog.Event {
	events := make([]*deliverylog.Event, len(hits))
	for i, hit := range hits {
		events[i] = hit.Event
	}
	return events
}

func (s *Search) findEvents(ctx context.Context, typed string, filter deliverylog.EventFilter, page storage.Page, quick bool) (found Found[EventHit], _ error) {
	q, err := parseQuery(typed)
	if err := cmp.Or(err, checkOptionalTenant(filter.Tenant), checkSearchCursor(page, ids.Ref)); err != nil {
		return found, err
	}
	search := eventSearch{log: s.deliveries.deliveryLog, filter: filter}
	if search.erased, err = s.erasures.Erased(ctx); err != nil {
		return found, err
	}
	spellings, err := search.log.Spellings(ctx, ids.Event, q.terms[0])
	if err != nil {
		return found, err
	}
	if len(spellings) > 0 {
		// Keys match in any case, so the spellings also find all that the first term did.
		q.terms = append(spellings, q.terms[1:]...)
	}
	search.searchQuery = q
	return pagedSearch[EventHit]{
		query: &q, tenant: filter.Tenant, kind: ids.Ref, id: func(hit EventHit) string { return hit.Ref }, find: search.find, grep: search.grep, quick: quick,
	}.read(ctx, page)
}

// eventSearch leaves out the events of erased tenants, which stay in the log until the projector has purged them.
type eventSearch struct {
	searchQuery
	log    deliverylog.Reader
	filter deliverylog.EventFilter
	erased controldb.Erased
}

func (s eventSearch) hitsOf(events []*deliverylog.Event) (hits []EventHit) {
	for _, e := range events {
		if !s.erased.Covers(e.Tenant, e.Ref) {
			hit := s.explain(&deliverylog.Delivery{Event: &hookferryv1.Event{Id: e.ID, SearchKeys: e.SearchKeys}})
			hits = append(hits, EventHit{Event: e, By: hit.By, Key: hit.Key})
		}
	}
	return hits
}

func (s eventSearch) find(ctx context.Context, page storage.Page) (storage.List[EventHit], error) {
	list, err := s.log.FindEvents(ctx, s.terms, s.filter, page)
	return storage.List[EventHit]{Items: s.hitsOf(list.Items), Next: list.Next}, err
}

func (s eventSearch) grep(ctx context.Context, page storage.Page, stop time.Time) (hits storage.Scanned[EventHit], _ error) {
	scanned, err := s.log.GrepEvents(ctx, s.text, s.filter, page, stop)
	if err != nil {
		return hits, err
	}
	hits.Next, hits.StoppedEarly = scanned.Next, scanned.StoppedEarly
	for _, hit := range s.hitsOf(scanned.Items) {
		indexed := hit.By != MatchPayload
		if hit.By == MatchEventID && !s.spells(hit.ID) {
			// Only the index can tell whether it has an id in another case. See Deliveries.onlyByText.
			first, err := s.log.FindEvents(ctx, s.terms, s.filter, storage.Page{Before: hit.Ref + "0", Limit: 1})
			if err != nil {
				return hits, err
			}
			indexed = slices.ContainsFunc(first.Items, func(e *deliverylog.Event) bool { return e.Ref == hit.Ref })
		}
		if !indexed {
			hits.Items = append(hits.Items, EventHit{Event: hit.Event, By: MatchPayload})
		}
	}
	return hits, nil
}
