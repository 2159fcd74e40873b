package chlog

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// span is a range of delivery ids, and the end at which a search of it begins.
type span struct {
	// from is inclusive and before exclusive. Neither need be an id.
	from, before string
	newestFirst  bool
}

func spanOf(f deliverylog.Filter) span {
	s := span{before: storage.AfterAllIDs}
	if !f.Since.IsZero() {
		s.from = ids.Delivery.Floor(f.Since)
	}
	if !f.Until.IsZero() {
		s.before = ids.Delivery.Floor(f.Until)
	}
	if f.BeforeID != "" {
		s.before = min(s.before, f.BeforeID)
	}
	return s
}

// justAfter sorts after id, and before every later id.
func justAfter(id string) string { return id + "0" }

func (s span) empty() bool { return s.from >= s.before }

// upTo is the part that a search covers before it reaches a bound.
func (s span) upTo(bound string) span {
	if s.newestFirst {
		s.from = max(s.from, bound)
	} else {
		s.before = min(s.before, bound)
	}
	return s
}

// through is the part that a search has covered once it has looked at an id.
func (s span) through(id string) span {
	if s.newestFirst {
		return s.upTo(id)
	}
	return s.upTo(justAfter(id))
}

// without is what is left after the first part.
func (s span) without(covered span) span {
	if s.newestFirst {
		s.before = covered.from
	} else {
		s.from = covered.before
	}
	return s
}

func (s span) order() string {
	if s.newestFirst {
		return " DESC"
	}
	return " ASC"
}

// hasID is the condition that a row's id is in the span.
func (s span) hasID(args *clickhouse.Arguments) string {
	return "id >= " + args.String(s.from) + " AND id < " + args.String(s.before)
}

// hasStamp is the condition that a column, which is a stamp or begins with one, has the stamp of some id in the span.
func (s span) hasStamp(args *clickhouse.Arguments, column string) string {
	return s.hasDay() + " AND " + column + " >= " + args.String(deliveryStamp(s.from)) +
		" AND " + column + " < " + args.String(deliveryStamp(s.before)+storage.AfterAllIDs)
}

// hasDay is the condition that a row's day is that of some id in the span.
func (s span) hasDay() string {
	first, last := s.days()
	return fmt.Sprintf("day BETWEEN %s AND %s", first, last)
}

func (s span) days() (first, last day) {
	dayAt := func(bound, padding string, otherwise day) day {
		stamp := deliveryStamp(bound)
		if at, ok := ids.Ref.Time(stamp + strings.Repeat(padding, ksuidLength-len(stamp))); ok {
			return dayOf(at)
		}
		return otherwise
	}
	return dayAt(s.from, "0", 0), dayAt(s.before, "z", math.MaxUint16)
}

// ruler is rows by which a span is measured.
type ruler struct {
	rows condition
	// column is a stamp or begins with one.
	column string
}

// anyRows measures by all tenants' events and deliveries.
var anyRows = ruler{func(*clickhouse.Arguments) string { return "kind = 'owner'" }, "scope"}

// first returns the first part of a span, which has about count of the ruler's rows. That part is never empty.
func (l *Log) first(ctx context.Context, s span, count int, by ruler) (span, error) {
	for days := 1; ; days *= dayGrowth {
		near, err := l.firstDays(ctx, s, days)
		if err != nil {
			return s, err
		}
		if part, err := l.measure(ctx, near, count, by); err != nil || part != near || near == s {
			return part, err
		}
	}
}

func (l *Log) measure(ctx context.Context, s span, count int, by ruler) (span, error) {
	var args clickhouse.Arguments
	beyondFirstStamp := by.column + " > " + args.String(deliveryStamp(s.from)+storage.AfterAllIDs)
	if s.newestFirst {
		beyondFirstStamp = by.column + " < " + args.String(deliveryStamp(s.before))
	}
	query := fmt.Sprintf(`SELECT %[1]s FROM log WHERE %[2]s AND %[3]s AND %[4]s ORDER BY %[1]s%[5]s LIMIT 1 OFFSET %[6]d`,
		by.column, by.rows(&args), s.hasStamp(&args, by.column), beyondFirstStamp, s.order(), count)
	last, err := clickhouse.QueryOne(ctx, l.db, (*clickhouse.Row).Text, query, args)
	if errors.Is(err, storage.ErrNotFound) {
		return s, nil
	}
	return s.upTo(firstIDWith(refStamp(last))), err
}
