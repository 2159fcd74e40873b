// Package sqllog keeps the delivery log in SQLite or PostgreSQL. Its exported methods are described at deliverylog.Log.
//
// A stream is one endpoint's deliveries of one event type. The table "streams" lists them, and each is a range of one index, so a search
// by endpoint or by type merges the streams that it covers.
//
// projection.go writes entries, in the forms that format.go describes. search.go, find.go, grep.go and missed.go read. retention.go removes
// old rows, and payload_expiry.go old payloads.
package sqllog

import (
	"sync/atomic"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Log implements deliverylog.Log.
type Log struct {
	db      *sqldb.DB
	dialect dialect
	format  atomic.Pointer[format]
	// hasAllTotals is set once backfillTotals has nothing left to do.
	hasAllTotals atomic.Bool
}

// New returns the log in db. It runs no query.
func New(db *sqldb.DB) *Log {
	if db.IsPostgres() {
		return &Log{db: db, dialect: postgres{db}}
	}
	return &Log{db: db, dialect: sqlite{db}}
}

// PartitionedTables names the tables that PostgreSQL partitions by day.
func PartitionedTables() (names []string) {
	for _, table := range expiringTables {
		names = append(names, table.name)
	}
	return names
}
