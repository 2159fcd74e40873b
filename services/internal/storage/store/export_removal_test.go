package store

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Unguarded is the log as a replica that knows nothing of removals writes to it.
func Unguarded(s *Store) deliverylog.Log { return s.Log.(withoutRemoved).Log }

// Tamper runs a statement on the main database.
func Tamper(t *testing.T, s *Store, statement string) {
	t.Helper()
	require.NoError(t, sqldb.Exec(t.Context(), s.databases[0].Writer, statement))
}
