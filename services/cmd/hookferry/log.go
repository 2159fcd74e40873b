package main

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"github.com/hookferry/hookferry/services/internal/cli/logmove"
	"github.com/hookferry/hookferry/services/internal/storage"
)

type logCommand struct {
	Copy   copyLog   `cmd:"" help:"Copy the delivery log to ClickHouse while the services run, and then read it from there."`
	Free   freeLog   `cmd:"" help:"Delete the log in PostgreSQL after a copy, and stop writing it there."`
	Revert revertLog `cmd:"" help:"Go back to PostgreSQL as the log's engine."`
}

type copyLog struct {
	Rate         int  `default:"10000" help:"The most events to copy in a second. Lower it to spare PostgreSQL."`
	FromStart    bool `help:"Copy again what an earlier run has copied."`
	Merge        bool `help:"Accept a ClickHouse database that already has this installation's deliveries."`
	storageFlags `embed:""`
}

func (*copyLog) Help() string {
	return "Start it before you give any replica --clickhouse-url. It says when to restart them, and waits for that. " +
		"If it is interrupted, run it again: it goes on where it was."
}

func (c *copyLog) Run(ctx context.Context) error {
	if err := within("rate", c.Rate, 1, 10_000_000); err != nil {
		return err
	}
	return c.move(ctx, true, func(m logmove.Mover, ctx context.Context) error {
		return m.Copy(ctx, logmove.CopyOptions{Rate: c.Rate, FromStart: c.FromStart, Merge: c.Merge})
	})
}

type freeLog struct {
	storageFlags `embed:""`
}

func (*freeLog) Help() string {
	return "It first checks that ClickHouse has all that PostgreSQL has. Afterwards you can no longer go back without loss."
}

func (c *freeLog) Run(ctx context.Context) error { return c.move(ctx, true, logmove.Mover.Free) }

type revertLog struct {
	AcceptEmptyLog bool `help:"Go back even though PostgreSQL no longer has the log."`
	databaseFlags  `embed:""`
}

func (*revertLog) Help() string {
	return "Until hookferry log free has run, it loses nothing. The replicas follow without a restart, and ClickHouse may be down."
}

func (c *revertLog) Run(ctx context.Context) error {
	flags := storageFlags{databaseFlags: c.databaseFlags}
	return flags.move(ctx, false, func(m logmove.Mover, ctx context.Context) error { return m.Revert(ctx, c.AcceptEmptyLog) })
}

func (f *storageFlags) move(ctx context.Context, needsClickHouse bool, step func(logmove.Mover, context.Context) error) error {
	database, err := f.requireStore()
	if err != nil {
		return err
	}
	defer database.Close()
	if needsClickHouse && f.ClickHouseURL == "" {
		return errors.New("--clickhouse-url is required")
	}
	if err := database.RequireSchema(ctx); err != nil {
		return err
	}
	mover := logmove.Mover{Store: database, Out: os.Stdout, Log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	if err = step(mover, storage.WithWorkload(ctx, storage.Jobs, "")); err != nil && ctx.Err() != nil {
		return errors.New("interrupted; run the command again to go on")
	}
	return err
}
