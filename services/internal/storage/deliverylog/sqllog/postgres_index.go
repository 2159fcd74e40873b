package sqllog

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

const (
	// indexLock is the advisory lock that one process holds while it builds an index.
	indexLock        = partitionsLock + 1
	defaultPartition = "deliveries_default"
)

// addIndex builds the index one partition at a time, without blocking reads or writes, and resumes an interrupted build. PostgreSQL cannot
// index a partitioned table concurrently by itself, but it does give new partitions the index.
func (p postgres) addIndex(ctx context.Context, wanted index) error {
	conn, err := p.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if complete, err := p.hasIndex(ctx, conn, wanted.name); err != nil || complete {
		return err
	}
	// Ending the session frees the lock, however the work ends.
	defer func() { _ = conn.Raw(func(any) error { return driver.ErrBadConn }) }()
	if locked, err := sqldb.QueryOne(ctx, conn, sqldb.ScanValue[bool], `SELECT pg_try_advisory_lock($1)`, indexLock); err != nil || !locked {
		return err
	}
	if err := changePartitions(ctx, conn, fmt.Sprintf(`CREATE INDEX IF NOT EXISTS %s ON ONLY deliveries (%s)`, wanted.name, wanted.columns)); err != nil {
		return err
	}
	// PostgreSQL marks the parent index valid only at the moment a partition's index is attached, and a daily partition may be dropped before
	// it is indexed. So the default partition, which is never dropped, comes last, and only if all others succeeded.
	unindexed, err := sqldb.QueryAll(ctx, conn, sqldb.ScanValue[string], `SELECT relname::text FROM pg_inherits JOIN pg_class ON oid = inhrelid
		WHERE inhparent = 'deliveries'::regclass AND inhrelid NOT IN (
			SELECT indrelid FROM pg_inherits JOIN pg_index ON indexrelid = inhrelid WHERE inhparent = $1::text::regclass)
		ORDER BY relname = $2, relname`, wanted.name, defaultPartition)
	for _, partition := range unindexed {
		if err == nil || partition != defaultPartition {
			err = errors.Join(err, p.indexPartition(ctx, conn, wanted, partition))
		}
	}
	return err
}

func (p postgres) indexPartition(ctx context.Context, conn *sql.Conn, parent index, partition string) error {
	name := parent.name + strings.TrimPrefix(partition, "deliveries")
	built, err := p.hasIndex(ctx, conn, name)
	if err != nil {
		return err
	}
	if !built {
		// A build that was cut off leaves an invalid index.
		if err := sqldb.Exec(ctx, conn, `DROP INDEX CONCURRENTLY IF EXISTS `+name); err != nil {
			return err
		}
		if err := sqldb.Exec(ctx, conn, fmt.Sprintf(`CREATE INDEX CONCURRENTLY %s ON %s (%s)`, name, partition, parent.columns)); err != nil {
			return err
		}
	}
	return changePartitions(ctx, conn, fmt.Sprintf(`ALTER INDEX %s ATTACH PARTITION %s`, parent.name, name))
}

// hasIndex is true of a partitioned index once every partition is indexed.
func (postgres) hasIndex(ctx context.Context, db sqldb.Querier, name string) (bool, error) {
	return sqldb.QueryOne(ctx, db, sqldb.ScanValue[bool],
		`SELECT EXISTS (SELECT 1 FROM pg_index WHERE indexrelid = to_regclass($1) AND indisvalid)`, name)
}
