package clickhouse

import (
	"context"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// systemDatabase is where a query runs if it must work before the client's own database exists.
const systemDatabase = "system"

// Table describes a ReplacingMergeTree: of the rows with one sorting key, a merge keeps that with the highest value in the column "version".
type Table struct {
	Name string
	// Columns is what stands between the brackets of CREATE TABLE, and Layout is what follows the engine.
	Columns, Layout string
}

// Migration returns the statements for one version of a schema. ClickHouse has neither locks nor transactions, so each statement must be
// safe to repeat, also at the same time in another process.
type Migration func(Topology) []string

// Topology is how the database's tables are replicated.
type Topology struct {
	Database string
	// Cluster is set if statements must name the servers to run on.
	Cluster string
	// SelfReplicating is true for a Replicated database and for ClickHouse Cloud, which spread statements and choose paths in Keeper.
	SelfReplicating bool
}

// OnCluster is the clause that follows the name in CREATE, or in an ALTER that a table does not replicate by itself.
func (t Topology) OnCluster() string {
	if t.Cluster == "" || t.SelfReplicating {
		return ""
	}
	return " ON CLUSTER `" + t.Cluster + "`"
}

// Create returns the statement that creates a table.
func (t Topology) Create(table Table) string {
	engine := "ReplacingMergeTree(version)"
	if t.SelfReplicating {
		engine = "Replicated" + engine
	} else if t.Cluster != "" {
		// The path names no shard, so every server of the cluster has the whole table.
		engine = fmt.Sprintf("ReplicatedReplacingMergeTree('/clickhouse/tables/hookferry/%s/%s', '{replica}', version)", t.Database, table.Name)
	}
	return fmt.Sprintf("CREATE TABLE IF NOT EXISTS `%s`.%s%s (%s) ENGINE = %s %s", t.Database, table.Name, t.OnCluster(), table.Columns, engine, table.Layout)
}

var versionTable = Table{Name: "schema_version", Columns: "version UInt64", Layout: "ORDER BY tuple()"}

// Schema compares the database's version with the binary's.
type Schema struct {
	// Applied is 0 if the database or its tables do not exist.
	Applied, Wanted int64
}

// Usable reports whether the binary can run on the schema. A newer schema is usable, because migrations only add.
func (s Schema) Usable() bool { return s.Applied >= s.Wanted }

// Problem says why the schema is not usable.
func (s Schema) Problem() string {
	return fmt.Sprintf("at version %d, and this binary needs %d", s.Applied, s.Wanted)
}

// Schema reads the database's version.
func (c *Client) Schema(ctx context.Context, migrations []Migration) (Schema, error) {
	applied, err := QueryOne(ctx, c, (*Row).Int, "SELECT max(version) FROM "+versionTable.Name, nil)
	if err != nil && !HasCode(err, UnknownDatabase, UnknownTable) {
		return Schema{}, fmt.Errorf("read the version of ClickHouse's schema: %w", err)
	}
	return Schema{Applied: applied, Wanted: int64(len(migrations))}, nil
}

// Migrate creates the database if it is missing, and applies the migrations that it lacks. Many processes may call it at once.
func (c *Client) Migrate(ctx context.Context, migrations []Migration) error {
	schema, err := c.Schema(ctx, migrations)
	if err != nil || schema.Usable() {
		return err
	}
	topology, err := c.prepareDatabase(ctx)
	for version := schema.Applied; version < schema.Wanted && err == nil; version++ {
		err = c.apply(ctx, append(migrations[version](topology), topology.Create(versionTable)), version+1)
	}
	if err != nil {
		return fmt.Errorf("migrate ClickHouse: %w", err)
	}
	return nil
}

func (c *Client) apply(ctx context.Context, statements []string, version int64) error {
	for _, statement := range statements {
		err := c.Exec(ctx, statement, nil)
		// Another process is creating the same replica.
		if HasCode(err, replicaAlreadyExists) && background.Sleep(ctx, time.Second) {
			err = c.Exec(ctx, statement, nil)
		}
		if err != nil {
			return err
		}
	}
	var row Batch
	row.UInt64(uint64(version))
	return c.Insert(ctx, versionTable.Name, row)
}

// prepareDatabase asks before it creates, so that a user whose database exists needs no right to create one.
func (c *Client) prepareDatabase(ctx context.Context) (Topology, error) {
	topology := Topology{Database: c.address.database, Cluster: c.address.cluster}
	var exists bool
	var args Arguments
	inspect := "SELECT engine IN ('Replicated', 'Shared') FROM system.databases WHERE name = " + args.String(topology.Database)
	scan := func(row *Row) { exists, topology.SelfReplicating = true, row.Bool() }
	if err := c.query(ctx, systemDatabase, inspect, args, scan); err != nil || exists {
		return topology, err
	}
	create := "CREATE DATABASE IF NOT EXISTS `" + topology.Database + "`" + topology.OnCluster()
	if err := c.write(ctx, asForm(systemDatabase, writeSettings(ctx), create, nil)); err != nil {
		return topology, fmt.Errorf("create the database %s: %w", topology.Database, err)
	}
	err := c.query(ctx, systemDatabase, inspect, args, scan)
	return topology, err
}
