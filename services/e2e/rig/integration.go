//go:build integration

package rig

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// Stack names what the system runs on.
const Stack = "serve on Apache Kafka, Redis and PostgreSQL"

func commands(tb testing.TB) [][]string {
	tb.Helper()
	backEnds := []string{
		"--kafka-brokers=" + setting(tb, "HOOKFERRY_TEST_KAFKA_BROKERS"),
		"--redis-url=" + setting(tb, "HOOKFERRY_TEST_REDIS_URL"),
		"--database-url=" + storetest.PostgresURL(tb),
		"--allow-networks=127.0.0.0/8",
	}
	switch engine := os.Getenv("HOOKFERRY_TEST_LOG"); engine {
	case "clickhouse":
		backEnds = append(backEnds, ClickHouseFlag(tb))
	case "", "postgres":
	default:
		tb.Fatalf("HOOKFERRY_TEST_LOG must be postgres or clickhouse, not %q", engine)
	}
	var all [][]string
	for _, service := range Services {
		all = append(all, append([]string{"serve", service}, backEnds...))
	}
	return all
}

// ClickHouseFlag makes a system keep its log in an empty database of its own. With HOOKFERRY_TEST_LOG=clickhouse, every system gets it.
func ClickHouseFlag(tb testing.TB) string {
	tb.Helper()
	return "--clickhouse-url=" + storetest.ClickHouseURL(tb)
}

func setting(tb testing.TB, name string) string {
	tb.Helper()
	require.NotEmpty(tb, os.Getenv(name), "%s is not set; run make test-integration", name)
	return os.Getenv(name)
}
