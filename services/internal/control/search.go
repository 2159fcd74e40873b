package control

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// maxNamed is how many tenants, and how many endpoints, a search lists.
const maxNamed = 10

// SearchDone, as a cursor of a SearchRequest, leaves that list out.
const SearchDone = "done"

// Search finds events, dead letters, tenants and endpoints, for the operator's staff.
type Search struct {
	deliveries   *Deliveries
	deadLetters  *DeadLetters
	endpoints    *Endpoints
	repairs      *Repairs
	tenantNames  *tenantNameCache
	erasures     *controldb.Erasures
	readOptional func(ctx context.Context, tenant string, read func(context.Context) error) (answered bool, _ error)
}

func newSearch(c Config, ops *Operations) *Search {
	return &Search{
		deliveries: ops.Deliveries, deadLetters: ops.DeadLetters, endpoints: ops.Endpoints, repairs: ops.Repairs,
		tenantNames: ops.tenantNames, erasures: c.Store.Erasures, readOptional: ops.ReadOptional,
	}
}

// SearchRequest asks for a page of everything that matches.
type SearchRequest struct {
	Query string
	deliverylog.EventFilter
	// Both cursors are empty for the first page.
	EventCursor, DeadLetterCursor string
	Limit                         int
}

// First reports whether the request is for the first page. That one is quick, and only it has tenants and endpoints.
func (r SearchRequest) First() bool { return r.EventCursor == "" && r.DeadLetterCursor == "" }

// SearchResults is a page of everything that matches.
type SearchResults struct {
	// Exact is set, and nothing else, if the query is an id that Hookferry made for one thing.
	Exact       *ExactMatch
	Tenants     []controldb.Tenant
	Endpoints   []*Endpoint
	Events      Found[EventHit]
	DeadLetters DeadLettersFound
	// MoreTenants and MoreEndpoints are set if more match than are listed.
	MoreTenants, MoreEndpoints bool
	// LogDown is set if events could not be searched.
	LogDown bool
}

// All searches everything at once. It does without events while the delivery log is down.
func (s *Search) All(ctx context.Context, r SearchRequest) (results SearchResults, _ error) {
	q, err := parseQuery(r.Query)
	if err := cmp.Or(err, checkOptionalTenant(r.Tenant)); err != nil {
		return results, err
	}
	if r.First() {
		if results.Exact, results.LogDown, err = s.exactMatch(ctx, q.terms[0]); err != nil || results.Exact != nil {
			return results, err
		}
	}
	var parts errgroup.Group
	if r.EventCursor != SearchDone && !results.LogDown {
		parts.Go(func() error { return s.addEvents(ctx, r, &results) })
	}
	if r.First() {
		parts.Go(func() error {
			return cmp.Or(s.addTenants(ctx, q.terms[0], r.Tenant, &results), s.addEndpoints(ctx, q.terms[0], r.Tenant, &results))
		})
	}
	if r.DeadLetterCursor != SearchDone {
		parts.Go(func() (err error) {
			filter := controldb.DeadLetterFilter{Tenant: r.Tenant, Since: r.Since, Until: r.Until}
			results.DeadLetters, err = s.findDeadLetters(ctx, r.Query, filter, storage.Page{Before: r.DeadLetterCursor, Limit: r.Limit}, r.First())
			return err
		})
	}
	if err := parts.Wait(); err != nil {
		return SearchResults{}, err
	}
	if events := results.Events.Items; r.First() && len(events) == 1 && len(results.DeadLetters.Items) == 0 &&
		events[0].By == MatchEventID && ids.Event.Valid(events[0].ID) {
		return SearchResults{Exact: &ExactMatch{Kind: ExactEvent, ID: events[0].Ref}}, nil
	}
	return results, nil
}

// readLog runs a read that the results can do without, whatever is wrong with the log.
func (s *Search) readLog(ctx context.Context, tenant string, read func(context.Context) error) (down bool, _ error) {
	answered, err := s.readOptional(ctx, tenant, read)
	if err != nil && Mistakes(err) == nil && ctx.Err() == nil {
		s.deliveries.log.Error("cannot search the delivery log", "error", err)
		return true, nil
	}
	return !answered, err
}

func (s *Search) addEvents(ctx context.Context, r SearchRequest, results *SearchResults) (err error) {
	results.LogDown, err = s.readLog(ctx, r.Tenant, func(ctx context.Context) error {
		found, err := s.findEvents(ctx, r.Query, r.EventFilter, storage.Page{Before: r.EventCursor, Limit: r.Limit}, r.First())
		if err != nil {
			return err
		}
		outcomes, err := s.deliveries.deliveryLog.Outcomes(ctx, eventsOfHits(found.Items))
		if err != nil {
			return err
		}
		for i, hit := range found.Items {
			found.Items[i].Outcome = outcomes[hit.Ref]
		}
		results.Events = found
		return nil
	})
	return err
}

// addTenants adds those whose names have the words, and those that a story would suggest as other spellings.
func (s *Search) addTenants(ctx context.Context, name, onlyTenant string, results *SearchResults) error {
	words := strings.Fields(name)
	whole := strings.Join(words, "")
	if onlyTenant != "" || eventrule.CheckTenant(whole) != nil {
		return nil
	}
	names, err := s.tenantNames.all(ctx)
	if err != nil {
		return err
	}
	tenants, err := s.endpoints.store.TenantsNamed(ctx, slices.Concat([]string{whole}, names.similarTo(name), names.containing(words, maxNamed+1)))
	results.Tenants, results.MoreTenants = tenants[:min(len(tenants), maxNamed)], len(tenants) > maxNamed
	return err
}

func (s *Search) addEndpoints(ctx context.Context, externalID, tenant string, results *SearchResults) error {
	if endpoint.CheckExternalID(externalID) != nil {
		return nil
	}
	stored, err := s.endpoints.store.WithExternalID(ctx, externalID, tenant, maxNamed+1)
	if err != nil || len(stored) == 0 {
		return err
	}
	results.MoreEndpoints = len(stored) > maxNamed
	results.Endpoints, err = s.endpoints.viewAll(ctx, stored[:min(len(stored), maxNamed)]...)
	return err
}
