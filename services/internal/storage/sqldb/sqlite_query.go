package sqldb

import (
	"context"
	"database/sql"
	"runtime"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
)

// longQuery is how long a query runs before the process gets an extra thread for it.
const longQuery = 20 * time.Millisecond

// querySQLite runs a query that may be slow. SQLite runs inside this process, so the query must not starve other goroutines.
func querySQLite(conn Querier, ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if storage.CallerOf(ctx).Workload == storage.Reads {
		// The driver interrupts nothing after the first row, so all the work must come before it.
		query = "WITH result AS MATERIALIZED (" + query + ") SELECT * FROM result"
	}
	added := make(chan struct{})
	long := time.AfterFunc(longQuery, func() {
		addThreads(1)
		close(added)
	})
	defer func() {
		if !long.Stop() {
			<-added
			addThreads(-1)
		}
	}()
	return conn.QueryContext(ctx, query, args...)
}

var threadsMu sync.Mutex

// addThreads changes GOMAXPROCS, to do what Go does by itself during a long call into C. The driver is pure Go, so on two cores two slow
// queries would keep both threads busy, and each step of a delivery would wait 10 ms to be scheduled.
func addThreads(count int) {
	threadsMu.Lock()
	defer threadsMu.Unlock()
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + count)
}
