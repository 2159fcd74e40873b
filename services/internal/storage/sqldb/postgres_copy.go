package sqldb

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// COPY writes many rows to a page at once, and costs the server much less than INSERT ... ON CONFLICT. It fails on a key that is there,
// so a large insertion first looks its keys up, and copies only the new rows.

// minCopied is the fewest rows for which COPY is worth its round trips.
const minCopied = 200

// errCopyRefused means that the server refused a COPY, most likely because another writer has just added one of its keys.
var errCopyRefused = errors.New("the rows could not be copied")

// copyHeader begins COPY's binary format: a signature, no flags and no extension.
const copyHeader = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"

// copier inserts within one connection's transaction.
type copier struct {
	postgres
	conn *sql.Conn
}

// inBulk runs work in a transaction, and runs it again without COPY if the server refuses one.
func (p postgres) inBulk(ctx context.Context, work func(*sql.Tx, inserter) error) error {
	conn, err := p.pools.of(ctx).Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	err = InTransaction(ctx, conn, func(tx *sql.Tx) error { return work(tx, copier{p, conn}) })
	if errors.Is(err, errCopyRefused) {
		return InTransaction(ctx, conn, func(tx *sql.Tx) error { return work(tx, p) })
	}
	return err
}

func (c copier) insertAll(ctx context.Context, tx *sql.Tx, rows Insertion) error {
	if !rows.MostlyNew || rows.count() < minCopied {
		return c.postgres.insertAll(ctx, tx, rows)
	}
	keys, _ := rows.Columns[0].array(rows.all()).([]string)
	// The bounds spare the other partitions. The subqueries hide the keys from the planner, which would weigh each one.
	existing, err := QueryAll(ctx, tx, ScanValue[string], fmt.Sprintf(`SELECT %[2]s FROM %[1]s
		WHERE %[2]s = ANY((SELECT $1::text[])::text[]) AND %[2]s >= (SELECT $2::text) AND %[2]s <= (SELECT $3::text)`, rows.Table, rows.Columns[0].name),
		keys, slices.Min(keys), slices.Max(keys))
	if err != nil {
		return err
	}
	slices.Sort(existing)
	var fresh, known []int
	for row, key := range keys {
		if _, exists := slices.BinarySearch(existing, key); exists {
			known = append(known, row)
		} else {
			fresh = append(fresh, row)
		}
	}
	if err := c.copyRows(ctx, rows, fresh); err != nil {
		return err
	}
	return upsert(ctx, tx, rows, known)
}

func (c copier) copyRows(ctx context.Context, rows Insertion, which []int) error {
	if len(which) == 0 {
		return nil
	}
	err := c.conn.Raw(func(driverConn any) error {
		conn, direct := driverConn.(*stdlib.Conn)
		if !direct {
			conn = driverConn.(pooledConn).Conn
		}
		_, err := conn.Conn().PgConn().CopyFrom(ctx, &copyStream{rows: rows, left: which, ready: *bytes.NewBufferString(copyHeader)},
			"COPY "+rows.Table+" ("+rows.columnNames()+") FROM STDIN (FORMAT binary)")
		return err
	})
	if _, refused := errors.AsType[*pgconn.PgError](err); refused {
		return fmt.Errorf("%w: %w", errCopyRefused, err)
	}
	if err == nil && rows.OnNew != nil {
		for _, row := range which {
			rows.OnNew.Inserted(row)
		}
	}
	return err
}

// copyStream encodes rows as they are sent, so that a batch is not in memory twice. The driver's own encoder allocates for every value.
type copyStream struct {
	rows  Insertion
	left  []int
	ready bytes.Buffer
}

func (s *copyStream) Read(p []byte) (int, error) {
	for ; len(s.left) > 0 && s.ready.Len() < len(p); s.left = s.left[1:] {
		encoded := binary.BigEndian.AppendUint16(s.ready.AvailableBuffer(), uint16(len(s.rows.Columns)))
		for _, c := range s.rows.Columns {
			encoded = c.appendField(encoded, s.left[0])
		}
		s.ready.Write(encoded)
	}
	return s.ready.Read(p)
}
