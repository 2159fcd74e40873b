//go:build linux

package server

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// ClickHouse is the engine behind the tests' HTTP front.
type ClickHouse struct {
	*Process
	Address string
}

// ClickHousePassword is that of the server's one user.
const ClickHousePassword = "password-of-clickhouse"

// NewClickHouse does not start the server.
func NewClickHouse(t *testing.T) *ClickHouse {
	packages, front := os.Getenv("HOOKFERRY_TEST_CLICKHOUSE_PACKAGES"), os.Getenv("HOOKFERRY_TEST_CLICKHOUSE_SERVER")
	require.NotEmpty(t, front, "HOOKFERRY_TEST_CLICKHOUSE_SERVER is not set; run the test under .ci/with-services")
	s := &ClickHouse{Process: New(t, "Ready for connections", syscall.SIGKILL), Address: rig.FreeAddress(t)}
	_, port, _ := strings.Cut(s.Address, ":")
	s.Args = []string{"env", "PYTHONPATH=" + packages, "python3", front, s.Folder + "/data", port, "hookferry:" + ClickHousePassword}
	return s
}

// ClickHouseURL is a value for --clickhouse-url.
func ClickHouseURL(address string) string {
	return "http://hookferry:" + ClickHousePassword + "@" + address + "/hookferry"
}
