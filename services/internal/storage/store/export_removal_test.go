package store

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Unguarded is the log as a replica that knows nothing of removals writes to it.
func Unguarded(s *Store) deliverylog.Log { return s.Log.(withoutRemoved).Log }

// StoredAttempts is the bytes of the attempts that did not deliver, as they are stored.
func StoredAttempts(t *testing.T, s *Store) string {
	t.Helper()
	cells, err := sqldb.QueryAll(t.Context(), s.databases[0].Reader, sqldb.ScanValue[[]byte],
		`SELECT attempt FROM attempts UNION ALL SELECT response FROM attempts`)
	require.NoError(t, err)
	return string(bytes.Join(cells, nil))
}

// Tamper runs a statement on the main database.
func Tamper(t *testing.T, s *Store, statement string) {
	t.Helper()
	require.NoError(t, sqldb.Exec(t.Context(), s.databases[0].Writer, statement))
}
