package controldb

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// A corrected letter has the payload of the event that was published in its place, often under another tenant or id. So it loses that
// payload when the event does.

// MarkCorrected notes that an event was published in a letter's place.
func (s *DeadLetters) MarkCorrected(ctx context.Context, id string, e topics.DeadEvent, now time.Time) error {
	return sqldb.Exec(ctx, s.db.Writer, `UPDATE dead_letters SET republished_at = $1, corrected_event_id = $2, corrected_tenants = $3 WHERE id = $4`,
		now.UnixMilli(), e.ID, joinTenants(e.Tenants), id)
}

// correctedFor is the condition that a letter was corrected for the tenant that is bound to a parameter.
func correctedFor(parameter string) string {
	return `corrected_event_id <> '' AND replace(corrected_tenants, ',' || CAST(` + parameter + ` AS text) || ',', ',') <> corrected_tenants`
}

// eraseCorrections keeps the empty rows, because a rebuild would bring a deleted one back: its record does not name the tenant.
func (s *DeadLetters) eraseCorrections(ctx context.Context, e storage.Erasure) error {
	// Appending '' keeps the planner to the index of corrected letters.
	corrected := `id IN (SELECT id FROM dead_letters WHERE ` + correctedFor(`$1`) + ` AND id || '' < $2)`
	args := sqldb.Arguments{e.Tenant, e.FirstKeptRef()}
	if err := s.removePayloadsWhere(ctx, corrected, args); err != nil {
		return err
	}
	return sqldb.Exec(ctx, s.db.Writer, `UPDATE dead_letters SET corrected_event_id = '', corrected_tenants = '',
		event_id = CASE WHEN tenant = '' THEN '' ELSE event_id END WHERE `+corrected, args...)
}
