package chlog

import (
	"context"
	"fmt"
	"strings"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Find searches for each thing that the term may be, and merges the pages.
func (l *Log) Find(ctx context.Context, term string, filter deliverylog.Filter, page storage.Page) (list storage.List[*deliverylog.Delivery], _ error) {
	searches, err := l.searchesFor(ctx, term, filter, spanOfPage(page))
	if err != nil {
		return list, fmt.Errorf("look up an endpoint: %w", err)
	}
	var all []*deliverylog.Delivery
	for _, s := range searches {
		fetched, err := s.fetch(ctx, page.FetchLimit(), always)
		if err != nil {
			return list, err
		}
		all = append(all, fetched...)
	}
	return storage.CutPage(newestFirst(all), page, idOf), nil
}

func (l *Log) searchesFor(ctx context.Context, term string, filter deliverylog.Filter, within span) ([]*search, error) {
	searches := []*search{l.newSearch(filter, within).narrowedTo(&byTerms{log: l, terms: termsOf(term, filter.Tenant)})}
	if ids.Delivery.Valid(term) {
		only := span{term, min(within.before, justAfter(term)), true}
		searches = append(searches, l.newSearch(filter, only).narrowedTo(byOwners{}))
	}
	if !ids.Endpoint.Valid(term) || filter.EndpointID != "" && filter.EndpointID != term {
		return searches, nil
	}
	var args clickhouse.Arguments
	query := "SELECT DISTINCT bucket FROM log WHERE kind = 'endpoint' AND scope = " + args.String(term) + equalIfSet(&args, "bucket", filter.Tenant)
	tenants, err := clickhouse.QueryAll(ctx, l.db, (*clickhouse.Row).Text, query, args)
	for _, tenant := range tenants {
		filter.Tenant, filter.EndpointID = tenant, term
		searches = append(searches, l.newSearch(filter, within))
	}
	return searches, err
}

// narrowedTo also lets a filter without a tenant cover all tenants.
func (s *search) narrowedTo(n narrowing) *search {
	s.narrowings, s.allTenants = append(s.narrowings, n), s.filter.Tenant == ""
	return s
}

// byOwners names the tenants that have anything in a window, so that the primary key can be used.
type byOwners struct{}

func (byOwners) window(_ context.Context, s span) (span, error) { return s, nil }

func (byOwners) where(args *clickhouse.Arguments, window span) string {
	return "scope IN (SELECT bucket FROM log WHERE kind = 'owner' AND " + window.hasStamp(args, "scope") + ")"
}

// terms names events. An empty tenant means all tenants.
type terms struct {
	tenant    string
	eventIDs  []string
	searchKey string
}

func termsOf(term, tenant string) terms {
	return terms{tenant: tenant, eventIDs: deliverylog.EventIDs(term), searchKey: deliverylog.FoldKey(term)}
}

// rows selects the index rows that have the terms.
func (t terms) rows(args *clickhouse.Arguments) string {
	var alternatives []string
	for _, id := range t.eventIDs {
		first, last := eventrule.ConvertedIDs(id)
		alternatives = append(alternatives,
			fmt.Sprintf("kind = 'event_id' AND (scope = %s OR scope BETWEEN %s AND %s)", args.String(id), args.String(first), args.String(last)))
	}
	if t.searchKey != "" {
		alternatives = append(alternatives, "kind = 'search_key' AND scope = "+args.String(t.searchKey))
	}
	return "(" + strings.Join(alternatives, " OR ") + ")" + equalIfSet(args, "bucket", t.tenant)
}

// fewEvents is how many events terms may name for one query to cover them all.
const fewEvents = 500

// byTerms narrows a search to the events that terms name.
type byTerms struct {
	log   *Log
	terms terms
	// events has them all, if they are few.
	events   []address
	lookedUp bool
	perStep  int
}

func (n *byTerms) window(ctx context.Context, s span) (_ span, err error) {
	if !n.lookedUp {
		var args clickhouse.Arguments
		query := fmt.Sprintf("SELECT DISTINCT bucket, id FROM log WHERE %s LIMIT %d", n.terms.rows(&args), fewEvents+1)
		n.events, err = clickhouse.QueryAll(ctx, n.log.db, scanAddress, query, args)
		n.lookedUp = true
	}
	if err != nil || len(n.events) <= fewEvents {
		return s, err
	}
	n.perStep = min(max(fewEvents, 4*n.perStep), maxCandidates)
	return n.log.first(ctx, s, n.perStep, ruler{n.terms.rows, "id"})
}

func (n *byTerms) where(args *clickhouse.Arguments, window span) string {
	if len(n.events) <= fewEvents {
		return deliveriesOfListed(args, n.events)
	}
	named := "SELECT day AS event_day, bucket AS tenant, id AS event_ref FROM log WHERE " + n.terms.rows(args)
	return deliveriesOf(fmt.Sprintf("%[1]s AND %[2]s UNION ALL %[1]s AND (day, bucket, id) IN (%[3]s)",
		named, window.hasStamp(args, "id"), linkedFrom(args, n.terms.tenant, window)))
}

// linkedFrom is the event set of the window's deliveries that do not share their event's stamp, such as replays.
func linkedFrom(args *clickhouse.Arguments, tenant string, window span) string {
	return fmt.Sprintf("SELECT %s AS event_day, scope AS tenant, bucket AS event_ref FROM log WHERE kind = 'link' AND %s AND %s%s",
		dayOfLinkEvent, window.hasDay(), window.hasID(args), equalIfSet(args, "scope", tenant))
}
