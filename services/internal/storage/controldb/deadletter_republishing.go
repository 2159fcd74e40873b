package controldb

import (
	"context"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Claim lets one request publish a letter. It reports false if the letter has been published, or another request has it.
func (s *DeadLetters) Claim(ctx context.Context, id string, now, until time.Time) (bool, error) {
	claimed, err := sqldb.ChangedRows(s.db.Writer.ExecContext(ctx, `UPDATE dead_letters SET claimed_until = $1
		WHERE id = $2 AND republished_at = 0 AND claimed_until < $3`, storage.ToMillis(until), id, now.UnixMilli()))
	return claimed == 1, err
}

// Release ends a claim.
func (s *DeadLetters) Release(ctx context.Context, id string) error {
	return sqldb.Exec(ctx, s.db.Writer, `UPDATE dead_letters SET claimed_until = 0 WHERE id = $1`, id)
}

// MarkRepublished keeps the letters from being published once more.
func (s *DeadLetters) MarkRepublished(ctx context.Context, letterIDs []string, now time.Time) error {
	if len(letterIDs) == 0 {
		return nil
	}
	args := sqldb.Arguments{now.UnixMilli()}
	statement := `UPDATE dead_letters SET republished_at = $1 WHERE id IN (` + args.BindAll(letterIDs) + `)`
	return sqldb.Exec(ctx, s.db.Writer, statement, args...)
}

// MarkCorrected notes that an event was published in a letter's place. A letter that lacks a tenant or an id gets the event's,
// so that an erasure or a removal finds it.
func (s *DeadLetters) MarkCorrected(ctx context.Context, id string, e topics.DeadEvent, now time.Time) error {
	tenant := tenantColumn(e.Tenants)
	return sqldb.Exec(ctx, s.db.Writer, `UPDATE dead_letters SET republished_at = $1, corrected_event_id = $2, corrected_tenant = $3,
			event_id = CASE WHEN event_id = '' THEN $2 ELSE event_id END, event_ref = CASE WHEN event_ref = '' THEN id ELSE event_ref END,
			tenants = CASE WHEN tenant = '' THEN $4 ELSE tenants END, tenant = CASE WHEN tenant = '' THEN $5 ELSE tenant END
		WHERE id = $6`, now.UnixMilli(), e.ID, strings.TrimPrefix(tenant, listTenant), tenantsColumn(e.Tenants), tenant, id)
}

// Successor returns the id of the dead letter that a letter's record became when it was published again, or ErrNotFound.
func (s *DeadLetters) Successor(ctx context.Context, id string) (string, error) {
	return sqldb.QueryOne(ctx, s.db.Reader, sqldb.ScanValue[string],
		`SELECT id FROM dead_letters WHERE republished_from = $1 AND republished_from <> '' LIMIT 1`, id)
}
