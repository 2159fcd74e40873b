//go:build examples

package examples

import (
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestEachProducersEventIsDelivered(t *testing.T) {
	t.Parallel()
	jars := os.Getenv("HOOKFERRY_TEST_KAFKA_JARS")
	require.NotEmpty(t, jars, "Kafka's client is needed: run make test-examples")
	for id, args := range map[string][]string{
		"ord-1042-paid": {"python3", "producer.py"},
		"ord-1043-paid": {"java", "-cp", jars + "/*", "Producer.java"},
	} {
		t.Run(args[0], func(t *testing.T) {
			t.Parallel()
			s, receiver := rig.Start(t, "--topic-prefix=hookferry"), rig.NewReceiver(t, http.StatusOK)
			tenant := s.NewTenant(t)
			tenant.Name = "acme"
			tenant.CreateEndpoint(receiver.URL)

			output, err := program(t, "producers", args, "KAFKA_BROKERS="+s.Kafka[0]).CombinedOutput()
			require.NoError(t, err, string(output))
			assert.Contains(t, string(output), "published "+id)
			got := receiver.Await(1)[0]
			assert.Equal(t, id, got.Header.Get("X-Localoy-Event-Id"))
			assert.Contains(t, got.Body, `"data":{"total": 1999}`)
		})
	}
}
