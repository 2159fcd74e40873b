//go:build browser

package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"
)

const allKinds, kafkaPassword = "--endpoint-kinds=http,pull,sqs,kafka", "the-kafka-password"

// newBroker has the topic orders, and takes the user shop by SCRAM, without TLS.
func newBroker(t *testing.T) string {
	t.Helper()
	cluster, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(1, "orders"), kfake.EnableSASL(), kfake.Superuser("SCRAM-SHA-256", "shop", kafkaPassword))
	require.NoError(t, err)
	t.Cleanup(cluster.Close)
	return cluster.ListenAddrs()[0]
}

func (b tab) fillKafka(broker, topic string) {
	b.t.Helper()
	for field, value := range map[string]string{
		"brokers": broker, "topic": topic, "sasl_mechanism": "scram-sha-256", "username": "shop", "password": kafkaPassword,
	} {
		b.fill("#kafka_"+field, value)
	}
	b.click("#kafka_plaintext")
}

func TestAKafkaEndpointIsAddedAndCorrected(t *testing.T) {
	t.Parallel()
	tenant, b := newTourist(t, allKinds)
	b.follow("#add")
	b.click("#kind-section summary")
	b.click("#kind-kafka")
	b.fillKafka(newBroker(t), "odrers")
	b.follow("#save")
	b.inspect("kafka-setup", "A record's headers")
	assert.Contains(t, b.text("#setup"), "in the header x-localoy-signature", "a record's header names are case-sensitive")

	tenant.Publish("first")
	delivery := tenant.PortalURL() + "/deliveries/" + tenant.AwaitAttempts(1).ID
	b.visit("kafka-delivery", delivery, "Record")
	assert.NotContains(t, b.text("#attempts"), "POST")
	assert.Zero(t, b.count("#copy-curl"))
	b.follow(".facts a")
	b.inspect("kafka-endpoint", "odrers")

	b.follow("#edit")
	b.inspect("kafka-edit", "Edit endpoint")
	assert.NotContains(t, evaluate[string](b.tab, "document.body.innerHTML"), kafkaPassword)
	b.fill("#kafka_topic", "orders")
	b.follow("#save")
	b.open(delivery)
	b.follow("#try-now")
	b.awaitText("#attempts", "Accepted")
}
