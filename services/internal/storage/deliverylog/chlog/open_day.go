package chlog

import (
	"context"
	"strconv"
	"time"
)

// Expire closes a day ahead of dropping it, so that no write races the drop. It records that in the database, because a copy and a rebuild
// write old rows from processes that never call Expire.
const (
	// closeAhead is how long before a day is dropped its rows begin to go to the next.
	closeAhead      = time.Hour
	openDayLifetime = time.Minute
)

// openDay is the oldest partition that takes rows.
type openDay struct {
	first  day
	readAt time.Time
}

func (l *Log) firstOpenDay(ctx context.Context) (day, error) {
	if known := l.openDay.Load(); known != nil && time.Since(known.readAt) < openDayLifetime {
		return known.first, nil
	}
	run, err := l.begin(ctx, closingDays)
	if err != nil {
		return 0, err
	}
	first, _ := strconv.ParseUint(run.detail, 10, 16) // It is empty before the first Expire.
	l.openDay.Store(&openDay{day(first), time.Now()})
	return day(first), nil
}

func (l *Log) closeDaysBefore(ctx context.Context, first day) error {
	run, err := l.begin(ctx, closingDays)
	if wanted := strconv.Itoa(int(first)); err == nil && run.detail != wanted {
		run.detail = wanted
		err = l.finish(ctx, run)
	}
	if err == nil {
		l.openDay.Store(&openDay{first, time.Now()})
	}
	return err
}
