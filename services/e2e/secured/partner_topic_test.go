//go:build integration && linux

package secured

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/outbound/kafkatopic"
	"github.com/hookferry/hookferry/services/internal/outbound/queue/queuetest"
)

// aPartnersTopicTakesEachLogin uses the broker as a partner's, whose users may only write to one topic.
func aPartnersTopicTakesEachLogin(t *testing.T, b *broker) {
	const topic, wrong = "partner-orders", "a-mistaken-password"
	kafkatest.EnsureTopic(t, b.admin, topic, 1)
	_, err := b.admin.CreateACLs(t.Context(), kadm.NewACLs().Allow("User:hookferry", "User:CN=shop").AllowHosts("*").
		Topics(topic).ResourcePatternType(kadm.ACLPatternLiteral).Operations(kadm.OpWrite))
	require.NoError(t, err)

	connector := kafkatopic.NewConnector(egress.New(queuetest.Loopback()), new(kafka.Writer))
	failure := func(settings credentials.Kafka, identity *credentials.TLS) string {
		to, err := connector.Open(credentials.Credentials{Kafka: &settings, TLS: identity, Secret: queuetest.Secret})
		require.NoError(t, err)
		attempt := queuetest.Send(t, to, queuetest.Request("order-1", `1`)).Attempt
		require.NotContains(t, attempt.String(), wrong)
		return attempt.GetError()
	}
	at := func(broker string) credentials.Kafka {
		return credentials.Kafka{Brokers: []string{broker}, Topic: topic}
	}
	login := func(mechanism, password string) credentials.Kafka {
		settings := at(b.sasl)
		settings.SASLMechanism, settings.Username, settings.Password = mechanism, "hookferry", password
		return settings
	}
	trust := &credentials.TLS{CA: read(t, b.authority.File)}
	certified := func(name string) *credentials.TLS {
		files := b.authority.Issue(t, name)
		return &credentials.TLS{CA: trust.CA, ClientCertificate: read(t, files.Cert), ClientKey: read(t, files.Key)}
	}

	shop := certified("shop")
	rig.Until(t, "the ACLs to apply", func() (string, bool) {
		text := failure(at(b.mutual), shop) + failure(login("plain", password), trust)
		return text, !strings.Contains(text, "Write operation")
	})
	assert.Empty(t, failure(at(b.mutual), shop))
	for _, mechanism := range []string{"plain", "scram-sha-256", "scram-sha-512"} {
		assert.Empty(t, failure(login(mechanism, password), trust), mechanism)
		assert.Contains(t, failure(login(mechanism, wrong), trust), "the password", mechanism)
	}
	assert.Contains(t, failure(at(b.mutual), certified("stranger")), "Write operation")
	assert.Regexp(t, "certificate|TLS", failure(at(b.mutual), trust))
	assert.Contains(t, failure(login("plain", password), nil), "not trusted")
	assert.Contains(t, failure(at(b.sasl), trust), "SASL")
	assert.Contains(t, failure(at(b.plain), trust), "TLS")
}
