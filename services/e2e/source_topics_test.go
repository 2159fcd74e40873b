package e2e_test

import (
	"crypto/rand"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/ingest/registry/registrytest"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

func TestAPatternsNewTopicWaitsForTheRegistryAndFeedsTwoSources(t *testing.T) {
	t.Parallel()
	stem, schemas := "shop-"+rand.Text(), registrytest.New(t)
	source := `{topic_pattern: '` + stem + `\..+', start: latest, format: schema_registry, tenant: key, `
	s := rig.Start(t, "--config="+rig.File(t, schemas.Config()+`sources:
  - `+source+`type: '"order." + topic.split(".")[1]'}
  - `+source+`name: audit, type: value.missing}
`))
	tenant, client, topic := s.NewTenant(t), s.Client(t, kgo.AllowAutoTopicCreation()), stem+".paid"
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	if rig.Stack != "dev" {
		kafkatest.EnsureTopic(t, kadm.NewClient(client), topic, 1)
	}
	value := schemas.Avro(topic+"-value", `{"type": "record", "name": "Order", "fields": [{"name": "n", "type": "long"}]}`).FromJSON(`{"n": 1}`)
	schemas.Refuse(http.StatusUnauthorized)
	require.NoError(t, client.ProduceSync(t.Context(), &kgo.Record{Topic: topic, Key: []byte(tenant.Name), Value: value}).FirstErr())

	shown := rig.Until(t, "the status to show the wait", func() (string, bool) {
		shown := tryAdmin(t, s, "status").Stdout
		return shown, strings.Contains(shown, "SOURCE WAITS FOR THE SCHEMA REGISTRY: "+stem)
	})
	assert.Contains(t, shown, "401 Unauthorized")
	assert.Regexp(t, `a source waits for the schema registry.*401 Unauthorized`, s.Output())
	schemas.Up()

	assert.Equal(t, "order.paid", tenant.AwaitOne("status=delivered").EventType)
	assert.Contains(t, runAdmin(t, s, "dead-letters", s.AwaitDeadLetters(t, 1)[0].ID), "00000000  00 00 00 00 01 02")
	assert.Contains(t, runAdmin(t, s, "repair", "republish"), "1 dead letter was")
	assert.Contains(t, s.AwaitDeadLetters(t, 2)[0].Reason, "no such key: missing")
	assert.Len(t, tenant.Deliveries(""), 1, "the other source's event is not repeated")
}
