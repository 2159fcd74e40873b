// Package chlog keeps the delivery log in ClickHouse. Its exported methods are described at deliverylog.Log.
//
// Events, deliveries and their indexes are all rows of the table "log", so that Project is one insert. Nothing is updated in place: a
// reader combines whatever rows it finds, and never relies on a merge. docs/develop/delivery-log.md has the layout and its reasons.
package chlog

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
)

// Log implements deliverylog.Log.
type Log struct {
	db      *clickhouse.Client
	openDay atomic.Pointer[openDay]
	extent  atomic.Pointer[extent]
}

// New returns the log in db. It runs no query.
func New(db *clickhouse.Client) *Log { return &Log{db: db} }

// Migrate creates the database and the tables. Many processes may call it at once.
func (l *Log) Migrate(ctx context.Context) error { return l.db.Migrate(ctx, migrations) }

// Schema compares the database's version with the binary's.
func (l *Log) Schema(ctx context.Context) (clickhouse.Schema, error) {
	return l.db.Schema(ctx, migrations)
}

// RequireSchema returns an error if the database still needs a migration.
func (l *Log) RequireSchema(ctx context.Context) error {
	schema, err := l.Schema(ctx)
	if err == nil && !schema.Usable() {
		return fmt.Errorf("ClickHouse's schema is %s: run hookferry migrate", schema.Problem())
	}
	return err
}

// Ping checks that the server answers and takes the login.
func (l *Log) Ping(ctx context.Context) error { return l.db.Ping(ctx) }

// Diagnose reads what an operator should know about the server.
func (l *Log) Diagnose(ctx context.Context) (clickhouse.Diagnosis, error) {
	return l.db.Diagnose(ctx, logTable.Name)
}

// Close closes the connections.
func (l *Log) Close() error { return l.db.Close() }
