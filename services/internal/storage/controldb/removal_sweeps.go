package controldb

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// sweepAges are the ages at which a removal is repeated. The first two catch a crash half-way, and the writes that were in flight. The
// others catch what a replica of an older release writes, which knows nothing of removals.
var sweepAges = []time.Duration{time.Second, time.Minute, time.Hour, day, 7 * day}

// lateSweepInterval is the pause between later sweeps, which wait for the event to leave the log. An event that is not in the log by the
// first of them will not come, because Kafka keeps it for less time.
const lateSweepInterval = 30 * day

func (r Removal) nextSweep(now time.Time) time.Time {
	for _, age := range sweepAges {
		if at := r.At.Add(age); at.After(now) {
			return at
		}
	}
	return now.Add(lateSweepInterval)
}

// ToSweep lists some of the removals that must be repeated now.
func (s *Removals) ToSweep(ctx context.Context, now time.Time) ([]Removal, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, scanRemoval, selectRemovals+`WHERE sweep_at BETWEEN 1 AND $1 ORDER BY sweep_at LIMIT $2`,
		now.UnixMilli(), sqldb.MaxInList)
}

// MarkSwept records a finished sweep, by the time at which it began. inLog says whether the log still has the event.
func (s *Removals) MarkSwept(ctx context.Context, r Removal, began time.Time, inLog bool) error {
	next := r.nextSweep(began).UnixMilli()
	if !inLog && began.Sub(r.At) >= lateSweepInterval {
		next = 0
	}
	return sqldb.Exec(ctx, s.db.Writer, `UPDATE payload_removals SET sweep_at = $1, swept_at = $2 WHERE tenant = $3 AND event_id = $4 AND removed_at = $5`,
		next, began.UnixMilli(), r.Tenant, r.EventID, r.At.UnixMilli())
}

// Expire deletes the removals whose event had left the log before the oldest record that a rebuild can read. Such an event had no
// pending delivery, so no later record has its payload.
func (s *Removals) Expire(ctx context.Context, oldestRecord time.Time) error {
	return s.deleteWhere(ctx, `sweep_at = 0 AND swept_at < $1`, oldestRecord.UnixMilli())
}
