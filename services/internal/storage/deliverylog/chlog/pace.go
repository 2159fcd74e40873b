package chlog

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
)

// pace cuts a span, newest first, into windows of about so many rows. Finding the nth row costs a third as much as reading all their
// payloads. So it takes the rows to be as dense as in the last window, and only counts them to check that.
type pace struct {
	// secondsPerRow is 0 if it is not known.
	secondsPerRow float64
}

// paceTolerance is the factor by which a window may miss its size.
const paceTolerance = 2

func (p *pace) next(ctx context.Context, l *Log, s span, count int, by ruler) (span, error) {
	end, isID := ids.Delivery.Time(s.before)
	if seconds := p.secondsPerRow * float64(count); isID && seconds > 0 && seconds < maxGuess.Seconds() {
		guess := s.upTo(firstIDWith(deliveryStamp(ids.Delivery.Floor(end.Add(-time.Duration(seconds * float64(time.Second)))))))
		var args clickhouse.Arguments
		query := "SELECT count() FROM log WHERE " + by.rows(&args) + " AND " + guess.hasStamp(&args, by.column)
		rows, err := clickhouse.QueryOne(ctx, l.db, (*clickhouse.Row).Int, query, args)
		if err != nil {
			return s, err
		}
		if !guess.empty() && int(rows) <= count*paceTolerance && (int(rows) >= count/paceTolerance || guess == s) {
			p.learn(guess, int(rows))
			return guess, nil
		}
	}
	window, err := l.first(ctx, s, count, by)
	p.learn(window, count)
	return window, err
}

// maxGuess keeps a guess within what a time.Duration holds.
const maxGuess = 10 * 365 * oneDay

func (p *pace) learn(window span, rows int) {
	start, hasStart := ids.Delivery.Time(window.from)
	end, hasEnd := ids.Delivery.Time(window.before)
	if p.secondsPerRow = 0; hasStart && hasEnd {
		p.secondsPerRow = end.Sub(start).Seconds() / float64(max(rows, 1))
	}
}
