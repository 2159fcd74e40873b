package controldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// ErrStageChanged means that another process has changed the log's stage.
var ErrStageChanged = errors.New("another command has moved the log meanwhile; hookferry doctor says where it is")

// LogLocation stores where the delivery log lives. It is for PostgreSQL only.
type LogLocation struct{ db *sqldb.DB }

// Location is where the log lives, and how far a move has come.
type Location struct {
	Stage LogStage
	// HasTables is true once ClickHouse has had the log's tables. If they are missing after that, the log is lost or the URL is wrong.
	HasTables bool
	// Reports grows while a replica runs without ClickHouse's URL during Joining. LastReporter names one.
	Reports      int64
	LastReporter string
	Copied       CopyProgress
	// ExpiredBefore is ClickHouse's retention cutoff during a move. PostgreSQL may keep more.
	ExpiredBefore time.Time
}

// CopyProgress is how much of the log was copied.
type CopyProgress struct {
	LastRef string
	Events  int64
}

var scanLocation = sqldb.ScanFields(func(l *Location) []any {
	return []any{&l.Stage, &l.HasTables, &l.Reports, &l.LastReporter, &l.Copied.LastRef, &l.Copied.Events, sqldb.Millis(&l.ExpiredBefore)}
})

// Read reads the location.
func (s *LogLocation) Read(ctx context.Context) (Location, error) {
	location, err := sqldb.QueryOne(ctx, s.db.Reader, scanLocation,
		`SELECT stage, has_tables, reports, last_reporter, copied_ref, copied_events, expired_before FROM log_location`)
	if errors.Is(err, storage.ErrNotFound) {
		// Callers must not take this for a delivery that was not found.
		err = errors.New("the table log_location is empty; restore its row from a backup")
	}
	if err != nil {
		return Location{}, fmt.Errorf("read where the log lives: %w", err)
	}
	return location, nil
}

// Advance changes the stage, or returns ErrStageChanged. It also closes and reopens the log's tables in PostgreSQL, in the same
// transaction, so that no copy stays there that erasure and retention would not reach.
func (s *LogLocation) Advance(ctx context.Context, from, to LogStage) error {
	statement := `UPDATE log_location SET stage = $1 WHERE stage = $2`
	if to == Reverted {
		statement = `UPDATE log_location SET stage = $1, has_tables = 0, copied_ref = '', copied_events = 0, expired_before = 0 WHERE stage = $2`
	}
	return sqldb.InTransaction(ctx, s.db.Writer, func(tx *sql.Tx) error {
		switch err := changeLocation(ctx, tx, statement, string(to), string(from)); {
		case err != nil:
			return err
		case to == InClickHouse && from == Mirrored:
			return sqldb.EmptyAndCloseLog(ctx, tx)
		case to == InClickHouse:
			return sqldb.CloseLog(ctx, tx)
		case from == InClickHouse:
			return sqldb.ReopenLog(ctx, tx)
		}
		return nil
	})
}

// SaveProgress records how far the copy has come, or returns ErrStageChanged.
func (s *LogLocation) SaveProgress(ctx context.Context, stage LogStage, copied CopyProgress) error {
	return changeLocation(ctx, s.db.Writer, `UPDATE log_location SET copied_ref = $1, copied_events = $2 WHERE stage = $3`,
		copied.LastRef, copied.Events, string(stage))
}

func changeLocation(ctx context.Context, db sqldb.Executor, statement string, args ...any) error {
	changed, err := sqldb.ChangedRows(db.ExecContext(ctx, statement, args...))
	if err == nil && changed == 0 {
		return ErrStageChanged
	}
	return err
}

// Report records that a replica runs without ClickHouse's URL.
func (s *LogLocation) Report(ctx context.Context, replica string) error {
	return sqldb.Exec(ctx, s.db.Writer, `UPDATE log_location SET reports = reports + 1, last_reporter = $1`, sqldb.Storable(replica))
}

// MarkTables records that ClickHouse has the log's tables, unless the stage is no longer the given one.
func (s *LogLocation) MarkTables(ctx context.Context, stage LogStage) error {
	return sqldb.Exec(ctx, s.db.Writer, `UPDATE log_location SET has_tables = 1 WHERE has_tables = 0 AND stage = $1`, string(stage))
}

// MarkExpired records ClickHouse's retention cutoff.
func (s *LogLocation) MarkExpired(ctx context.Context, cutoff time.Time) error {
	return sqldb.Exec(ctx, s.db.Writer, `UPDATE log_location SET expired_before = $1 WHERE expired_before < $1`, storage.ToMillis(cutoff))
}
