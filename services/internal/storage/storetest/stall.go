package storetest

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"modernc.org/sqlite"

	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// Stalling is a SQLite store in which a test can make queries hang.
type Stalling struct {
	*store.Store
	// DB is a separate connection pool to the same file.
	DB *sql.DB

	path    string
	stalled atomic.Int64
	limit   int64
	resumed <-chan struct{}
}

// stalling maps a file's path to its Stalling, because the driver's SQL functions are global.
var stalling sync.Map

func init() {
	sqlite.MustRegisterScalarFunction("stall", 1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		found, _ := stalling.Load(args[0])
		if s := found.(*Stalling); s.stalled.Add(1) <= s.limit {
			<-s.resumed
		}
		return "", nil
	})
}

// NewStalling returns a store in a temporary folder.
func NewStalling(tb testing.TB) *Stalling {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "test.db")
	s, err := store.OpenSQLite(path, false)
	require.NoError(tb, err)
	migrated(tb, s)
	db, err := sql.Open("sqlite", "file:"+path+"?_pragma=busy_timeout(10000)")
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, db.Close()) })
	return &Stalling{Store: s, DB: db, path: path}
}

// StallSearches makes the given number of log searches by endpoint hang until the test ends.
func (s *Stalling) StallSearches(tb testing.TB, queries int) {
	tb.Helper()
	// SQLite evaluates a LIMIT even if there are no rows, and -1 means no limit.
	s.stall(tb, queries, "streams", `SELECT * FROM quick LIMIT length(stall('%s')) - 1`)
}

// StallErasures makes the next query for erased tenants hang until the test ends.
func (s *Stalling) StallErasures(tb testing.TB) {
	tb.Helper()
	s.stall(tb, 1, "erasures", `SELECT tenant || stall('%s') AS tenant, erased_at, purged_at FROM quick`)
}

// stall replaces a table with a view that calls the SQL function stall.
func (s *Stalling) stall(tb testing.TB, queries int, table, view string) {
	tb.Helper()
	s.limit, s.resumed = int64(queries), tb.Context().Done()
	stalling.Store(s.path, s)
	_, err := s.DB.ExecContext(tb.Context(),
		fmt.Sprintf(`ALTER TABLE %[1]s RENAME TO quick; CREATE VIEW %[1]s AS %[2]s`, table, fmt.Sprintf(view, s.path)))
	require.NoError(tb, err)
}

// WaitForStalled returns once the given number of queries hang.
func (s *Stalling) WaitForStalled(tb testing.TB, queries int) {
	tb.Helper()
	require.Eventually(tb, func() bool { return s.stalled.Load() >= int64(queries) }, time.Minute, time.Millisecond)
}
