// Package store opens the database and puts the stores on it together. It also has the clean-up that spans several of them.
package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hookferry/hookferry/services/internal/storage/backlog"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog/sqllog"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Store is all that Hookferry keeps in SQL. Give a component only the parts that it uses.
type Store struct {
	*controldb.Tables
	Backlog *backlog.Store
	// KeyQueue shares the backlog's database.
	KeyQueue *keyqueue.Store
	Log      deliverylog.Log
	// ClickHouse is nil without UseClickHouse. Read and write through Log, which knows whether the log is there.
	ClickHouse *ClickHouse

	// router is nil on SQLite.
	router *logRouter
	// databases[0] is the main database. On SQLite, the backlog's file is a second one.
	databases []*sqldb.DB
}

// OpenPostgres validates the URL, which may change, as when a password is rotated. It does not connect until the first query.
func OpenPostgres(currentURL func() string) (*Store, error) {
	db, err := sqldb.OpenPostgres(currentURL)
	if err != nil {
		return nil, err
	}
	return newStore(db), nil
}

// OpenSQLite opens or creates the file at path. The backlog gets a second file beside it, so that parking does not wait for the projector.
func OpenSQLite(path string, fsync bool) (*Store, error) {
	db, err := sqldb.OpenSQLite(path, fsync)
	if err != nil {
		return nil, err
	}
	backlogDB, err := sqldb.OpenSQLiteBacklog(strings.TrimSuffix(path, ".db")+"-backlog.db", fsync)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return newStore(db, backlogDB), nil
}

func newStore(databases ...*sqldb.DB) *Store {
	tables := controldb.New(databases[0])
	waiting := databases[len(databases)-1]
	s := &Store{Tables: tables, Backlog: backlog.New(waiting), KeyQueue: keyqueue.New(waiting), databases: databases}
	inSQL := sqllog.New(databases[0])
	s.Log = withoutRemoved{inSQL, tables.Removals}
	if databases[0].IsPostgres() {
		s.router = &logRouter{location: tables.LogLocation, postgres: inSQL}
		s.Log = withoutRemoved{s.router, tables.Removals}
	}
	return s
}

// Migrate brings the schema up to date. Many processes may call it at once.
func (s *Store) Migrate(ctx context.Context) error {
	for _, db := range s.databases {
		if err := db.Migrate(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Schema compares the database's version with the binary's.
func (s *Store) Schema(ctx context.Context) (sqldb.Schema, error) { return s.databases[0].Schema(ctx) }

// RequireSchema returns an error if the database still needs a migration.
func (s *Store) RequireSchema(ctx context.Context) error {
	schema, err := s.Schema(ctx)
	if err == nil && !schema.Usable() {
		return fmt.Errorf("the schema is %s: run hookferry migrate", schema.Problem())
	}
	return err
}

// Privileges reads what the database role may do. It is for PostgreSQL only.
func (s *Store) Privileges(ctx context.Context) (sqldb.Privileges, error) {
	return s.databases[0].Privileges(ctx, sqllog.PartitionedTables())
}

// Close waits for running queries, and closes the connections.
func (s *Store) Close() (err error) {
	if s.HasClickHouse() {
		err = s.ClickHouse.Close()
	}
	for _, db := range s.databases {
		err = errors.Join(err, db.Close())
	}
	return err
}
