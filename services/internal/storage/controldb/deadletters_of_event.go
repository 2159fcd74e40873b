package controldb

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// WithEventID lists, newest first and without their records, a tenant's dead letters that have an event id.
func (s *DeadLetters) WithEventID(ctx context.Context, tenant, eventID string, limit int) ([]DeadLetter, error) {
	// Each half is one range of the index, which an OR would not be.
	query := selectDeadLetters + `WHERE id IN (SELECT id FROM dead_letters WHERE tenant = $2 AND event_id = $3
		UNION SELECT id FROM dead_letters WHERE ` + listHas(`$2`) + ` AND event_id = $3) ORDER BY id || '' DESC LIMIT $4`
	return sqldb.QueryAll(ctx, s.db.Reader, scanDeadLetter, query, 0, tenant, eventID, limit)
}
