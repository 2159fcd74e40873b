package sqldb

import (
	"context"
	"database/sql"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/tuning"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// longQuery is how long a query runs before the process gets an extra thread for it, as Go does by itself for a long call into C. The
// driver is pure Go, so slow queries would keep all threads busy, and each step of a delivery would wait 10 ms to be scheduled.
const longQuery = 20 * time.Millisecond

// querySQLite runs a query that may be slow. SQLite runs inside this process, so the query must not starve other goroutines.
func querySQLite(conn Querier, ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if storage.CallerOf(ctx).Workload == storage.Reads {
		// The driver interrupts nothing after the first row, so all the work must come before it.
		query = "WITH result AS MATERIALIZED (" + query + ") SELECT * FROM result"
	}
	added := make(chan struct{})
	long := time.AfterFunc(longQuery, func() {
		tuning.AddThreads(1)
		close(added)
	})
	defer func() {
		if !long.Stop() {
			<-added
			tuning.AddThreads(-1)
		}
	}()
	return conn.QueryContext(ctx, query, args...)
}
