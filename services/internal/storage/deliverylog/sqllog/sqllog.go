// Package sqllog keeps the delivery log in SQLite or PostgreSQL. Its exported methods are described at deliverylog.Log.
package sqllog

import (
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Log implements deliverylog.Log.
type Log struct {
	db      *sqldb.DB
	dialect dialect
}

// New does not connect.
func New(db *sqldb.DB) *Log {
	if db.IsPostgres() {
		return &Log{db, postgres{db}}
	}
	return &Log{db, sqlite{db}}
}

// PartitionedTables names the tables that PostgreSQL partitions by day.
func PartitionedTables() (names []string) {
	for _, table := range agingTables {
		names = append(names, table.name)
	}
	return names
}
