//go:build integration

package redis

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func init() {
	servers["redis"] = func(t *testing.T) string {
		url := os.Getenv("HOOKFERRY_TEST_REDIS_URL")
		require.NotEmpty(t, url, "HOOKFERRY_TEST_REDIS_URL is not set; run make test-integration")
		return url
	}
}
