//go:build chaos && linux

package chaos

import (
	"database/sql"
	"slices"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// logRow is what the log says of one event.
type logRow struct {
	deliveries int
	delivery   uint32
	status     delivery.Status
	attempts   int32
}

// openLog reads the database directly, because paging through a million deliveries in the API would take minutes.
func openLog(t *testing.T, driver, source string) *sql.DB {
	database, err := sql.Open(driver, source)
	require.NoError(t, err)
	// An idle connection would be broken after PostgreSQL crashes.
	database.SetMaxIdleConns(0)
	t.Cleanup(func() { require.NoError(t, database.Close()) })
	return database
}

func (r *run) countPending() (count int) {
	require.NoError(r.t, r.database.QueryRowContext(r.t.Context(), `SELECT count(*) FROM deliveries WHERE status = $1`, int(delivery.Pending)).Scan(&count))
	return count
}

// readLog returns one row for each of recorder.entries, in the same order.
func (r *run) readLog(events int) []logRow {
	rows, err := r.database.QueryContext(r.t.Context(),
		`SELECT e.event_id, d.endpoint_id, d.id, d.status, d.attempt_count FROM deliveries d JOIN events e ON e.ref = d.event_ref`)
	require.NoError(r.t, err)
	defer rows.Close()
	log := make([]logRow, events)
	targets := map[string]*target{}
	for _, to := range slices.Concat(r.receivers.targets[:]...) {
		targets[to.id] = to
	}
	for rows.Next() {
		var eventID int
		var endpointID, id string
		var row logRow
		require.NoError(r.t, rows.Scan(&eventID, &endpointID, &id, &row.status, &row.attempts))
		number := targets[endpointID].number(eventID)
		require.Less(r.t, number, events, "the log has an event that was never published")
		row.deliveries, row.delivery = log[number].deliveries+1, fingerprint(id)
		log[number] = row
	}
	require.NoError(r.t, rows.Err())
	return log
}
