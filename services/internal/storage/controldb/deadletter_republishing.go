package controldb

import (
	"context"
	"time"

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

// Successor returns the id of the dead letter that a letter's record became when it was published again, or ErrNotFound.
func (s *DeadLetters) Successor(ctx context.Context, id string) (string, error) {
	return sqldb.QueryOne(ctx, s.db.Reader, sqldb.ScanValue[string],
		`SELECT id FROM dead_letters WHERE republished_from = $1 AND republished_from <> '' LIMIT 1`, id)
}
