package chlog

import (
	"context"
	"fmt"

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
	// where selects the delivery rows within a window. It may select others too. It is noRows if there are none.
	where(args *clickhouse.Arguments, window span) string
}

const noRows = "false"

// search walks a span of ids, a window at a time.
type search struct {
	log    *Log
	filter deliverylog.Filter
	// allTenants needs a narrowing that selects by tenant.
	allTenants bool
	narrowings []narrowing
	// allDays makes one window of the whole span.
	allDays bool
	// rest is what has not been searched. It begins with window, unless that is empty.
	rest, window span
	// days and candidates are the sizes of the last window and query.
	days, candidates int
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
	// A check costs about the same for few matches as for many, so plain searches gather them first.
	for len(s.unchecked) == 0 || len(s.narrowings) == 0 && len(s.unchecked) < min(wanted, matchesPerCheck) && !s.rest.empty() {
		if found, err = s.query(ctx, wanted); err != nil {
			return nil, fmt.Errorf("search deliveries: %w", err)
		} else if !s.filter.Missed || len(found)+len(s.unchecked) == 0 {
			return found, nil
		}
		s.unchecked = append(s.unchecked, found...)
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
	// Some rows are repeats, and some candidates do not match.
	s.candidates = min(max(s.candidates, wanted+wanted/4+4), maxCandidates)
	var args clickhouse.Arguments
	var last string
	var count int
	if statement := s.statement(&args); statement != "" {
		err = s.log.db.Query(ctx, statement, args, func(row *clickhouse.Row) {
			m := match{scanAddress(row), row.Text(), row.Text()}
			if row.Bool() && m.id != last {
				found = append(found, m)
			}
			last, count = m.id, max(count, int(row.Int()))
		})
	}
	covered := s.window
	if count >= s.candidates {
		covered, s.candidates = covered.through(last), 8*s.candidates
	}
	s.rest, s.window = s.rest.without(covered), s.window.without(covered)
	return found, err
}

func (s *search) nextWindow(ctx context.Context) (window span, err error) {
	if len(s.narrowings) == 0 && !s.allDays {
		s.days = max(1, dayGrowth*s.days)
		return s.log.firstDays(ctx, s.rest, s.days)
	}
	window = s.rest
	for _, n := range s.narrowings {
		if window, err = n.window(ctx, window); err != nil {
			break
		}
	}
	return window, err
}

// statement selects the window's first candidates, whether each matches, and how many state rows were read for them. It is empty if
// the window can have none.
func (s *search) statement(args *clickhouse.Arguments) string {
	where := "kind = 'delivery' AND " + s.window.hasStamp(args, "bucket") + " AND " + s.window.hasID(args) + " AND " + isCandidate(args, s.filter)
	if !s.allTenants {
		where += " AND scope = " + args.String(s.filter.Tenant)
	}
	for _, n := range s.narrowings {
		narrowed := n.where(args, s.window)
		if narrowed == noRows {
			return ""
		}
		where += " AND " + narrowed
	}
	order := s.window.order()
	// DISTINCT would keep the server from reading only as much as the limit needs.
	candidates := fmt.Sprintf("FROM log WHERE %s ORDER BY bucket%[2]s, id%[2]s LIMIT %d", where, order, s.candidates)
	matches, details := isMatch(args, s.filter), "'', ''"
	if matches == "" {
		return "SELECT scope, id, '', '', true, count() OVER () FROM (SELECT scope, id " + candidates + ") ORDER BY id" + order
	}
	if s.filter.Missed {
		details = "any(ref), any(endpoint)"
	}
	return fmt.Sprintf(`WITH (SELECT groupArray((day, scope, bucket, id)) FROM (SELECT day, scope, bucket, id %s)) AS candidates
		SELECT scope, id, %s, %s, length(candidates) FROM log
		WHERE kind = 'delivery' AND (day, scope, bucket, id) IN (SELECT c.1, c.2, c.3, c.4 FROM (SELECT arrayJoin(candidates) AS c))
		GROUP BY scope, id ORDER BY id%s`, candidates, details, matches, order)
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
