package controldb

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// JoinedTenantNames returns the names of up to limit tenants that have endpoints, separated by spaces. One text is read several times
// faster than as many rows.
func (s *Endpoints) JoinedTenantNames(ctx context.Context, limit int) (string, error) {
	return sqldb.QueryOne(ctx, s.db.Reader, sqldb.ScanValue[string], `SELECT coalesce(string_agg(tenant, ' '), '')
		FROM (SELECT DISTINCT tenant FROM endpoints WHERE deleted_at = 0 ORDER BY tenant LIMIT $1) AS named`, limit)
}
