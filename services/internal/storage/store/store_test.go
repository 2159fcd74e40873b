package store_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// migrateAtOnce migrates an empty database through each of the stores.
func migrateAtOnce(t *testing.T, stores ...*store.Store) {
	t.Helper()
	var migrating errgroup.Group
	for _, s := range stores {
		migrating.Go(func() error { return s.Migrate(t.Context()) })
	}
	require.NoError(t, migrating.Wait())
	assert.EqualValues(t, 1, CreateEndpoint(t, stores[0], "acme", Noon).Revision)
}

func TestSQLiteIsMigratedOnceAndSurvivesReopening(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd name?#%.db")
	s, err := store.OpenSQLite(path, true)
	require.NoError(t, err)
	migrateAtOnce(t, s, s, s)
	require.NoError(t, s.Close())
	require.FileExists(t, path)

	s, err = store.OpenSQLite(path, false)
	require.NoError(t, err)
	require.NoError(t, s.Migrate(t.Context()))
	assert.EqualValues(t, 2, CreateEndpoint(t, s, "acme", Noon).Revision)
	require.NoError(t, s.Close())
}

func TestBadPostgresURLIsNotQuoted(t *testing.T) {
	_, err := store.OpenPostgres(func() string { return "postgres://user:hunter2@127.0.0.1:port/db" })
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestBadTLSSettingInAPostgresURLIsNamed(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "ca.pem")
	for query, named := range map[string]string{"sslmode=verify-full&sslrootcert=" + missing: missing, "sslmode=verify": "sslmode"} {
		_, err := store.OpenPostgres(func() string { return "postgres://user:hunter2@127.0.0.1/db?" + query })
		require.ErrorContains(t, err, named)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
