package control

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// SQSSettings changes an endpoint's queue. A nil field keeps its value, and so does a masked key.
type SQSSettings struct {
	QueueURL, Region, AccessKeyID, SecretAccessKey *string
}

// KafkaSettings changes an endpoint's topic. A nil field keeps its value, and so does a masked password.
type KafkaSettings struct {
	Brokers                           *[]string
	Topic                             *string
	Plaintext                         *bool
	SASLMechanism, Username, Password *string
}

func (es *Endpoints) setSQS(e *endpoint.Endpoint, creds *credentials.Credentials, s SQSSettings, found lookups) error {
	if s == (SQSSettings{}) {
		return invalidIf(e.Kind == endpoint.SQS, "sqs", "needs queue_url, access_key_id and secret_access_key")
	}
	stored, q := creds.SQS, orZero(creds.Masked().SQS)
	takeTrimmed(&q.QueueURL, s.QueueURL)
	takeTrimmed(&q.Region, s.Region)
	takeTrimmed(&q.AccessKeyID, s.AccessKeyID)
	takeTrimmed(&q.SecretAccessKey, s.SecretAccessKey)
	if err := cmp.Or(q.Restore(stored), q.Check()); err != nil {
		return invalidIn("sqs", err)
	}
	q.QueueURL, _ = credentials.CleanURL(q.QueueURL) // Check has passed it.
	if creds.SQS = &q; q.QueueURL == orZero(stored).QueueURL {
		return nil
	}
	return cmp.Or(es.checkMayMove(e, "sqs.queue_url", stored != nil), invalid("sqs.queue_url", es.checkAddress(q.QueueURL, found)))
}

func (es *Endpoints) setKafka(e *endpoint.Endpoint, creds *credentials.Credentials, s KafkaSettings, found lookups) error {
	if s == (KafkaSettings{}) {
		return invalidIf(e.Kind == endpoint.Kafka, "kafka", "needs brokers and a topic")
	}
	stored, k := creds.Kafka, orZero(creds.Masked().Kafka)
	if s.Brokers != nil {
		k.Brokers = nil
		for _, broker := range *s.Brokers {
			k.Brokers = append(k.Brokers, credentials.TrimURL(broker))
		}
	}
	takeTrimmed(&k.Topic, s.Topic)
	take(&k.Plaintext, s.Plaintext)
	if takeTrimmed(&k.SASLMechanism, s.SASLMechanism); k.SASLMechanism == "" {
		k.Username, k.Password = "", "" // The login goes with its mechanism.
	}
	takeTrimmed(&k.Username, s.Username)
	take(&k.Password, s.Password)
	if err := cmp.Or(k.Restore(stored), k.Check()); err != nil {
		return invalidIn("kafka", err)
	}
	k.SASLMechanism, creds.Kafka = k.Mechanism(), &k
	for _, broker := range newBrokers(stored, &k) {
		if err := cmp.Or(es.checkMayMove(e, "kafka.brokers", stored != nil), es.checkBroker(broker, k.Plaintext, found)); err != nil {
			return err
		}
	}
	return nil
}

// newBrokers lists the brokers that an edit adds. Switching TLS off makes all of them new.
func newBrokers(before, after *credentials.Kafka) []string {
	old, now := orZero(before), orZero(after)
	if now.Plaintext && !old.Plaintext {
		return now.Brokers
	}
	return slices.DeleteFunc(slices.Clone(now.Brokers), func(broker string) bool { return slices.Contains(old.Brokers, broker) })
}

func takeTrimmed(field, given *string) {
	take(field, given)
	*field = strings.TrimSpace(*field)
}
