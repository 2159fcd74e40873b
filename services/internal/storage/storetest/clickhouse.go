//go:build integration

package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

func init() {
	OtherEngines["clickhouse"] = func(tb testing.TB) deliverylog.Log { return ClickHouse(tb) }
}

// ClickHouse returns a log in a database of its own.
func ClickHouse(tb testing.TB) *store.ClickHouse {
	tb.Helper()
	return ClickHouseAt(tb, ClickHouseURL(tb))
}

// ClickHouseAt returns the log in a database, after migrating it.
func ClickHouseAt(tb testing.TB, databaseURL string) *store.ClickHouse {
	tb.Helper()
	log, err := store.OpenClickHouse(func() string { return databaseURL }, tlsdial.Files{})
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, log.Close()) })
	require.NoError(tb, log.Migrate(tb.Context()))
	return log
}

// ClickHouseURL creates an empty database that is dropped when the test ends.
func ClickHouseURL(tb testing.TB) string {
	tb.Helper()
	serverURL := os.Getenv("HOOKFERRY_TEST_CLICKHOUSE_URL")
	require.NotEmpty(tb, serverURL, "HOOKFERRY_TEST_CLICKHOUSE_URL is not set; run make test-integration")
	server, name := ClickHouseClient(tb, serverURL), "test_"+strings.ToLower(rand.Text())
	require.NoError(tb, server.Exec(tb.Context(), "CREATE DATABASE "+name, nil))
	// The test's own context has ended by the time of the cleanup.
	tb.Cleanup(func() {
		require.NoError(tb, server.Exec(context.Background(), "DROP DATABASE IF EXISTS "+name+" SYNC", nil))
	})

	database, err := url.Parse(serverURL)
	require.NoError(tb, err)
	database.Path = name
	return database.String()
}
