//go:build integration

package keyqueue_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// largeQueue has 20,000 keys of one row, the key "long" with 20,000, and as many ended deliveries.
const largeQueue = `
	INSERT INTO queued_deliveries (delivery_id, endpoint_id, key_id, position, since, due_at, attempt, extra_attempts, record)
		SELECT 'd' || i, 'large', CASE WHEN i <= 20000 THEN 'long' ELSE 'k' || i END, i, i, i, 1, 0, convert_to(repeat('x', 200), 'UTF8')
		FROM generate_series(1, 40000) i;
	INSERT INTO queued_keys SELECT key_id, 'large', count(*), min(due_at), min(position), 2, 1 FROM queued_deliveries GROUP BY key_id;
	INSERT INTO ended_deliveries SELECT 'e' || i, 'large', i FROM generate_series(1, 20000) i;
	INSERT INTO key_queues VALUES ('large', 0, 40000, 20000, 40001, 1)`

// someRows returns rows of the long key and of short ones, which no other value of from shares.
func someRows(from int) (rows []keyqueue.Row) {
	for i := from; i < from+100; i++ {
		rows = append(rows,
			keyqueue.Row{DeliveryID: fmt.Sprint("d", i), EndpointID: "large", KeyID: "long", Attempt: 2, Record: []byte{1}},
			keyqueue.Row{DeliveryID: fmt.Sprint("d", 20000+i), EndpointID: "large", KeyID: fmt.Sprint("k", 20000+i), Attempt: 2, Record: []byte{1}})
	}
	return rows
}

func errorOf[T any](_ T, err error) error { return err }

func operationsOnALargeQueue(ctx context.Context, round int) map[string]func(*keyqueue.Store) error {
	from, now := 1+1000*round, time.Now()
	var deliveryIDs, keyIDs []string
	for _, row := range someRows(from + 900) {
		deliveryIDs, keyIDs = append(deliveryIDs, row.DeliveryID), append(keyIDs, row.KeyID)
	}
	apply := func(changes keyqueue.Changes) func(*keyqueue.Store) error {
		return func(q *keyqueue.Store) error { return errorOf(q.Apply(ctx, changes)) }
	}
	return map[string]func(*keyqueue.Store) error{
		"add":        apply(keyqueue.Changes{Add: someRows(from + 100_000)}),
		"reschedule": apply(keyqueue.Changes{Reschedule: someRows(from + 100)}),
		"remove":     apply(keyqueue.Changes{Remove: someRows(from)}),
		"end":        func(q *keyqueue.Store) error { return q.End(ctx, someRows(from+200)...) },
		"due": func(q *keyqueue.Store) error {
			_, _, err := q.Due(ctx, keyqueue.Want{EndpointID: "large", Now: now, Rows: 400, Bytes: 1 << 20, Run: 10})
			return err
		},
		"first attempts": func(q *keyqueue.Store) error {
			_, _, err := q.Due(ctx, keyqueue.Want{EndpointID: "large", Now: now, Rows: 400, Bytes: 1000, Run: 10, NoRetries: true})
			return err
		},
		"forget": func(q *keyqueue.Store) error { return errorOf(q.Forget(ctx, "large", now)) },
		"occupied": func(q *keyqueue.Store) error {
			_, _, err := q.Occupied(ctx, []string{"large", "other"}, 100)
			return err
		},
		"find":     func(q *keyqueue.Store) error { return errorOf(q.Find(ctx, deliveryIDs)) },
		"lines of": func(q *keyqueue.Store) error { return errorOf(q.LinesOf(ctx, keyIDs)) },
		"lines": func(q *keyqueue.Store) error {
			return errorOf(q.Lines(ctx, "large", storage.Page{Before: "30000_30000", Limit: 50}))
		},
		"summaries":     func(q *keyqueue.Store) error { return errorOf(q.Summaries(ctx, []string{"large"}, now)) },
		"ages":          func(q *keyqueue.Store) error { return errorOf(q.Ages(ctx, "", 200)) },
		"oldest":        func(q *keyqueue.Store) error { return errorOf(q.Oldest(ctx, "large", now, 200)) },
		"stalled":       func(q *keyqueue.Store) error { return errorOf(q.Stalled(ctx, "large", now, 200)) },
		"with due keys": func(q *keyqueue.Store) error { return errorOf(q.WithDueKeys(ctx, []string{"large"}, now)) },
		"none due": func(q *keyqueue.Store) error {
			return errorOf(q.Summaries(ctx, []string{"large", "other"}, time.UnixMilli(0)))
		},
	}
}

// A queue is empty most of the time, so that is what the statistics say when it suddenly grows.
func TestNoOperationReadsAllOfALargeQueue(t *testing.T) {
	ctx, url := t.Context(), storetest.PostgresURL(t)
	withStore := func(work func(*store.Store) error) {
		s, err := store.OpenPostgres(func() string { return url })
		require.NoError(t, err)
		require.NoError(t, work(s))
		require.NoError(t, s.Close())
	}
	withStore(func(s *store.Store) error { return s.Migrate(ctx) })
	conn, err := pgx.Connect(ctx, url)
	require.NoError(t, err)
	defer conn.Close(ctx)
	exec := func(statement string) { require.NoError(t, errorOf(conn.Exec(ctx, statement))) }
	// A connection reports what it has read when it closes.
	rowsRead := func() (rows int) {
		require.Eventually(t, func() bool {
			var others int
			return conn.QueryRow(ctx, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
				AND backend_type = 'client backend'`).Scan(&others) == nil && others == 0
		}, time.Minute, 5*time.Millisecond)
		exec(`SELECT pg_stat_force_next_flush()`)
		require.NoError(t, conn.QueryRow(ctx, `SELECT (SELECT sum(seq_tup_read) FROM pg_stat_user_tables) + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes)`).Scan(&rows))
		return rows
	}
	for _, table := range []string{"queued_deliveries", "queued_keys", "ended_deliveries", "key_queues"} {
		exec(`ALTER TABLE ` + table + ` SET (autovacuum_enabled = false)`)
	}
	const analyse = `ANALYZE queued_deliveries, queued_keys, ended_deliveries, key_queues`
	for round, state := range []struct{ name, statement string }{{"analysed empty", analyse + ";" + largeQueue}, {"analysed full", analyse}} {
		exec(state.statement)
		for name, operate := range operationsOnALargeQueue(ctx, round) {
			before := rowsRead()
			withStore(func(s *store.Store) error { return operate(s.KeyQueue) })
			assert.Less(t, rowsRead()-before, 8000, "rows read by %s, %s", name, state.name)
		}
	}
}
