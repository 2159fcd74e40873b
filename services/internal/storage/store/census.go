package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// Census counts what an operator watches, over all tenants.
type Census struct {
	Endpoints, DisabledEndpoints int64
	// The dead letters that were published again are left out.
	DeadLetters, RecentDeadLetters    int64
	RunningRecoveries, RunningRepairs int64
}

// Census takes the time from which a dead letter is recent.
func (s *Store) Census(ctx context.Context, recent time.Time) (Census, error) {
	scan := func(rows *sql.Rows) (c Census, err error) {
		err = rows.Scan(&c.Endpoints, &c.DisabledEndpoints, &c.DeadLetters, &c.RecentDeadLetters, &c.RunningRecoveries, &c.RunningRepairs)
		return c, err
	}
	return queryOne(ctx, s.reader, scan, `SELECT e.*, d.*,
			(SELECT count(*) FROM recoveries WHERE status = 'running'), (SELECT count(*) FROM repairs WHERE status = 'running')
		FROM (SELECT count(*) AS live, count(*) FILTER (WHERE disabled_reason <> '') AS disabled FROM endpoints WHERE deleted_at = 0) e,
			(SELECT count(*) AS letters, count(*) FILTER (WHERE id >= $1) AS recent FROM dead_letters WHERE republished_at = 0) d`,
		ids.Ref.Floor(recent))
}

// EndpointBacklog is a backlog with its endpoint, which may be a tombstone.
type EndpointBacklog struct {
	Endpoint *endpoint.Endpoint
	Backlog
}

// LargestBacklogs counts all parked deliveries, and lists the endpoints that have the most.
func (s *Store) LargestBacklogs(ctx context.Context, limit int) (total int64, largest []EndpointBacklog, err error) {
	total, err = queryOne(ctx, s.backlog.reader, scanValue[int64], `SELECT CAST(coalesce(sum(size), 0) AS bigint) FROM shelves`)
	if err != nil || total == 0 {
		return 0, nil, err
	}
	endpointIDs, err := queryAll(ctx, s.backlog.reader, scanValue[string],
		`SELECT endpoint_id FROM shelves GROUP BY endpoint_id ORDER BY sum(size) DESC, endpoint_id LIMIT $1`, limit)
	if err != nil {
		return 0, nil, err
	}
	backlogs, err := s.Backlogs(ctx, endpointIDs)
	if err != nil {
		return 0, nil, err
	}
	for _, id := range endpointIDs {
		e, err := s.EndpointByID(ctx, id)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return 0, nil, err
		}
		if backlog, remains := backlogs[id]; remains {
			largest = append(largest, EndpointBacklog{cmp.Or(e, &endpoint.Endpoint{ID: id}), backlog})
		}
	}
	return total, largest, nil
}
