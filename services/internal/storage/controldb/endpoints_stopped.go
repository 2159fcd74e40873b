package controldb

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Stopped lists up to limit endpoints that are disabled or paused, from the one that stopped last.
func (s *Endpoints) Stopped(ctx context.Context, limit int) ([]*endpoint.Endpoint, error) {
	// The condition and the order are those of the index endpoints_stopped.
	return sqldb.QueryAll(ctx, s.db.Reader, scanEndpoint, selectEndpoints+`WHERE deleted_at = 0 AND (disabled_reason <> '' OR paused_at > 0)
		ORDER BY (CASE WHEN disabled_at > paused_at THEN disabled_at ELSE paused_at END) DESC LIMIT $1`, limit)
}
