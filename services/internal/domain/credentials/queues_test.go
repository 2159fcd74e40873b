package credentials_test

import (
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

func ordersQueue() *credentials.SQS {
	return &credentials.SQS{QueueURL: "https://sqs.eu-west-1.amazonaws.com/123456789012/orders", AccessKeyID: "SHOPKEY", SecretAccessKey: "hunter2hunter2"}
}

func ordersTopic() *credentials.Kafka {
	return &credentials.Kafka{
		Brokers: []string{"a.shop.test:9093", "[2a00::1]:9093"}, Topic: "orders", SASLMechanism: "SCRAM-SHA-512", Username: "shop", Password: "hunter2hunter2",
	}
}

func TestAQueuesURLNamesItsRegion(t *testing.T) {
	for host, region := range map[string]string{
		"sqs.eu-west-1.amazonaws.com":                  "eu-west-1",
		"sqs-fips.us-east-2.amazonaws.com":             "us-east-2",
		"sqs.cn-north-1.amazonaws.com.cn":              "cn-north-1",
		"sqs.us-west-2.api.aws":                        "us-west-2",
		"vpce-1a-2b.sqs.ap-south-1.vpce.amazonaws.com": "ap-south-1",
		"eu-west-2.queue.amazonaws.com":                "eu-west-2",
		"queue.amazonaws.com":                          "us-east-1",
		"sqs.eu-west-1.amazonaws.com.shop.test":        "",
	} {
		assert.Equal(t, region, (&credentials.SQS{QueueURL: "https://" + host + "/1/orders.fifo"}).SigningRegion(), host)
	}
}

func TestABadQueueNamesItsField(t *testing.T) {
	require.NoError(t, ordersQueue().Check())
	for want, edit := range map[string]func(*credentials.SQS){
		"queue_url: is required":        func(s *credentials.SQS) { s.QueueURL = "" },
		"queue_url: is an ARN":          func(s *credentials.SQS) { s.QueueURL = "arn:aws:sqs:eu-west-1:1:orders" },
		"queue_url: must end with":      func(s *credentials.SQS) { s.QueueURL = "https://shop.test/orders" },
		"no login or query":             func(s *credentials.SQS) { s.QueueURL = "https://a:hunter2@shop.test/1/orders" },
		"region: is required":           func(s *credentials.SQS) { s.QueueURL = "https://shop.test/1/orders" },
		"region: the queue's URL is in": func(s *credentials.SQS) { s.Region = "us-east-1" },
		"region: must be":               func(s *credentials.SQS) { s.Region = "Ireland/1" },
		"access_key_id: is required":    func(s *credentials.SQS) { s.AccessKeyID = "" },
		"access_key_id: must have":      func(s *credentials.SQS) { s.AccessKeyID = "hunter2/+" },
		"access_key_id: is a temporary": func(s *credentials.SQS) { s.AccessKeyID = "ASIA" + strings.Repeat("X", 16) },
		"secret_access_key: is req":     func(s *credentials.SQS) { s.SecretAccessKey = "" },
		"secret_access_key: has a line": func(s *credentials.SQS) { s.SecretAccessKey += "\n" },
		"secret_access_key: has stars":  func(s *credentials.SQS) { s.SecretAccessKey = credentials.Mask },
	} {
		queue := ordersQueue()
		edit(queue)
		require.ErrorContains(t, queue.Check(), want)
		require.NotContains(t, queue.Check().Error(), "hunter2")
	}
}

func TestABadTopicNamesItsField(t *testing.T) {
	require.NoError(t, ordersTopic().Check())
	for want, edit := range map[string]func(*credentials.Kafka){
		"brokers: give":               func(k *credentials.Kafka) { k.Brokers = nil },
		"brokers: number 1":           func(k *credentials.Kafka) { k.Brokers[0] = "shop.test" },
		"brokers: number 2":           func(k *credentials.Kafka) { k.Brokers[1] = "SASL_SSL://a:hunter2@shop.test:9093" },
		"topic: must be":              func(k *credentials.Kafka) { k.Topic = "my orders" },
		"topic: names that":           func(k *credentials.Kafka) { k.Topic = "__consumer_offsets" },
		"sasl_mechanism: is required": func(k *credentials.Kafka) { k.SASLMechanism = "" },
		"sasl_mechanism: must be":     func(k *credentials.Kafka) { k.SASLMechanism = "aws-msk-iam" },
		"username: is required":       func(k *credentials.Kafka) { k.Username = "" },
		"password: has a line break":  func(k *credentials.Kafka) { k.Password += "\x00" },
	} {
		topic := ordersTopic()
		edit(topic)
		require.ErrorContains(t, topic.Check(), want)
		require.NotContains(t, topic.Check().Error(), "hunter2")
	}
}

func TestAnAcceptedBrokerIsAHostAndAPort(t *testing.T) {
	typed := rapid.StringMatching(`(tcp://|a@)?(shop\.test|bücher\.test|127\.1|11\.0\.0\.1|\[::1\]|\[shop\]|::1|)(:9093|:0|:70000|:x|:|)(/|,b:1)?`)
	rapid.Check(t, func(t *rapid.T) {
		if address, err := credentials.ParseBroker(typed.Draw(t, "broker")); err == nil {
			host, port, err := net.SplitHostPort(address)
			require.NoError(t, err)
			require.Equal(t, "9093", port)
			require.Contains(t, []string{"shop.test", "xn--bcher-kva.test", "11.0.0.1", "::1"}, host)
		}
	})
}

func TestAQueuesSecretIsMaskedAndRestored(t *testing.T) {
	for _, stored := range []credentials.Credentials{{SQS: ordersQueue()}, {Kafka: ordersTopic()}} {
		require.Equal(t, "bad "+credentials.Mask, credentials.NewRedactor(stored).Redact("bad hunter2hunter2"))
	}
	masked := credentials.Credentials{SQS: ordersQueue(), Kafka: ordersTopic()}.Masked()
	require.Equal(t, []string{credentials.Mask, credentials.Mask}, []string{masked.SQS.SecretAccessKey, masked.Kafka.Password})
	require.Error(t, masked.SQS.Restore(&credentials.SQS{AccessKeyID: "OTHER"}))
	require.NoError(t, masked.SQS.Restore(ordersQueue()))
	require.NoError(t, masked.Kafka.Restore(ordersTopic()))
	require.Equal(t, ordersQueue(), masked.SQS)
	require.Equal(t, ordersTopic(), masked.Kafka)
}

func TestAStoredPasswordGoesNowhereNew(t *testing.T) {
	for _, edit := range []func(*credentials.Kafka){
		func(k *credentials.Kafka) { k.Brokers = append(k.Brokers, "other.test:9093") },
		func(k *credentials.Kafka) { k.Plaintext = true },
		func(k *credentials.Kafka) { k.SASLMechanism = "plain" },
	} {
		edited := credentials.Credentials{Kafka: ordersTopic()}.Masked().Kafka
		edit(edited)
		require.ErrorContains(t, edited.Restore(ordersTopic()), "give it again")
	}
}
