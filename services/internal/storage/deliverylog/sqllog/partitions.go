package sqllog

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

const (
	day = 24 * time.Hour
	// daysAhead is how long projectors may all be down before rows go to the default partition.
	daysAhead = 3
)

func (postgres) createPartitions(ctx context.Context, db sqldb.Handle, now time.Time) error {
	var failures []error
	for _, table := range expiringTables {
		existing, err := table.partitions(ctx, db)
		if err != nil {
			return err
		}
		for ahead := range daysAhead + 1 {
			if start := now.UTC().Truncate(day).AddDate(0, 0, ahead); !slices.Contains(existing, table.partitionName(start)) {
				failures = append(failures, table.createPartition(ctx, db, start))
			}
		}
	}
	return errors.Join(failures...)
}

func (postgres) dropPartitions(ctx context.Context, db sqldb.Handle, table expiringTable, cutoff time.Time) (time.Time, error) {
	cutoff = cutoff.UTC().Truncate(day)
	existing, err := table.partitions(ctx, db)
	failures := []error{err}
	for _, name := range existing {
		if start, err := time.Parse(table.name+"_20060102", name); err == nil && start.Before(cutoff) {
			failures = append(failures, table.dropPartition(ctx, db, name))
		}
	}
	if table == eventsTable {
		failures = append(failures, dropAbandonedCopies(ctx, db))
	}
	return cutoff, errors.Join(failures...)
}

func (t expiringTable) partitions(ctx context.Context, db sqldb.Handle) ([]string, error) {
	existing, err := sqldb.QueryAll(ctx, db, sqldb.ScanValue[string],
		`SELECT relname::text FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent = $1::text::regclass`, t.name)
	if err != nil {
		return nil, fmt.Errorf("list the partitions of %s: %w", t.name, err)
	}
	return existing, nil
}

func (t expiringTable) partitionName(start time.Time) string {
	return t.name + "_" + start.Format("20060102")
}

// createPartition does nothing if the default partition already has rows of that day.
func (t expiringTable) createPartition(ctx context.Context, db sqldb.Handle, start time.Time) error {
	return changePartitions(ctx, db, fmt.Sprintf(`DO $$ BEGIN
		CREATE TABLE IF NOT EXISTS %s PARTITION OF %s FOR VALUES FROM ('%s') TO ('%s');
		EXCEPTION WHEN check_violation THEN NULL; END $$`,
		t.partitionName(start), t.name, t.kind.Floor(start), t.kind.Floor(start.Add(day))), sqldb.RevokeFromWebRoles(t.name))
}

// dropPartition moves the rows that are still needed to the default partition.
// The whole table is locked only after they have been found. They wait in an ordinary table, since the role may lack the TEMP privilege.
func (t expiringTable) dropPartition(ctx context.Context, db sqldb.Handle, name string) error {
	return changePartitions(ctx, db, fmt.Sprintf(`DO $$ BEGIN
		LOCK TABLE %[1]s IN SHARE MODE;
		CREATE UNLOGGED TABLE %[1]s_kept AS SELECT * FROM %[1]s aged WHERE %[3]s;
		DROP TABLE %[1]s;
		INSERT INTO %[2]s SELECT * FROM %[1]s_kept;
		DROP TABLE %[1]s_kept;
		EXCEPTION WHEN undefined_table THEN NULL; END $$`, name, t.name, t.stillNeeded))
}

const briefLockTimeout = "SET LOCAL lock_timeout = '500ms'"

func changePartitions(ctx context.Context, db sqldb.Handle, changes ...string) error {
	return sqldb.InTransaction(ctx, db, func(tx *sql.Tx) error {
		// While a change waits for its lock, all other queries wait behind it.
		for _, statement := range append([]string{
			fmt.Sprintf("SELECT pg_advisory_xact_lock(%d)", sqldb.PartitionsLock),
			briefLockTimeout,
		}, changes...) {
			if err := sqldb.Exec(ctx, tx, statement); err != nil {
				return fmt.Errorf("change the log's partitions: %w", err)
			}
		}
		return nil
	})
}
