package controldb

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// sourceProblemLifetime is how long a problem is listed after its last report, as when its replica has crashed.
const sourceProblemLifetime = 15 * time.Second

// The reasons of a SourceProblem.
const (
	SourceUnreadable         = "unreadable"
	SourceWaitingForRegistry = "registry"
)

// SourceProblem says why a source, or a part of it, is not being read.
type SourceProblem struct {
	Source, Reason, Cause string
	Since                 time.Time
}

// ReportProblem stores a problem. Call it every few seconds while the problem lasts.
func (s *Sources) ReportProblem(ctx context.Context, p SourceProblem, now time.Time) error {
	return sqldb.Exec(ctx, s.db.Writer, `INSERT INTO source_problems (source, reason, cause, since, reported_at) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (source, reason) DO UPDATE SET cause = excluded.cause, since = excluded.since, reported_at = excluded.reported_at`,
		p.Source, p.Reason, sqldb.Storable(p.Cause), storage.ToMillis(p.Since), storage.ToMillis(now))
}

// ClearProblem removes a problem. Another replica that still has it reports it again.
func (s *Sources) ClearProblem(ctx context.Context, p SourceProblem) error {
	return sqldb.Exec(ctx, s.db.Writer, `DELETE FROM source_problems WHERE source = $1 AND reason = $2`, p.Source, p.Reason)
}

// Problems lists the current problems.
func (s *Sources) Problems(ctx context.Context, now time.Time) ([]SourceProblem, error) {
	scan := sqldb.ScanFields(func(p *SourceProblem) []any { return []any{&p.Source, &p.Reason, &p.Cause, sqldb.Millis(&p.Since)} })
	return sqldb.QueryAll(ctx, s.db.Reader, scan, `SELECT source, reason, cause, since FROM source_problems WHERE reported_at > $1
		ORDER BY source, reason`, storage.ToMillis(now.Add(-sourceProblemLifetime)))
}
