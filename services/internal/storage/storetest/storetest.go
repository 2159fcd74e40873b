// Package storetest gives tests an empty, migrated store.
package storetest

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// Dialects opens a store on each database that this build of the tests has. The integration tag adds PostgreSQL.
var Dialects = map[string]func(testing.TB) *store.Store{"sqlite": SQLite}

// SQLite returns a store in a temporary folder.
func SQLite(tb testing.TB) *store.Store {
	tb.Helper()
	s, err := store.OpenSQLite(filepath.Join(tb.TempDir(), "test.db"), false)
	require.NoError(tb, err)
	return migrated(tb, s)
}

func migrated(tb testing.TB, s *store.Store) *store.Store {
	tb.Helper()
	tb.Cleanup(func() { require.NoError(tb, s.Close()) })
	require.NoError(tb, s.Migrate(tb.Context()))
	return s
}
