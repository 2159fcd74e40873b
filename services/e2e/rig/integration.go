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
	var all [][]string
	for _, service := range Services {
		all = append(all, append([]string{"serve", service}, backEnds...))
	}
	return all
}

func setting(tb testing.TB, name string) string {
	tb.Helper()
	require.NotEmpty(tb, os.Getenv(name), "%s is not set; run make test-integration", name)
	return os.Getenv(name)
}
