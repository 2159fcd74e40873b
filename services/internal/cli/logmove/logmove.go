// Package logmove moves the delivery log from PostgreSQL to ClickHouse while the services run.
//
// The replicas are first restarted so that they write to both engines. What they wrote before then is copied, in any order with what they
// write meanwhile, since the log accepts entries twice and in any order. So the move reads nothing from Kafka, and may take longer than
// the log topic keeps its records.
package logmove

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/platform/backoff"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// Mover runs the steps of a move. Each may be interrupted and run again.
type Mover struct {
	Store *store.Store
	// Out gets the progress, and Log each failure that is tried again.
	Out io.Writer
	Log *slog.Logger
}

func (m Mover) say(format string, args ...any) { fmt.Fprintf(m.Out, format+"\n", args...) }

// Free deletes the log in PostgreSQL, once ClickHouse has all of it.
func (m Mover) Free(ctx context.Context) error {
	location, err := m.Store.LogLocation.Read(ctx)
	switch {
	case err != nil:
		return err
	case location.Stage == controldb.InClickHouse:
		m.say("The log is only in ClickHouse. PostgreSQL has none of it.")
		return nil
	case location.Stage != controldb.Mirrored:
		return errors.New("the log is still read from PostgreSQL: let hookferry log copy finish first")
	}
	if err := m.compare(ctx); err != nil {
		return err
	}
	if err := m.advance(ctx, controldb.Mirrored, controldb.InClickHouse); err != nil {
		return err
	}
	m.say("The log in PostgreSQL is deleted, and its disk space is free. The move is complete.")
	return nil
}

// Revert makes PostgreSQL the log's engine again. It does not use ClickHouse, which may be gone.
func (m Mover) Revert(ctx context.Context, acceptEmptyLog bool) error {
	location, err := m.Store.LogLocation.Read(ctx)
	switch stage := location.Stage; {
	case err != nil:
		return err
	case !stage.WritesClickHouse():
		m.say("The log is in PostgreSQL already.")
		return nil
	case !stage.WritesPostgres() && !acceptEmptyLog:
		return errors.New("PostgreSQL has none of the log, and hookferry repair rebuild can bring back only what the log topic still has. " +
			"To go back anyway, add --accept-empty-log")
	}
	if err := m.advance(ctx, location.Stage, controldb.Reverted); err != nil {
		return err
	}
	if location.Stage.WritesPostgres() {
		m.say("The log is in PostgreSQL again, and it is whole.")
	} else {
		// Until then a replica may still write to ClickHouse, which a rebuild would do too.
		background.Sleep(ctx, store.StageLease)
		m.say("The log is in PostgreSQL again, and it is empty. Run hookferry repair rebuild now: until it ends, Recover misses deliveries.")
	}
	m.say("Remove --clickhouse-url from the replicas, and drop the database in ClickHouse: erasure and retention no longer reach it.")
	return nil
}

func (m Mover) advance(ctx context.Context, from, to controldb.LogStage) error {
	return m.retry(ctx, "record where the log lives", func(ctx context.Context) error { return m.Store.LogLocation.Advance(ctx, from, to) })
}

// stepTimeout is the projector's limit for a write. Erasures and removals are repeated once such writes have ended.
const stepTimeout = 30 * time.Second

// retry waits out a backend that is down, because a move can take days.
func (m Mover) retry(ctx context.Context, what string, step func(context.Context) error) error {
	var overtaken error
	err := backoff.RetryWithTimeout(ctx, m.Log, what, stepTimeout, func(ctx context.Context) error {
		err := step(ctx)
		if errors.Is(err, controldb.ErrStageChanged) {
			overtaken, err = err, nil
		}
		return err
	})
	return errors.Join(err, overtaken)
}

func (m Mover) location(ctx context.Context) (location controldb.Location, _ error) {
	err := m.retry(ctx, "read where the log lives", func(ctx context.Context) (err error) {
		location, err = m.Store.LogLocation.Read(ctx)
		return err
	})
	return location, err
}
