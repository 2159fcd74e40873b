package controldb

import (
	"context"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Claim lets one request or repair publish the letters. It claims none if any has been published, is gone, or has another's claim.
func (s *DeadLetters) Claim(ctx context.Context, now, until time.Time, letterIDs ...string) (bool, error) {
	if len(letterIDs) == 0 {
		return true, nil
	}
	args := sqldb.Arguments{storage.ToMillis(until), now.UnixMilli()}
	// Adding 0 keeps the planner from reading the index of all waiting letters.
	claimed, err := sqldb.QueryAll(ctx, s.db.Writer, sqldb.ScanValue[string], `UPDATE dead_letters SET claimed_until = $1
		WHERE republished_at + 0 = 0 AND claimed_until < $2 AND id IN (`+args.BindAll(letterIDs)+`) RETURNING id`, args...)
	if err != nil || len(claimed) == len(letterIDs) {
		return err == nil, err
	}
	return false, s.Release(ctx, claimed...)
}

// Release ends the claims on the letters.
func (s *DeadLetters) Release(ctx context.Context, letterIDs ...string) error {
	if len(letterIDs) == 0 {
		return nil
	}
	var args sqldb.Arguments
	statement := `UPDATE dead_letters SET claimed_until = 0 WHERE id IN (` + args.BindAll(letterIDs) + `)`
	return sqldb.Exec(ctx, s.db.Writer, statement, args...)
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

// Erased returns every erasure. An erased tenant's letters stay until the projector purges them, and must not be published meanwhile.
func (s *DeadLetters) Erased(ctx context.Context) (Erased, error) {
	return s.removals.erasures.Erased(ctx)
}

// CoversLetter reports whether the letter names tenants, and all of them were erased after it.
func (e Erased) CoversLetter(letter DeadLetter) bool {
	if len(e) == 0 {
		return false
	}
	tenants := letter.Event().Tenants
	return len(tenants) > 0 && !slices.ContainsFunc(tenants, func(tenant string) bool { return !e.Covers(tenant, letter.ID) })
}
