//go:build examples

package examples

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/outbound/sqs/sqstest"
)

func TestEachQueueConsumerTakesOnlyWhatIsSigned(t *testing.T) {
	t.Parallel()
	s := rig.Start(t, "--endpoint-kinds=sqs,kafka")
	consume := func(t *testing.T, consumer, destination string, env ...string) {
		command := program(t, "queues", []string{"python3", "-B", consumer}, append(env, "WEBHOOK_SECRET="+secret)...)
		command.Stderr = t.Output()
		stdout, err := command.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, command.Start())
		t.Cleanup(func() { _ = command.Wait() }) // The test's context has killed it.
		printed := bufio.NewScanner(stdout)
		for _, profile := range []string{"localoy", "standard"} {
			for key, want := range map[string]string{secret: `^received .*\{"city": "Zürich"\}`, otherSecret: "^refused "} {
				tenant := s.NewTenant(t)
				body := fmt.Sprintf(`{%s, "profile": %q, "secret": %q}`, destination, profile, key)
				rig.Decode[rig.Endpoint](t, tenant.Call("POST /endpoints", body), http.StatusCreated)
				tenant.Post(tenant.Event("order.paid", "one", `{"city": "Zürich"}`))
				require.Equal(t, "delivered", tenant.AwaitAttempts(1).Status)
				require.True(t, printed.Scan())
				require.Regexp(t, want, printed.Text())
			}
		}
	}
	t.Run("SQS", func(t *testing.T) {
		t.Parallel()
		moto := sqstest.Start(t)
		queue := moto.NewQueue(t, "orders.fifo", 4096)
		settings, err := json.Marshal(queue)
		require.NoError(t, err)
		consume(t, "sqs_consumer.py", `"kind": "sqs", "sqs": `+string(settings), append(moto.Env, "QUEUE_URL="+queue.QueueURL)...)
	})
	t.Run("Kafka", func(t *testing.T) {
		t.Parallel()
		cluster, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(2, "orders"))
		require.NoError(t, err)
		t.Cleanup(cluster.Close)
		broker := cluster.ListenAddrs()[0]
		settings := fmt.Sprintf(`"kind": "kafka", "kafka": {"brokers": [%q], "topic": "orders", "plaintext": true}`, broker)
		consume(t, "kafka_consumer.py", settings, "BROKERS="+broker, "TOPIC=orders")
	})
}
