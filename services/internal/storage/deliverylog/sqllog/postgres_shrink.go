package sqllog

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Removing a payload leaves room in its day's partition, which only rows of that day could use. So once much of a past day is unused, its
// rows are copied to a new table, which then takes the partition's place. VACUUM FULL would lock readers out for as long as that takes.
//
// The copy is made in chunks, over as many calls as it needs. Meanwhile a trigger repeats every change in it.

const (
	// shrinkTime is how long one call copies.
	shrinkTime = 15 * time.Second
	// minUnusedShare is the part of a partition that must be unused before it is rewritten: one in three.
	minUnusedShare = 3
	copySuffix     = "_copy"
)

func (p postgres) noteUnused(ctx context.Context, removed []agedEvent) error {
	byDay := map[int64]int64{}
	for _, e := range removed {
		if at, _ := ids.Ref.Time(e.ref); e.storedBytes > 0 {
			byDay[at.Truncate(day).UnixMilli()] += e.storedBytes
		}
	}
	if len(byDay) == 0 {
		return nil
	}
	days := slices.Sorted(maps.Keys(byDay))
	return p.db.Insert(ctx, sqldb.Insertion{
		Table: "events_unused", OnConflict: "(day_start) DO UPDATE SET bytes = events_unused.bytes + excluded.bytes",
		Columns: []sqldb.Column{
			sqldb.ColumnOf("day_start", days, func(start int64) int64 { return start }),
			sqldb.ColumnOf("bytes", days, func(start int64) int64 { return byDay[start] }),
		},
	})
}

// unusedDay is a row of events_unused.
type unusedDay struct {
	start  time.Time
	bytes  int64
	copied string
}

func (d unusedDay) partition() string { return eventsTable.partitionName(d.start) }

func (d unusedDay) refs() (from, to string) {
	return ids.Ref.Floor(d.start), ids.Ref.Floor(d.start.Add(day))
}

func (p postgres) shrinkEvents(ctx context.Context, now time.Time, all sweeps) error {
	scan := sqldb.ScanFields(func(d *unusedDay) []any { return []any{sqldb.Millis(&d.start), &d.bytes, &d.copied} })
	days, err := sqldb.QueryAll(ctx, p.db.Writer, scan,
		`SELECT day_start, bytes, copied FROM events_unused WHERE day_start <= $1 ORDER BY copied = '', day_start`, now.Add(-day).UnixMilli())
	if err != nil {
		return err
	}
	stop := time.Now().Add(shrinkTime)
	for _, d := range days {
		size, err := sqldb.QueryOne(ctx, p.db.Writer, sqldb.ScanValue[int64], `SELECT COALESCE(pg_table_size(to_regclass($1)), -1)`, d.partition())
		switch {
		case err != nil:
		case size < 0:
			err = forgetUnused(ctx, p.db.Writer, d)
		case d.copied != "" || d.bytes*minUnusedShare >= size && !all.areWithin(d.refs()):
			err = p.rewrite(ctx, d, stop)
		}
		if err != nil {
			return fmt.Errorf("shrink %s: %w", d.partition(), err)
		}
		if time.Now().After(stop) {
			break
		}
	}
	return nil
}

// areWithin reports whether a sweep is on its way through a range of refs, and so is about to free more of it.
func (s sweeps) areWithin(from, to string) bool {
	for _, each := range s {
		if each.swept > from && each.swept < to {
			return true
		}
	}
	return false
}

func forgetUnused(ctx context.Context, db sqldb.Executor, d unusedDay) error {
	return sqldb.Exec(ctx, db, `DELETE FROM events_unused WHERE day_start = $1`, d.start.UnixMilli())
}

// rewrite copies until stop, and replaces the partition if it gets to the end.
func (p postgres) rewrite(ctx context.Context, d unusedDay, stop time.Time) error {
	names := strings.NewReplacer("$old", d.partition(), "$new", d.partition()+copySuffix)
	from, to := d.refs()
	if d.copied == "" {
		if err := changePartitions(ctx, p.db.Writer, names.Replace(stopVacuum("$old")), names.Replace(fmt.Sprintf(startCopy, from, to)),
			sqldb.RevokeFromWebRoles(d.partition()+copySuffix)); err != nil {
			return err
		}
	}
	for d.copied != to {
		if time.Now().After(stop) {
			return nil
		}
		if err := sqldb.InTransaction(ctx, p.db.Writer, func(tx *sql.Tx) error { return d.copyChunk(ctx, tx, names) }); err != nil {
			return err
		}
	}
	return changePartitions(ctx, p.db.Writer, names.Replace(stopVacuum("$old, $new")),
		names.Replace(fmt.Sprintf(replacePartition, from, to, d.start.UnixMilli())))
}

// stopVacuum takes a lock that holds up no reader or writer. Autovacuum, which both tables have just given much to do, gives way only to
// one that has waited for deadlock_timeout.
func stopVacuum(tables string) string {
	return `SET LOCAL lock_timeout = '5s'; LOCK TABLE ` + tables + ` IN SHARE UPDATE EXCLUSIVE MODE; ` + briefLockTimeout
}

// startCopy gives the copy the partition's bounds as a constraint, so that attaching it needs no scan.
const startCopy = `DROP TABLE IF EXISTS $new;
	CREATE TABLE $new (LIKE $old INCLUDING ALL, CONSTRAINT within_day CHECK (ref >= '%s' AND ref < '%s'));
	CREATE OR REPLACE FUNCTION $new() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$ BEGIN
		IF TG_OP = 'TRUNCATE' THEN TRUNCATE $new; RETURN NULL; END IF;
		DELETE FROM $new WHERE ref = OLD.ref;
		INSERT INTO $new SELECT NEW.* WHERE TG_OP <> 'DELETE';
		RETURN NULL;
	END $$;
	DROP TRIGGER IF EXISTS keep_copy ON $old;
	DROP TRIGGER IF EXISTS empty_copy ON $old;
	CREATE TRIGGER empty_copy AFTER TRUNCATE ON $old EXECUTE FUNCTION $new();
	CREATE TRIGGER keep_copy AFTER INSERT OR UPDATE OR DELETE ON $old FOR EACH ROW EXECUTE FUNCTION $new()`

const replacePartition = `DROP TABLE $old;
	DROP FUNCTION $new();
	ALTER TABLE $new RENAME TO $old;
	ALTER TABLE events ATTACH PARTITION $old FOR VALUES FROM ('%s') TO ('%s');
	ALTER TABLE $old DROP CONSTRAINT within_day;
	DELETE FROM events_unused WHERE day_start = %d`

// copyChunk keeps that day's writers out while it runs. Otherwise it could copy a row just after its deletion.
func (d *unusedDay) copyChunk(ctx context.Context, tx *sql.Tx, names *strings.Replacer) (err error) {
	if err := sqldb.Exec(ctx, tx, names.Replace(`SET LOCAL lock_timeout = '5s'; LOCK TABLE $old IN SHARE MODE`)); err != nil {
		return err
	}
	_, end := d.refs()
	d.copied, err = sqldb.QueryOne(ctx, tx, sqldb.ScanValue[string], names.Replace(fmt.Sprintf(`WITH
		chunk AS (SELECT * FROM $old WHERE ref > $1 ORDER BY ref LIMIT %d),
		inserted AS (INSERT INTO $new SELECT * FROM chunk ON CONFLICT DO NOTHING)
		UPDATE events_unused SET copied = COALESCE((SELECT max(ref) FROM chunk), $2) WHERE day_start = $3 RETURNING copied`, sqldb.ChunkRows)),
		d.copied, end, d.start.UnixMilli())
	return err
}

// dropAbandonedCopies removes the copies whose partition has expired.
func dropAbandonedCopies(ctx context.Context, db sqldb.Handle) error {
	copies, err := sqldb.QueryAll(ctx, db, sqldb.ScanValue[string], `SELECT relname::text FROM pg_class
		WHERE relname ~ '^events_[0-9]{8}`+copySuffix+`$' AND pg_table_is_visible(oid) AND to_regclass(replace(relname, '`+copySuffix+`', '')) IS NULL`)
	for _, name := range copies {
		if err == nil {
			err = changePartitions(ctx, db, fmt.Sprintf(`DROP TABLE IF EXISTS %[1]s; DROP FUNCTION IF EXISTS %[1]s()`, name))
		}
	}
	return err
}
