//go:build integration

package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/store"
)

func init() { Dialects["postgres"] = Postgres }

// Postgres returns a store in a database of its own.
func Postgres(tb testing.TB) *store.Store {
	tb.Helper()
	database := PostgresURL(tb)
	s, err := store.OpenPostgres(func() string { return database })
	require.NoError(tb, err)
	return migrated(tb, s)
}

// PostgresURL creates an empty database that is dropped when the test ends.
func PostgresURL(tb testing.TB) string {
	tb.Helper()
	serverURL := os.Getenv("HOOKFERRY_TEST_DATABASE_URL")
	require.NotEmpty(tb, serverURL, "HOOKFERRY_TEST_DATABASE_URL is not set; run make test-integration")
	run := func(statement string) {
		// The test's own context has ended by the time of the cleanup.
		ctx := context.Background()
		server, err := pgx.Connect(ctx, serverURL)
		require.NoError(tb, err)
		_, err = server.Exec(ctx, statement)
		require.NoError(tb, err)
		require.NoError(tb, server.Close(ctx))
	}
	name := "test_" + strings.ToLower(rand.Text())
	run("CREATE DATABASE " + name)
	tb.Cleanup(func() { run("DROP DATABASE " + name + " WITH (FORCE)") })

	database, err := url.Parse(serverURL)
	require.NoError(tb, err)
	database.Path = name
	return database.String()
}
