//go:build integration

package kafkatest

import (
	"net"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func onApacheKafka(t *testing.T, test func(*testing.T, *Broker)) {
	t.Run("apache", func(t *testing.T) {
		brokers := os.Getenv("HOOKFERRY_TEST_KAFKA_BROKERS")
		require.NotEmpty(t, brokers, "HOOKFERRY_TEST_KAFKA_BROKERS is not set; run make test-integration")
		test(t, connect(t, strings.Split(brokers, ","), new(net.Dialer).DialContext))
	})
}

// Apache runs test on Apache Kafka only. Use it for tests that block on one of the client's mutexes, which would stop
// virtual time.
func Apache(t *testing.T, test func(*testing.T, *Broker)) {
	t.Helper()
	onApacheKafka(t, test)
}
