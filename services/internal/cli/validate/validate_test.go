package validate_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/cli/validate"
	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/ingest/registry/registrytest"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
)

func newPreview(t *testing.T, text string) (*validate.Preview, *strings.Builder) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "c.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	file, err := config.Load(path)
	require.NoError(t, err)
	reader, shown := &source.Reader{Events: "hookferry.events", Sources: file.Sources, MaxEventBytes: 1000}, &strings.Builder{}
	return &validate.Preview{Out: shown, File: file, Reader: reader, Timeout: time.Minute}, shown
}

func preview(t *testing.T, file, value string, headers ...string) (string, error) {
	t.Helper()
	p, shown := newPreview(t, file)
	err := p.Sample(t.Context(), validate.Sample{Key: []byte("acme"), Value: strings.NewReader(value), Headers: headers})
	return shown.String(), err
}

func orders(keys string) string {
	return `sources: [{topic: orders, start: latest, tenant: key, type: '"paid"', ` + keys + "}]\n"
}

func TestASampleCannotSendTerminalEscapes(t *testing.T) {
	shown, err := preview(t, "event_types: {b: {validate: true, schema: {additionalProperties: {type: integer}}}}",
		`{"tenant": "a", "type": "b", "data": {"\u001b[2J":`+"\r\n\"\u009b2J\"}}")
	require.ErrorContains(t, err, `data/\x1b[2J: got string`)
	assert.Contains(t, shown, ":\n"+`"\u009b2J"}`)
}

func TestAPreviewSaysThatATypeIsKeptFromTheTenant(t *testing.T) {
	for tenant, want := range map[string]string{
		`"acme"`: "lets it pass.", `"globex"`: "nothing is sent", `["acme", "globex"]`: "keeps this type from globex,", `"*"`: "each tenant that may",
	} {
		shown, err := preview(t, "event_types: {refund.*: {tenants: [acme]}}\n"+
			`sources: [{topic: a, start: latest, type: '"refund.made"', tenant: '`+tenant+`'}]`, "1")
		require.NoError(t, err)
		assert.Contains(t, shown, want)
	}
}

func TestEachSourceOfTheTopicIsShown(t *testing.T) {
	shown, err := preview(t, `
payload_versions: [{name: v1, from_next: {paid: '{"number": data.id}'}}, {name: v2}]
sources:
  - name: both
    topic: orders
    start: latest
    tenant: [key, value.seller]
    type: '"paid"'
    payload_version: '"v2"'
    search_keys: value.id
    forward_headers: {X-Topic: topic}
    omit: seller
  - {name: drafts, topic: orders, start: latest, tenant: key, type: key, filter: "false"}
  - {name: wrong, topic: orders, start: latest, tenant: key, type: key, payload_version: '"v3"'}
`, `{"id": 7, "seller": "globex"}`)
	require.ErrorContains(t, err, "on orders, for the source wrong, the record would be a dead letter")
	assert.Equal(t, `
On orders, for the source both, the record is this event:

  tenants      acme, globex
  type         paid
  id           (derived from the record's place)
  occurred_at  (the record's timestamp)
  version      v2
  search_keys  ["7"]
  ordering_key sha256:822b33ad87c148a0a20a5ba7cd5ebcaa68d36a18e7aad165554903f52ca82757
  header       X-Topic: orders
  data         {"id": 7}

In version v1, its data is {"number":7}

The catalogue of event types lets it pass.

On orders, for the source drafts, the record is skipped (filtered): it is counted, and nothing is sent.
`, shown)
}

func TestWarnings(t *testing.T) {
	for _, test := range []struct{ keys, value, want string }{
		{"data: value.body", `{"body": "{\"id\": 1}"}`, "data is a string that holds JSON"},
		{"data: value", `"[1]"`, "data is a string that holds JSON"},
		{"omit: [id, Risk]", `{"id": 1, "risk": 2}`, "omit's path Risk matches nothing"},
		{"id: value.payload.id", `{"schema": {"type": "struct"}, "payload": {"id": 1}}`, "data is Kafka Connect's envelope"},
		{"format: debezium", `{"before": null, "after": {}, "op": "c"}`, "the change event has no schema"},
		{"omit: email, search_keys: value.email", `{"email": "kim@example.com"}`, "omit removes email, but partners see the same value"},
		{"data: json(value.body), omit: id", `{"body": "{\"id\": 1}"}`, ""},
		{"data: value.payload", `{"schema": {"type": "string"}, "payload": "[draft]"}`, ""},
	} {
		shown, err := preview(t, orders(test.keys), test.value)
		require.NoError(t, err, test.keys)
		assert.Contains(t, shown, test.want)
		assert.Equal(t, min(len(test.want), 1), strings.Count(shown, "Warning: in the source orders, "), shown)
	}
}

func TestASampleThatNeedsTheRegistry(t *testing.T) {
	schemas := registrytest.New(t)
	file := schemas.Config() + orders("format: schema_registry")
	value := schemas.Avro("orders-value", `{"type": "record", "name": "Order", "fields": [{"name": "n", "type": "long"}]}`).FromJSON(`{"n": 16383}`)
	shown, err := preview(t, file, string(value))
	require.NoError(t, err)
	assert.Contains(t, shown, `data         {"n":16383}`)

	// With its schema's id in a header, this record starts like UTF-16.
	shown, err = preview(t, file, string(value[5:]), "__value_schema_id="+string(value[:5]))
	require.NoError(t, err)
	require.Equal(t, "\xfe\xff", string(value[5:7]))
	assert.Contains(t, shown, `data         {"n":16383}`)

	schemas.Refuse(http.StatusUnauthorized)
	_, err = preview(t, file, string(value))
	require.ErrorContains(t, err, "schema registry")
	assert.NotContains(t, err.Error(), "dead letter")
}
