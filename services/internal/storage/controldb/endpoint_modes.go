package controldb

import (
	"context"
	"database/sql"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

const (
	joinModes   = `LEFT JOIN endpoint_modes ON endpoint_modes.endpoint_id = id AND deleted_at = 0 `
	modeColumns = `kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes`
)

// modeRow is a row of endpoint_modes. Most endpoints have none, and then every field is null.
type modeRow struct {
	kind                                    sql.NullInt16
	ordered                                 sql.NullBool
	partition, maxEvents, maxWait, maxBytes sql.NullInt32
}

func (m *modeRow) copyTo(e *endpoint.Endpoint) {
	e.Kind, e.Ordered, e.Partition, e.Pinned = endpoint.Kind(m.kind.Int16), m.ordered.Bool, m.partition.Int32, m.partition.Valid
	e.Batch = endpoint.Batch{
		MaxEvents: int(m.maxEvents.Int32), MaxWait: time.Duration(m.maxWait.Int32) * time.Millisecond, MaxBytes: int(m.maxBytes.Int32),
	}
}

// saveMode stores e's kind, order and batches.
func saveMode(ctx context.Context, tx *sql.Tx, e *endpoint.Endpoint, isNew bool) error {
	partition := sql.NullInt32{Int32: e.Partition, Valid: e.Pinned || e.Ordered}
	if !isNew {
		if err := sqldb.Exec(ctx, tx, `DELETE FROM endpoint_modes WHERE endpoint_id = $1`, e.ID); err != nil {
			return err
		}
	}
	if e.Kind == endpoint.HTTP && !partition.Valid && !e.Batch.On() {
		return nil
	}
	return sqldb.Exec(ctx, tx, `INSERT INTO endpoint_modes (endpoint_id, `+modeColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		e.ID, int16(e.Kind), e.Ordered, partition, e.Batch.MaxEvents, e.Batch.MaxWait.Milliseconds(), e.Batch.MaxBytes)
}

// KindsInUse lists the kinds that partners' endpoints have.
func (s *Endpoints) KindsInUse(ctx context.Context) ([]endpoint.Kind, error) {
	return sqldb.QueryAll(ctx, s.db.Reader, sqldb.ScanFields(func(kind *endpoint.Kind) []any { return []any{kind} }),
		`SELECT DISTINCT coalesce(kind, 0) FROM endpoints `+joinModes+`WHERE deleted_at = 0 AND tenant <> $1 ORDER BY 1`, notice.Tenant)
}
