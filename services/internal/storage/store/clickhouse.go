package store

import (
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog/chlog"
)

// ClickHouse is a delivery log in ClickHouse. It has its own schema, which Store.Migrate leaves alone.
type ClickHouse = chlog.Log

var _ deliverylog.Log = (*ClickHouse)(nil)

// OpenClickHouse validates the URL, whose password may change, and the files. It does not connect until the first query.
func OpenClickHouse(currentURL func() string, files tlsdial.Files) (*ClickHouse, error) {
	client, err := clickhouse.Open(currentURL, files)
	if err != nil {
		return nil, err
	}
	return chlog.New(client), nil
}

// UseClickHouse gives a store on PostgreSQL a second engine, which it closes with itself. Call it before any query.
func (s *Store) UseClickHouse(log *ClickHouse) { s.ClickHouse, s.router.clickHouse = log, log }

// HasClickHouse reports whether UseClickHouse was called.
func (s *Store) HasClickHouse() bool { return s.ClickHouse != nil }
