package e2e_test

import (
	"crypto/rand"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

func ordersConfig(t *testing.T, topic string) string {
	t.Helper()
	return "--config=" + rig.File(t, `
sources:
  - topic: `+topic+`
    start: earliest
    filter: value.status != "draft"
    tenant: key
    type: '"order." + value.status'
    id: value.?ref
    data: value.order
`)
}

func TestASourceFeedsEndpointsFromOldHistory(t *testing.T) {
	t.Parallel()
	topic := "orders-" + rand.Text()
	s := rig.Start(t, ordersConfig(t, topic))
	tenant, client := s.NewTenant(t), s.Client(t)
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	if rig.Stack != "dev" {
		kafkatest.EnsureTopic(t, kadm.NewClient(client), topic, 2)
	}
	produce := func(topic string, value []byte, headers ...kgo.RecordHeader) {
		record := &kgo.Record{Topic: topic, Key: []byte(tenant.Name), Value: value, Headers: headers, Timestamp: time.Now().AddDate(0, 0, -90)}
		require.NoError(t, client.ProduceSync(t.Context(), record).FirstErr())
	}
	produce(topic, nil)
	produce(topic, []byte(`{"status": "draft", "order": 1}`))
	produce(topic, []byte("\x00\x00\x00\x00\x01\x08avro"))
	produce(topic, []byte(`{"status": "paid", "ref": 731958204417265093, "order": `+fragileData+`}`))

	d := tenant.AwaitOne("status=delivered")
	assert.Equal(t, []string{"order.paid", "731958204417265093", fragileData}, []string{d.EventType, d.EventID, d.Payload})
	assert.WithinDuration(t, time.Now(), d.CreatedAt, time.Hour)
	assert.Contains(t, s.AwaitDeadLetters(t, 1)[0].Reason, "Avro")
	metrics := scrape(t, s)
	for _, reason := range []string{"filtered", "tombstone"} {
		assert.Contains(t, metrics, `hookferry_source_records_skipped_total{reason="`+reason+`",topic="`+topic+`"} 1`)
	}

	s.Stop()
	s.StartAgain()
	client = s.Client(t)
	produce(topic, []byte(`{"status": "sent", "order": 2}`))
	produce(s.Prefix+".events", []byte(`{"status": "mended", "order": 3}`), kgo.RecordHeader{Key: "hookferry-source-topic", Value: []byte(topic)})
	tenant.Await(3, "status=delivered")

	require.Equal(t, http.StatusAccepted, tenant.Call("DELETE ", "").Status)
	s.AwaitDeadLetters(t, 0)
}

func TestValidate(t *testing.T) {
	t.Parallel()
	config := ordersConfig(t, "orders")
	for _, test := range []struct {
		value  string
		args   []string
		status int
		want   string
	}{
		{"", nil, 0, "is valid"},
		{"\uFEFF" + `{"status": "paid", "order": [1.50]}` + "\r\n", []string{"--key=acme", "-"}, 0, "data         [1.50]\n"},
		{`{"status": "draft"}`, []string{"-"}, 0, "skipped (filtered)"},
		{`{"status": "paid", "order": 1}`, []string{"-"}, 1, "dead letter: tenant: is required"},
		{`1`, []string{"--topic=hookferry.events", "--header=ce_specversion=1.0", "--header=ce_tenant=a", "--header=ce_type=b,c", "-"}, 0, "type         b_c-"},
		{`1`, []string{"--topic=other", "-"}, 1, "--topic must be one of hookferry.events, orders"},
		{"", []string{ordersConfig(t, "hookferry.log")}, 1, "one of Hookferry's own topics"},
	} {
		outcome := rig.Command(t, strings.NewReader(test.value), append([]string{"validate", config}, test.args...)...)
		assert.Equal(t, test.status, outcome.Status, outcome.Stderr)
		assert.Contains(t, outcome.Stdout+outcome.Stderr, test.want)
	}
}
