package e2e_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

// The partner's topic is on the system's own cluster, which also shows what a partner cannot write there.
func TestAPartnersTopicAndQueueHaveTheSameLogTestAndReplay(t *testing.T) {
	t.Parallel()
	s := start(t, "--endpoint-kinds=sqs,kafka")
	create := func(tenant *rig.Tenant, members string) rig.Endpoint {
		return rig.Decode[rig.Endpoint](t, tenant.Call("POST /endpoints", "{"+members+"}"), http.StatusCreated)
	}
	onTopic := func(topic string) string {
		return fmt.Sprintf(`"kind": "kafka", "kafka": {"brokers": [%q], "topic": %q, "plaintext": true}`, s.Kafka[0], topic)
	}

	tenant, topic := s.NewTenant(t), "partner-"+s.Prefix
	admin := kadm.NewClient(s.Client(t))
	kafkatest.EnsureTopic(t, admin, topic, 1)
	endpoint := create(tenant, onTopic(topic)+`, "ordered": true`)
	tenant.Publish("one", "two", "three")
	tenant.Replay(tenant.Await(3, "status=delivered")[0].ID)
	tenant.Await(4, "status=delivered")
	assert.Contains(t, tenant.Call("POST /endpoints/"+endpoint.ID+"/test", "{}").Body, `"delivered"`)
	records := kafkatest.Poll(t, s.Client(t, kgo.ConsumeTopics(topic)), 5, rig.Timeout)
	assert.Contains(t, string(records[4].Value), `"test":true`)

	forger := s.NewTenant(t)
	create(forger, onTopic(s.Prefix+".events")+", "+once)
	forger.Publish("one")
	assert.Contains(t, forger.AwaitOne("status=failed").LastAttempt.Error, "cannot be a destination")

	// Messages that are refused for their size are not retried, and do not count against the endpoint.
	queue, shop := rig.NewReceiver(t, http.StatusRequestEntityTooLarge), s.NewTenant(t)
	endpoint = create(shop, fmt.Sprintf(`"kind": "sqs", "profile": "standard",
		"sqs": {"queue_url": %q, "region": "eu-west-1", "access_key_id": "SHOP", "secret_access_key": "the-shops-secret-key"}`, queue.URL+"/1/orders"))
	shop.Publish("one", "two", "three", "four")
	for _, d := range shop.Await(4, "status=failed") {
		assert.Equal(t, "message_refused", d.LastAttempt.ErrorKind)
	}
	assert.Zero(t, shop.Endpoint(endpoint.ID).ConsecutiveFailures)
	require.NotContains(t, s.Output(), "the-shops-secret-key")
}
