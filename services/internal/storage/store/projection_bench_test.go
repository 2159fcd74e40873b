//go:build integration && linux

package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog/sqllog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// load is how deliveries reach the projector.
type load struct {
	name              string
	deliveries, batch int
	// behind is how many events later a result is logged. Those that miss their event's batch update their row.
	behind int
}

// BenchmarkProject reports the disk and the CPU that a delivery of 1 KiB takes, with 100 tenants. PostgreSQL must run on this host.
// Run it with -benchtime 1x.
func BenchmarkProject(b *testing.B) {
	for _, l := range []load{{"flood", 60_000, 4000, 400}, {"backlog", 60_000, 4000, 8000}, {"100 a second", 10_000, 50, 1}} {
		for _, form := range []string{"plain", "packed"} {
			b.Run("postgres/"+l.name+"/"+form, func(b *testing.B) {
				url := PostgresURL(b)
				db, err := sqldb.OpenPostgres(func() string { return url })
				require.NoError(b, err)
				l.measure(b, db, form, `SELECT pg_database_size(current_database())`)
			})
			b.Run("sqlite/"+l.name+"/"+form, func(b *testing.B) {
				db, err := sqldb.OpenSQLite(filepath.Join(b.TempDir(), "test.db"), false)
				require.NoError(b, err)
				l.measure(b, db, form, `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`)
			})
		}
	}
}

func (l load) batches() (all [][]*hookferryv1.LogEntry) {
	traffic := NewTraffic(100)
	var entries, results []*hookferryv1.LogEntry
	for i := range l.deliveries {
		queued, delivered := traffic.Next(Noon.Add(time.Duration(i) * time.Second / time.Duration(2*l.batch)))
		if entries, results = append(entries, queued), append(results, delivered); i >= l.behind {
			entries, results = append(entries, results[0]), results[1:]
		}
	}
	return slices.Collect(slices.Chunk(append(entries, results...), 2*l.batch))
}

func (l load) measure(b *testing.B, db *sqldb.DB, form, sizeQuery string) {
	defer db.Close()
	require.NoError(b, db.Migrate(b.Context()))
	if form == "plain" {
		require.NoError(b, sqldb.Exec(b.Context(), db.Writer, `UPDATE log_format SET packed_from = $1`, Noon.Add(Day).UnixMilli()))
	}
	log, batches := sqllog.New(db), l.batches()
	_, err := log.Expire(b.Context(), Noon, Retention)
	require.NoError(b, err)
	size := func() int64 {
		bytes, err := sqldb.QueryOne(b.Context(), db.Reader, sqldb.ScanValue[int64], sizeQuery)
		require.NoError(b, err)
		return bytes
	}
	bytes, own, server := size(), ownCPU(b), serverCPU(b, db)
	for _, batch := range batches {
		require.NoError(b, log.Project(b.Context(), batch))
	}
	each := float64(l.deliveries)
	b.ReportMetric(float64((ownCPU(b)-own).Microseconds())/each, "own-µs")
	b.ReportMetric(float64((serverCPU(b, db)-server).Microseconds())/each, "server-µs")
	b.ReportMetric(float64(size()-bytes)/each, "bytes")
	b.ReportMetric(0, "ns/op")
}

func ownCPU(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// serverCPU counts the processes that serve the database's connections, and not those that write in the background.
func serverCPU(b *testing.B, db *sqldb.DB) (total time.Duration) {
	if !db.IsPostgres() {
		return 0
	}
	processes, err := sqldb.QueryAll(b.Context(), db.Reader, sqldb.ScanValue[int64],
		`SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'`)
	require.NoError(b, err)
	for _, pid := range processes {
		stats, err := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", pid))
		require.NoError(b, err)
		var running time.Duration
		_, err = fmt.Sscan(string(stats), &running)
		require.NoError(b, err)
		total += running
	}
	return total
}
