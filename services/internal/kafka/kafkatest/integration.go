//go:build integration

package kafkatest

import (
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func onApacheKafka(t *testing.T, test func(*testing.T, *Broker)) {
	t.Run("apache", func(t *testing.T) {
		brokers := os.Getenv("HOOKFERRY_TEST_KAFKA_BROKERS")
		require.NotEmpty(t, brokers, "HOOKFERRY_TEST_KAFKA_BROKERS is not set; run make test-integration")
		broker := connect(t, strings.Split(brokers, ","), new(net.Dialer).DialContext)
		// A new cluster has no group coordinator until a moment after it is first asked for one.
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			assert.NoError(c, broker.Admin().FindGroupCoordinators(t.Context(), broker.Prefix.Group(topics.Sender)).Error())
		}, Timeout, 50*time.Millisecond)
		test(t, broker)
	})
}

// Apache runs test on Apache Kafka only. Use it for tests that block on one of the client's mutexes, which would stop
// virtual time.
func Apache(t *testing.T, test func(*testing.T, *Broker)) {
	t.Helper()
	onApacheKafka(t, test)
}

// Seeds is fewer here, because the race detector makes a simulation ten times slower, and it still runs on kfake.
const Seeds = 2
