package keyqueue

import (
	"context"
	"database/sql"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// indexesOnly makes PostgreSQL walk an index, for the rest of the transaction. A queue is empty most of the time, and with those
// statistics the planner would read and sort all of one that has suddenly grown, for every query. Each query here has its index.
const indexesOnly = `SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL enable_sort = off;
	SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off`

func (s *Store) inTransaction(ctx context.Context, db sqldb.Handle, work func(*sql.Tx) error) error {
	return sqldb.InTransaction(ctx, db, func(tx *sql.Tx) error {
		if s.db.IsPostgres() {
			if err := sqldb.Exec(ctx, tx, indexesOnly); err != nil {
				return err
			}
		}
		return work(tx)
	})
}

// read runs queries that read a few rows of what may be a large queue.
func (s *Store) read(ctx context.Context, queries func(sqldb.Querier) error) error {
	if !s.db.IsPostgres() {
		return queries(s.db.Reader)
	}
	return s.inTransaction(ctx, s.db.Reader, func(tx *sql.Tx) error { return queries(tx) })
}

// readAll is read for one query.
func readAll[T any](ctx context.Context, s *Store, scan func(*sql.Rows) (T, error), query string, args ...any) (all []T, err error) {
	err = s.read(ctx, func(db sqldb.Querier) error {
		all, err = sqldb.QueryAll(ctx, db, scan, query, args...)
		return err
	})
	return all, err
}
