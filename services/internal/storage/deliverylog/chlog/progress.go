package chlog

import (
	"context"
	"fmt"

	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
)

// task is maintenance that looks only at the rows written since its last run, by whichever process.
type task string

const (
	folding          task = "fold tallies"
	purging          task = "purge removed bytes"
	expiringPayloads task = "expire payloads"
	closingDays      task = "close days"
)

// overlapSeconds is how far a run looks back before the start of the last. A row is dated when its insert begins, and seen once that ends,
// which the projector allows 30 seconds for. The rest is for the clocks of replicas.
const overlapSeconds = 90

// run is one run of a task. Its times are the server's, in Unix milliseconds.
type run struct {
	task task
	// lastBegan is 0 before the first run.
	began, lastBegan int64
	// detail is whatever the last run left for this one, and then what this one leaves for the next.
	detail string
}

func (l *Log) begin(ctx context.Context, t task) (run, error) {
	scan := func(row *clickhouse.Row) run { return run{t, row.Int(), row.Int(), row.Text()} }
	r, err := clickhouse.QueryOne(ctx, l.db, scan, `SELECT toUnixTimestamp64Milli(now64()), max(version), argMax(detail, version) FROM progress WHERE task = '`+string(t)+`'`, nil)
	if err != nil {
		return r, fmt.Errorf("begin to %s: %w", t, err)
	}
	return r, nil
}

func (l *Log) finish(ctx context.Context, r run) error {
	var batch clickhouse.Batch
	batch.Text(string(r.task))
	batch.Text(r.detail)
	batch.UInt64(uint64(r.began))
	return l.db.Insert(ctx, progressTable.Name, batch)
}

// writtenSinceLast is the condition that the last run may not have seen a row.
func (r run) writtenSinceLast() string {
	return fmt.Sprintf("written >= toDateTime(%d)", max(0, r.lastBegan/1000-overlapSeconds))
}

// writtenSinceLast is the same for a query outside the task.
func writtenSinceLast(t task) string {
	return fmt.Sprintf(`written >= (SELECT toDateTime(greatest(intDiv(max(version), 1000) - %d, 0)) FROM progress WHERE task = '%s')`, overlapSeconds, t)
}
