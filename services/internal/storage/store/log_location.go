package store

import (
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// ReportInterval is how often a replica without ClickHouse's URL looks for a move, and during one says that it runs.
const ReportInterval = 3 * time.Second

// LocateLog returns the log's stage. On a new installation it first chooses the engine: ClickHouse, if the store has it. It is for
// PostgreSQL only, as is the rest of this file.
func (s *Store) LocateLog(ctx context.Context) (controldb.LogStage, error) {
	location, err := s.LogLocation.Read(ctx)
	if err != nil || location.Stage != controldb.Undecided {
		return location.Stage, err
	}
	chosen, err := s.FirstLogStage(ctx)
	if err != nil {
		return "", err
	}
	if err = s.LogLocation.Advance(ctx, controldb.Undecided, chosen); errors.Is(err, controldb.ErrStageChanged) {
		return s.LocateLog(ctx)
	}
	return chosen, err
}

// FirstLogStage is the stage that LocateLog chooses. A release that did not record the stage may have left a log in PostgreSQL.
func (s *Store) FirstLogStage(ctx context.Context) (controldb.LogStage, error) {
	if !s.HasClickHouse() {
		return controldb.InPostgres, nil
	}
	if empty, err := s.databases[0].LogIsEmpty(ctx); err != nil || !empty {
		return controldb.InPostgres, err
	}
	return controldb.InClickHouse, nil
}

// ErrLogTablesGone keeps a mistake in a URL from starting a second log.
var ErrLogTablesGone = errors.New("ClickHouse had the log's tables, and has none now: check the host and the database in --clickhouse-url. " +
	"If the log is lost, restore it, or run hookferry migrate with that flag and then hookferry repair rebuild")

// PrepareClickHouse returns an error unless ClickHouse's schema is usable. If migrate is true, it first brings that up to date.
func (s *Store) PrepareClickHouse(ctx context.Context, migrate bool) error {
	location, err := s.LogLocation.Read(ctx)
	if err != nil || !location.Stage.WritesClickHouse() {
		return err
	}
	schema, err := s.ClickHouse.Schema(ctx)
	switch {
	case err != nil:
	case schema.Applied == 0 && location.HasTables:
		err = ErrLogTablesGone
	case migrate:
		err = s.ClickHouse.Migrate(ctx)
	default:
		err = s.ClickHouse.RequireSchema(ctx)
	}
	if err != nil {
		return err
	}
	return s.LogLocation.MarkTables(ctx, location.Stage)
}

// CheckClickHouse reports whether the log uses ClickHouse, and if so, whether that answers and has the tables.
func (s *Store) CheckClickHouse(ctx context.Context) (used bool, _ error) {
	if !s.HasClickHouse() {
		return false, nil
	}
	// This comes first, so that a PostgreSQL that hangs does not make ClickHouse look down.
	problem := s.ClickHouse.RequireSchema(ctx)
	if stage, err := s.router.stage(ctx); err == nil && !stage.WritesClickHouse() {
		return false, nil
	}
	return true, problem
}

// ExportableLog is the engine that a log is moved from.
type ExportableLog interface {
	deliverylog.Log
	deliverylog.Exporter
}

// Engines returns each engine by itself, for a move. As in Log, what was erased or removed is never written.
func (s *Store) Engines() (postgres ExportableLog, clickHouse deliverylog.Log) {
	return s.router.postgres, withoutRemoved{s.ClickHouse, s.Removals}
}

// WatchLog runs in a replica without ClickHouse's URL until ctx ends, and holds back a move for as long. If the move has gone on
// without it, as after a freeze, it returns an error: the replica could no longer use the log, and should leave its partitions to others.
func (s *Store) WatchLog(ctx context.Context, replica string) error {
	for {
		if err := s.reportReplica(ctx, replica); errors.Is(err, controldb.ErrNeedsClickHouse) {
			return err
		}
		// The services report a database that is down.
		if !background.Sleep(ctx, ReportInterval) {
			return nil
		}
	}
}

func (s *Store) reportReplica(ctx context.Context, replica string) error {
	ctx, cancel := context.WithTimeout(ctx, ReportInterval)
	defer cancel()
	stage, err := s.router.stage(ctx)
	if err != nil || stage != controldb.Joining {
		return err
	}
	return s.LogLocation.Report(ctx, replica)
}
