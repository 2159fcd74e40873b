package controldb

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

const (
	// An earlier release that deletes an endpoint leaves its shape behind, so a tombstone is not joined.
	endpointsWithShapes = `endpoints LEFT JOIN endpoint_shapes ON endpoint_shapes.endpoint_id = id AND deleted_at = 0 `
	versionColumn       = `coalesce(payload_version, '')`
)

// saveShape stores e's payload version and transform.
func saveShape(ctx context.Context, tx *sql.Tx, e *endpoint.Endpoint) error {
	if e.PayloadVersion == "" && e.Transform == "" {
		return sqldb.Exec(ctx, tx, `DELETE FROM endpoint_shapes WHERE endpoint_id = $1`, e.ID)
	}
	return sqldb.Exec(ctx, tx, `INSERT INTO endpoint_shapes (endpoint_id, payload_version, transform) VALUES ($1, $2, $3)
		ON CONFLICT (endpoint_id) DO UPDATE SET payload_version = excluded.payload_version, transform = excluded.transform`,
		e.ID, e.PayloadVersion, e.Transform)
}

// removeStrayShapes removes the shapes and modes of the endpoints that an earlier release deleted.
func (s *Endpoints) removeStrayShapes(ctx context.Context) error {
	for _, table := range []string{"endpoint_shapes", "endpoint_modes"} {
		err := sqldb.Exec(ctx, s.db.Writer, `DELETE FROM `+table+`
			WHERE NOT EXISTS (SELECT 1 FROM endpoints WHERE id = endpoint_id AND deleted_at = 0)`)
		if err != nil {
			return fmt.Errorf("remove deleted endpoints from %s: %w", table, err)
		}
	}
	return nil
}
