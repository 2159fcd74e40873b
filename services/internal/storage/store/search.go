package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// DeliveryFilter picks among one tenant's deliveries. Zero fields pick all.
type DeliveryFilter struct {
	Tenant     string
	EndpointID string
	EventType  string
	EventID    string
	Statuses   []hookferryv1.DeliveryStatus
	// NotReplayed leaves out the deliveries that have a replay, tests, and cancelled ones.
	NotReplayed bool
	// NoFilterErrors leaves out those that were skipped because their filter failed.
	NoFilterErrors bool
	// OnlyWithheld leaves those that ended because the endpoint was disabled.
	OnlyWithheld bool
	// ReplaysUntil leaves out the replays that were made from then on.
	ReplaysUntil time.Time
	// Since is inclusive and Until exclusive, to the millisecond.
	Since, Until time.Time
}

var allStatuses = []hookferryv1.DeliveryStatus{
	hookferryv1.DeliveryStatus_DELIVERY_STATUS_PENDING,
	hookferryv1.DeliveryStatus_DELIVERY_STATUS_SKIPPED,
	hookferryv1.DeliveryStatus_DELIVERY_STATUS_FAILED,
	hookferryv1.DeliveryStatus_DELIVERY_STATUS_DELIVERED,
}

// Deliveries lists the deliveries that match, without payloads.
func (s *Store) Deliveries(ctx context.Context, filter DeliveryFilter, page Page) (List[*Delivery], error) {
	var fetched []*Delivery
	// Deliveries whose payload has not arrived drop out, so it may take more than one round.
	for before := page.before(); len(fetched) < page.fetch(); {
		matches, err := s.firstMatches(ctx, filter, "", before, "DESC", page.fetch())
		if err != nil {
			return List[*Delivery]{}, fmt.Errorf("search deliveries: %w", err)
		}
		complete, err := s.DeliveriesByID(ctx, matches)
		if err != nil {
			return List[*Delivery]{}, fmt.Errorf("read deliveries: %w", err)
		}
		fetched = append(fetched, complete...)
		if len(matches) < page.fetch() {
			break
		}
		before = matches[len(matches)-1]
	}
	return cutPage(fetched, page, func(d *Delivery) string { return d.State.GetId() }), nil
}

// OldestDeliveries returns the ids of the oldest matches after the given id, which may be empty.
func (s *Store) OldestDeliveries(ctx context.Context, filter DeliveryFilter, after string, limit int) ([]string, error) {
	return s.firstMatches(ctx, filter, after, afterAllIDs, "ASC", limit)
}

// NewestCreation is when the newest match was created, or zero if there is none.
func (s *Store) NewestCreation(ctx context.Context, filter DeliveryFilter) (time.Time, error) {
	return s.firstCreation(ctx, filter, "DESC")
}

// OldestCreation is when the oldest match was created, or zero if there is none.
func (s *Store) OldestCreation(ctx context.Context, filter DeliveryFilter) (time.Time, error) {
	return s.firstCreation(ctx, filter, "ASC")
}

func (s *Store) firstCreation(ctx context.Context, filter DeliveryFilter, order string) (time.Time, error) {
	found, err := s.firstMatches(ctx, filter, "", afterAllIDs, order, 1)
	if len(found) == 0 {
		return time.Time{}, err
	}
	createdAt, _ := ids.Delivery.Time(found[0])
	return createdAt, err
}

// CountDeliveries counts the matches, and gives up at atMost.
func (s *Store) CountDeliveries(ctx context.Context, filter DeliveryFilter, atMost int64) (int64, error) {
	ctx = forSearch(ctx)
	plan, err := s.planSearch(ctx, filter)
	if err != nil {
		return 0, err
	}
	var args arguments
	ranges := filter.ranges(&args, "", afterAllIDs, plan)
	return queryOne(ctx, s.reader, scanValue[int64], fmt.Sprintf(`SELECT count(*) FROM (
		SELECT 1 FROM %s CROSS JOIN %s WHERE %s LIMIT %d) AS counted`,
		ranges.from, s.dialect.matching(ranges.inside), ranges.where, atMost), args...)
}

// firstMatches returns the ids of the first matches between two ids, in an order. It takes the
// first few of each index range that the filter covers, and merges them, so that no filter
// reads past rows that it does not want, however many there are.
func (s *Store) firstMatches(ctx context.Context, filter DeliveryFilter, after, before, order string, limit int) ([]string, error) {
	ctx = forSearch(ctx)
	plan, err := s.planSearch(ctx, filter)
	if err != nil {
		return nil, err
	}
	var args arguments
	ranges := filter.ranges(&args, after, before, plan)
	// A limit that PostgreSQL cannot see makes it read in order. Otherwise it reads and sorts a whole range if the average one is short.
	first := fmt.Sprintf("SELECT d.id FROM deliveries d WHERE %s ORDER BY d.id %s LIMIT (SELECT %d)", ranges.inside, order, limit)
	return queryAll(ctx, s.reader, scanValue[string], fmt.Sprintf("SELECT page.value FROM %s CROSS JOIN %s WHERE %s ORDER BY 1 %s LIMIT %d",
		ranges.from, s.dialect.lateral(first), ranges.where, order, limit), args...)
}

// indexRanges describes a set of index ranges: from and where yield one row for
// each, and inside is the condition on a delivery, named d, to lie in that one.
type indexRanges struct{ from, where, inside string }

func (f DeliveryFilter) ranges(args *arguments, after, before string, plan searchPlan) indexRanges {
	if !f.Until.IsZero() {
		before = min(before, ids.Delivery.Floor(f.Until))
	}
	r := indexRanges{
		from:   f.states() + " AS state",
		inside: "d.status = state.column1 AND d.replayed = state.column2 AND d.id < " + args.bind(before),
	}
	if since := ids.Delivery.Floor(f.Since); !f.Since.IsZero() && since > after {
		r.inside += " AND d.id >= " + args.bind(since)
	} else if after != "" {
		r.inside += " AND d.id > " + args.bind(after)
	}
	if f.NoFilterErrors {
		r.inside += fmt.Sprintf(" AND d.reason <> %d", delivery.FilterError)
	}
	if f.OnlyWithheld {
		r.inside += fmt.Sprintf(" AND d.reason = %d", delivery.EndpointDisabled)
	}
	if !f.ReplaysUntil.IsZero() {
		r.inside += " AND (d.replay_of = '' OR d.id < " + args.bind(ids.Delivery.Floor(f.ReplaysUntil)) + ")"
	}

	switch {
	case f.EventID != "":
		r.from = "events e CROSS JOIN " + r.from
		r.where = "e.event_id = " + args.bind(f.EventID) + " AND e.tenant = " + args.bind(f.Tenant)
		r.where += equalIfSet(args, "e.event_type", f.EventType)
		// The concatenation keeps planners on the index of events, which is far narrower.
		r.inside += " AND d.event_ref = e.ref" + equalIfSet(args, "d.endpoint_id || ''", f.EndpointID)
	case plan != mergeStreams:
		r.where = "TRUE"
		r.inside += " AND d.tenant = " + args.bind(f.Tenant) + " AND " + f.wideCondition(args, plan)
	case f.EndpointID != "" || f.EventType != "":
		r.from = "streams s CROSS JOIN " + r.from
		r.where = f.streamCondition(args)
		r.inside += " AND d.endpoint_id = s.endpoint_id AND d.event_type = s.event_type"
	default:
		r.where = "TRUE"
		r.inside += " AND d.tenant = " + args.bind(f.Tenant)
	}
	return r
}

// streamCondition picks the streams, named s, that the filter covers.
func (f DeliveryFilter) streamCondition(args *arguments) string {
	return "s.tenant = " + args.bind(f.Tenant) + equalIfSet(args, "s.endpoint_id", f.EndpointID) + equalIfSet(args, "s.event_type", f.EventType)
}

// states lists the pairs of status and replayed flag that the filter takes.
func (f DeliveryFilter) states() string {
	statuses := f.Statuses
	if len(statuses) == 0 {
		statuses = allStatuses
	}
	var pairs []string
	for _, status := range statuses {
		pairs = append(pairs, fmt.Sprintf("(%d, 0)", status))
		if !f.NotReplayed {
			pairs = append(pairs, fmt.Sprintf("(%d, 1)", status))
		}
	}
	return "(VALUES " + strings.Join(pairs, ", ") + ")"
}

func equalIfSet(args *arguments, column, value string) string {
	if value == "" {
		return ""
	}
	return " AND " + column + " = " + args.bind(value)
}
