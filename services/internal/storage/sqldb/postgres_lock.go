package sqldb

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
)

// The advisory locks, apart from the migrator's. Add new ones at the end, because replicas of two releases share the numbers.
const (
	// PartitionsLock is held while a process changes partitions.
	PartitionsLock = 0x686f6f6b + iota
	// IndexLock is held while a process builds an index.
	IndexLock
	// webRolesLock is needed because PostgreSQL fails one of two simultaneous changes to a table's privileges.
	webRolesLock
	// PayloadsLock is held while a process expires payloads.
	PayloadsLock
	// KeyQueueLock is held while a process ends the queued deliveries that will never be sent.
	KeyQueueLock
)

const (
	// lockHeartbeat keeps the lock's transaction from counting as abandoned, on the server and in a pooler.
	lockHeartbeat = time.Second
	// lockHeartbeatTimeout stops the work before the server gives the lock to another process.
	lockHeartbeatTimeout = 45 * time.Second
)

// WithLock runs work while it holds an advisory lock, or reports that another process holds it. If the lock is lost, work's context ends.
// It is for PostgreSQL only.
//
// A pooler does not keep a session's locks with its client, so an open transaction holds this one, on a connection of its own.
func (db *DB) WithLock(ctx context.Context, lock int64, work func(context.Context) error) (locked bool, err error) {
	holder := sql.OpenDB(db.dialect.(postgres).connector)
	defer holder.Close()
	tx, err := holder.BeginTx(ctx, nil)
	if err != nil {
		return false, err
	}
	defer func() { _ = tx.Rollback() }()
	if locked, err = QueryOne(ctx, tx, ScanValue[bool], `SELECT pg_try_advisory_xact_lock($1)`, lock); err != nil || !locked {
		return false, err
	}
	// This releases the snapshot of the query that took the lock, before work can come to wait for it.
	if err := heartbeat(ctx, tx); err != nil {
		return false, err
	}
	group, held := errgroup.WithContext(ctx)
	finished := make(chan struct{})
	group.Go(func() error {
		defer close(finished)
		return work(held)
	})
	group.Go(func() error { return keepLock(ctx, tx, finished) })
	return true, group.Wait()
}

// keepLock sends heartbeats until the work has finished.
func keepLock(ctx context.Context, tx *sql.Tx, finished <-chan struct{}) error {
	for {
		select {
		case <-finished:
			return nil
		case <-time.After(lockHeartbeat):
		}
		if err := heartbeat(ctx, tx); err != nil {
			return err
		}
	}
}

// heartbeat must take no snapshot, as even an empty SELECT would. If CREATE INDEX CONCURRENTLY sees one, it waits for the transaction to
// end, and the transaction waits for the index.
func heartbeat(ctx context.Context, tx *sql.Tx) error {
	ctx, cancel := context.WithTimeout(ctx, lockHeartbeatTimeout)
	defer cancel()
	if err := Exec(ctx, tx, `SET LOCAL lock_timeout = 0`); err != nil {
		return fmt.Errorf("lost the lock: %w", err)
	}
	return nil
}
