package chlog

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
)

// A query reads a little of every part that it reaches, even if the first has all that it needs. So a search tries one day first, and then
// dayGrowth times as many each time.
const dayGrowth = 5

// extent is the log's first and last day. It only says where to look first, so it may be out of date.
type extent struct {
	first, last day
	readAt      time.Time
}

const extentLifetime = time.Minute

func (l *Log) currentExtent(ctx context.Context) (*extent, error) {
	if known := l.extent.Load(); known != nil && time.Since(known.readAt) < extentLifetime {
		return known, nil
	}
	scan := func(row *clickhouse.Row) *extent { return &extent{day(row.Int()), day(row.Int()), time.Now()} }
	read, err := clickhouse.QueryOne(ctx, l.db, scan, "SELECT toInt64(min(day)), toInt64(max(day)) FROM log", nil)
	if err == nil {
		l.extent.Store(read)
	}
	return read, err
}

// firstDays returns the first part of a span, which reaches into about so many days of the log. That part is never empty.
func (l *Log) firstDays(ctx context.Context, s span, count int) (span, error) {
	logged, err := l.currentExtent(ctx)
	if err != nil {
		return s, err
	}
	first, last := s.days()
	// A producer's clock may be years fast.
	first, last = max(first, logged.first), min(last, logged.last, dayOf(time.Now()))
	switch {
	case int(last)-int(first) <= count:
		return s, nil
	case s.newestFirst:
		return s.upTo(ids.Delivery.Floor((last - day(count)).start())), nil
	}
	return s.upTo(ids.Delivery.Floor((first + day(count) + 1).start())), nil
}
