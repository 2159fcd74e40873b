package main

import (
	"context"
	"fmt"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

type migrateCommand struct {
	storageFlags `embed:""`
}

func (*migrateCommand) Help() string {
	return "It is safe to run while services are running, including older versions, and alongside another migrate. serve also migrates when it starts, unless it has --no-migrate."
}

func (c *migrateCommand) Run(ctx context.Context) error {
	database, err := c.requireStore()
	if err != nil {
		return err
	}
	defer database.Close()
	before, err := database.Schema(ctx)
	if err != nil {
		return err
	}
	if err := database.Migrate(ctx); err != nil {
		return err
	}
	location, err := database.LogLocation.Read(ctx)
	if err != nil {
		return err
	}
	if before.LacksLog && location.Stage.WritesPostgres() {
		fmt.Println(emptyTables)
	}
	reportMigration("The schema", before.Applied, before.Wanted)
	return migrateClickHouse(ctx, database, location)
}

const emptyTables = "The tables of the delivery log were missing, and are back but empty. Once api runs, fill them with hookferry repair rebuild."

// migrateClickHouse does not choose the log's engine, so it may run before a move has begun.
func migrateClickHouse(ctx context.Context, database *store.Store, location controldb.Location) error {
	if !database.HasClickHouse() {
		return location.Stage.Admit(false)
	}
	before, err := database.ClickHouse.Schema(ctx)
	if err != nil {
		return err
	}
	if err := database.ClickHouse.Migrate(ctx); err != nil {
		return err
	}
	if before.Applied == 0 && location.HasTables {
		fmt.Println("In ClickHouse: " + emptyTables)
	}
	reportMigration("ClickHouse's schema", before.Applied, before.Wanted)
	return nil
}

func reportMigration(schema string, applied, wanted int64) {
	switch {
	case applied < wanted:
		fmt.Printf("%s went from version %d to %d.\n", schema, applied, wanted)
	case applied > wanted:
		fmt.Printf("%s is at version %d, ahead of this binary's %d, which works with it.\n", schema, applied, wanted)
	default:
		fmt.Printf("%s is up to date, at version %d.\n", schema, applied)
	}
}
