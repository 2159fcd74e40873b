package chlog

import (
	"context"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	// maxCandidates bounds one query of a search. Each query asks for more than the last, up to this.
	maxCandidates = 100_000
	// matchesPerCheck is how many matches are checked at once for being missed.
	matchesPerCheck = 1000
)

// match is a delivery that a search has found.
type match struct {
	address
	// ref and endpointID are set only if the filter has Missed.
	ref, endpointID string
}

// narrowing limits a search to the deliveries of some events.
type narrowing interface {
	// window returns the first part of a span, as much as one query should cover.
	window(ctx context.Context, s span) (span, error)
	// where selects the delivery rows within a window. It may select others too.
	where(args *clickhouse.Arguments, window span) string
}

// search walks a span of ids, a window at a time.
type search struct {
	log    *Log
	filter deliverylog.Filter
	// allTenants needs a narrowing that selects by tenant.
	allTenants bool
	narrowings []narrowing
	// rest is what has not been searched. It begins with window, unless that is empty.
	rest, window span
	// pastFirstDay is true once the search has had a window of one day.
	pastFirstDay bool
	candidates   int
	// unchecked is matches that may yet turn out not to be missed.
	unchecked []match
}

func (l *Log) newSearch(filter deliverylog.Filter, within span) *search {
	s := &search{log: l, filter: filter, rest: spanOf(filter)}
	s.rest = span{max(s.rest.from, within.from), min(s.rest.before, within.before), within.newestFirst}
	if filter.EventID != "" {
		s.narrowings = append(s.narrowings, &byTerms{log: l, terms: terms{tenant: filter.Tenant, eventIDs: []string{filter.EventID}}})
	}
	return s
}

func spanOfPage(page storage.Page) span { return span{before: page.UpperBound(), newestFirst: true} }

func (s *search) done() bool { return s.rest.empty() && len(s.unchecked) == 0 }

// step returns the next matches in order: any number, and none too. wanted is how many more the caller needs.
func (s *search) step(ctx context.Context, wanted int) (found []match, err error) {
	ctx = storage.ForSearch(ctx)
	if len(s.unchecked) == 0 {
		if found, err = s.query(ctx, wanted); err != nil {
			return nil, fmt.Errorf("search deliveries: %w", err)
		} else if !s.filter.Missed {
			return found, nil
		}
		s.unchecked = found
	}
	count := min(len(s.unchecked), matchesPerCheck)
	found, s.unchecked = s.unchecked[:count], s.unchecked[count:]
	return s.log.onlyMissed(ctx, found)
}

func (s *search) query(ctx context.Context, wanted int) (found []match, err error) {
	if s.window.empty() {
		if s.window, err = s.nextWindow(ctx); err != nil {
			return nil, err
		}
	}
	s.candidates = min(max(s.candidates, wanted), maxCandidates)
	var args clickhouse.Arguments
	var last string
	var count int
	err = s.log.db.Query(ctx, s.statement(&args), args, func(row *clickhouse.Row) {
		m := match{scanAddress(row), row.Text(), row.Text()}
		if last, count = m.id, count+1; row.Bool() {
			found = append(found, m)
		}
	})
	covered := s.window
	if count >= s.candidates {
		covered, s.candidates = covered.through(last), 8*s.candidates
	}
	s.rest, s.window = s.rest.without(covered), s.window.without(covered)
	return found, err
}

// nextWindow tries one day first, if nothing narrows the search. A query reads a little of every part that its window reaches.
func (s *search) nextWindow(ctx context.Context) (window span, err error) {
	window = s.rest
	for _, n := range s.narrowings {
		if window, err = n.window(ctx, window); err != nil {
			return window, err
		}
	}
	if len(s.narrowings) > 0 || s.pastFirstDay {
		return window, nil
	}
	s.pastFirstDay = true
	if window.newestFirst {
		start, _ := ids.Delivery.Time(min(window.before, ids.Delivery.Floor(time.Now())))
		return window.upTo(ids.Delivery.Floor(start.Add(-oneDay))), nil
	}
	if start, ok := ids.Delivery.Time(firstIDWith(deliveryStamp(window.from))); ok && window.from != "" {
		return window.upTo(ids.Delivery.Floor(start.Add(oneDay))), nil
	}
	return window, nil
}

// statement selects the window's first candidates, and whether each matches.
func (s *search) statement(args *clickhouse.Arguments) string {
	where := "kind = 'delivery' AND " + s.window.hasStamp(args, "bucket") + " AND " + s.window.hasID(args) + " AND " + isCandidate(args, s.filter)
	if !s.allTenants {
		where += " AND scope = " + args.String(s.filter.Tenant)
	}
	for _, n := range s.narrowings {
		where += " AND " + n.where(args, s.window)
	}
	order := s.window.order()
	candidates := fmt.Sprintf("SELECT DISTINCT day, scope, bucket, id FROM log WHERE %s ORDER BY bucket%[2]s, id%[2]s LIMIT %d", where, order, s.candidates)
	matches, details := isMatch(args, s.filter), "'', ''"
	if matches == "" {
		return "SELECT scope, id, '', '', true FROM (" + candidates + ") ORDER BY id" + order
	}
	if s.filter.Missed {
		details = "any(ref), any(endpoint)"
	}
	return "SELECT scope, id, " + details + ", " + matches + " FROM log WHERE kind = 'delivery' AND (day, scope, bucket, id) IN (" + candidates +
		") GROUP BY scope, id ORDER BY id" + order
}

// fetch returns up to wanted deliveries. It takes one step, and more while it needs them and goOn allows.
func (s *search) fetch(ctx context.Context, wanted int, goOn func() bool) (fetched []*deliverylog.Delivery, _ error) {
	for first := true; len(fetched) < wanted && !s.done() && (first || len(s.unchecked) > 0 || goOn()); first = false {
		found, err := s.step(ctx, wanted-len(fetched))
		// Deliveries whose events have not arrived drop out.
		for err == nil && len(found) > 0 && len(fetched) < wanted {
			count := min(len(found), wanted)
			var loaded []*deliverylog.Delivery
			loaded, err = loadAll(ctx, s.log, mapped(found[:count], func(m match) address { return m.address }), at)
			fetched, found = append(fetched, loaded...), found[count:]
		}
		if err != nil {
			return nil, err
		}
	}
	return fetched, nil
}

func always() bool { return true }

func (l *Log) List(ctx context.Context, filter deliverylog.Filter, page storage.Page) (storage.List[*deliverylog.Delivery], error) {
	fetched, err := l.newSearch(filter, spanOfPage(page)).fetch(ctx, page.FetchLimit(), always)
	return storage.CutPage(fetched, page, idOf), err
}

func (l *Log) IDs(ctx context.Context, filter deliverylog.Filter, scan deliverylog.Scan) (all []string, _ error) {
	within := span{before: storage.AfterAllIDs, newestFirst: scan.NewestFirst}
	if scan.After != "" {
		within.from = justAfter(scan.After)
	}
	for s := l.newSearch(filter, within); len(all) < scan.Limit && !s.done(); {
		found, err := s.step(ctx, scan.Limit-len(all))
		if err != nil {
			return nil, err
		}
		all = append(all, mapped(found, func(m match) string { return m.id })...)
	}
	return all[:min(len(all), scan.Limit)], nil
}

func (l *Log) Count(ctx context.Context, filter deliverylog.Filter, atMost int64) (count int64, _ error) {
	for s := l.newSearch(filter, span{before: storage.AfterAllIDs}); count < atMost && !s.done(); {
		found, err := s.step(ctx, int(min(atMost-count, maxCandidates)))
		if err != nil {
			return 0, err
		}
		count += int64(len(found))
	}
	return min(count, atMost), nil
}
