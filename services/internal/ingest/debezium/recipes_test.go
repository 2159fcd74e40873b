package debezium_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/ingest/debezium"
	"github.com/hookferry/hookferry/services/internal/ingest/debezium/debeziumtest"
	"github.com/hookferry/hookferry/services/internal/ingest/registry"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
)

// The files in testdata have what Debezium 3.7.1 wrote from PostgreSQL. Keys and values have their original bytes.
const withSchemas, withoutSchemas = "with_schemas", "without_schemas"

func captured(t *testing.T, file, name string) *kgo.Record {
	t.Helper()
	lines, err := os.ReadFile("testdata/" + file + ".jsonl")
	require.NoError(t, err)
	for line := range bytes.Lines(lines) {
		var saved struct {
			Name, Topic string
			Headers     map[string]string
			Key, Value  json.RawMessage
		}
		require.NoError(t, json.Unmarshal(line, &saved))
		if saved.Name == name {
			record := &kgo.Record{Topic: saved.Topic, Key: saved.Key, Value: saved.Value}
			for name, value := range saved.Headers {
				record.Headers = append(record.Headers, kgo.RecordHeader{Key: name, Value: []byte(value)})
			}
			return record
		}
	}
	require.FailNow(t, "no such record", "%s in %s", name, file)
	return nil
}

// outcome describes the event that a config makes of a record, or gives the error.
func outcome(t *testing.T, config string, record *kgo.Record) string {
	t.Helper()
	root, err := setting.Parse("c.yaml", []byte(config))
	require.NoError(t, err)
	section, _ := root.Lookup("sources")
	var client *registry.Client
	if section, ok := root.Lookup("schema_registry"); ok {
		client, err = registry.Read(section)
		require.NoError(t, err)
	}
	sources, err := source.Read(section, client)
	require.NoError(t, err)
	r := &source.Reader{Events: "hookferry.events", Sources: sources, MaxEventBytes: 1 << 20}
	e, err := r.Read(record, r.Origins(record)[0])
	for missing := new(registry.Missing); errors.As(err, &missing); e, err = r.Read(record, r.Origins(record)[0]) {
		require.NoError(t, missing.Fetch(t.Context()))
	}
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s%s %s %s %s", e.GetTenant(), strings.Join(e.GetTenants(), ","), e.GetType(), e.GetId(), e.GetData())
}

func recipe(t *testing.T, topic string) string {
	t.Helper()
	return debeziumtest.Recipe(t, "../../../..", "yaml", topic)
}

func TestTheOutboxRecipe(t *testing.T) {
	const id = "4d47e190-0402-4048-bc2c-89dd54343cdc"
	config := recipe(t, "outbox")
	for _, file := range []string{withSchemas, withoutSchemas} {
		assert.Equal(t, `acme,globex order `+id+` {"risk": {"checked": true}, "total": 19.90, "buyer_id": "acme", "order_id": 9007199254740993, "seller_id": "globex"}`,
			outcome(t, config, captured(t, file, "outbox")))
		cut := captured(t, file, "outbox")
		cut.Value = bytes.Replace(cut.Value, []byte("19.90"), []byte("NaN"), 1)
		assert.Contains(t, outcome(t, strings.Replace(config, "risk.score", "other", 1), cut), "The payload is a text that is not valid JSON")
		assert.Contains(t, outcome(t, config, captured(t, file, "outbox without payload")), "tenant: no such key: buyer_id")
	}
	assert.Equal(t, `acme,globex order.paid `+id+` {"risk":{"checked":true},"total":19.9,"buyer_id":"acme","order_id":9007199254740993,"seller_id":"globex"}`,
		outcome(t, config, captured(t, withSchemas, "expanded outbox")))
}

func TestTheRecipesForChanges(t *testing.T) {
	orders, merchants := recipe(t, "public.orders"), recipe(t, "public.merchants")
	for _, file := range []string{withSchemas, withoutSchemas} {
		for name, want := range map[string]string{
			"snapshot":               `skipped: filtered`,
			"truncate":               `skipped: filtered`,
			"tombstone":              `skipped: tombstone`,
			"create":                 `^acme order.created order-9007199254740993-\d+ \{"id":9007199254740993,.*"notes":"Ring twice"\}$`,
			"update":                 `^acme order.updated order-9007199254740993-\d+ \{.*"status":"paid"`,
			"unchanged large column": `"details":null\}$`,
			"delete":                 `^tenant: .*REPLICA IDENTITY`,
		} {
			assert.Regexp(t, want, outcome(t, orders, captured(t, file, name)), "%s, %s", name, file)
		}
		full := captured(t, file, "delete with full identity")
		full.Topic = "shop.public.orders"
		assert.Regexp(t, `^acme order.deleted order-0b9d6c2e\S+ \{"id":"0b9d6c2e-7a55-4c0e-9f3b-2f1d8a6e4c11"\}$`, outcome(t, orders, full))
		assert.Regexp(t, `^acme merchant.deleted merchant-\d+ \{"id":"acme"\}$`, outcome(t, merchants, captured(t, file, "delete by text key")))
	}
	assert.Regexp(t, `^acme order.deleted \S+ \{"id":9007199254740993\}$`, outcome(t, orders, captured(t, withoutSchemas, "delete with index identity")))
}

func TestADeleteNeverGoesToATenantThatDebeziumMadeUp(t *testing.T) {
	const notKnown = "tenant: the deleted row has only blanks and defaults"
	config := func(keys string) string {
		return "sources: [{topic: shop.public.orders, start: latest, type: topic, " + keys + "}]"
	}
	bare, logged := captured(t, withSchemas, "delete with defaults"), captured(t, withSchemas, "delete of the default tenant's row")
	assert.Contains(t, outcome(t, recipe(t, "public.orders"), captured(t, withSchemas, "delete with every type")), notKnown)
	for keys, tenant := range map[string]string{
		"format: debezium, tenant: value.before.merchant_id":                      "house",
		"format: debezium, tenant: value.before.shop, replica_identity: full":     "1",
		"format: debezium, tenant: [key.id, value.before.owner]":                  "2,8",
		`format: debezium, tenant: '"s" + string(value.before.?shop.orValue(5))'`: "s1",
		"tenant: value.payload.before.merchant_id":                                "house",
	} {
		assert.Contains(t, outcome(t, config(keys), bare), notKnown, keys)
		assert.Regexp(t, "^"+tenant+" ", outcome(t, config(keys), logged), keys)
	}
	assert.Regexp(t, "^1 ", outcome(t, config("format: debezium, tenant: value.before.id"), bare))
	const byMerchant = "format: debezium, tenant: value.before.merchant_id"
	assert.Regexp(t, "^house ", outcome(t, config(byMerchant+", replica_identity: index"), bare))

	// The row's id and the default of shop are both 1.
	bare.Key = []byte("1")
	assert.Contains(t, outcome(t, config("format: debezium, tenant: value.before.shop"), bare), "set replica_identity to full")

	_, logged.Value, _ = debezium.Envelope(logged.Value)
	assert.Contains(t, outcome(t, config(byMerchant), logged), "set replica_identity to full")
	assert.Regexp(t, "^house ", outcome(t, config(byMerchant+", replica_identity: full"), logged))
	assert.Regexp(t, "^house ", outcome(t, config("tenant: value.before.merchant_id"), logged))
	logged.Value = bytes.Replace(logged.Value, []byte(`"postgresql"`), []byte(`"mysql"`), 1)
	assert.Regexp(t, "^house ", outcome(t, config(byMerchant), logged))
}

func TestADeletedRowWithoutItsChangeEvent(t *testing.T) {
	const config = "sources: [{topic: a, start: latest, type: topic, format: debezium, tenant: value.shop}]"
	for row, want := range map[string]string{
		`"shop": "house", "__deleted": "true"`: "^tenant: the deleted row has only", `"shop": "acme", "__deleted": "true"`: "^acme ",
		`"shop": "house", "__deleted": "false"`: "^house ",
	} {
		value := envelope(`{"fields": [{"field": "shop", "type": "string", "default": "house"}]}`, `{"id": 7, "__op": "d", `+row+`}`)
		assert.Regexp(t, want, outcome(t, config, &kgo.Record{Topic: "a", Key: []byte(`{"id": 7}`), Value: []byte(value)}))
	}
}

func TestColumns(t *testing.T) {
	const times = `"placed_at":"2026-03-01T12:00:00.123456Z","paid_at":"2026-03-01T12:00:00.500000Z"`
	for _, test := range []struct{ file, name, data, want string }{
		{withSchemas, "create", "value.after", `"total":"19.90","rate":"0.075","due_on":"2026-03-31",` + times + `,"details":{"gift": true, "weight": 1.50},`},
		{withSchemas, "update", "value.after", `"total":"-1234.50"`},
		{withSchemas, "other types", "value.after", `"opens":"09:30:00","opens_tz":"08:30:00Z","seen":"2026-03-01T12:00:00.123Z","wait":93600000000,` +
			`"cash":"12.50","fees":["1.500",null],"logo":"AP8=","raw":{"a":  1},"ratio":0.1,"tier":"basic","whole":"12345678901234567890"`},
		{withSchemas, "placeholders and infinities", "value.after", `{"id":1,"n":2,"d":"infinity","ts":"-infinity","tz":"infinity","x":null}`},
		{withSchemas, "heartbeat", "key", `{"serverName":"shop"}`},
		{withoutSchemas, "create", "value.after", `"total":"B8Y=","rate":{"scale":3,"value":"Sw=="},"due_on":20543,"placed_at":1772366400123456`},
		{withoutSchemas, "create with strings", `value.after.with({"details": json(value.after.details)})`,
			`"total":"19.90","rate":"0.075","due_on":"2026-03-31Z",` + times + `,"details":{"gift": true, "weight": 1.50},`},
	} {
		record := captured(t, test.file, test.name)
		record.Topic = "a"
		config := `sources: [{topic: a, start: latest, format: debezium, tenant: topic, type: topic, data: '` + test.data + `'}]`
		assert.Contains(t, outcome(t, config, record), test.want)
	}
}

func TestTheFormatJSONLeavesTheEnvelopeAlone(t *testing.T) {
	mapped := func(name, keys string) string {
		record := captured(t, withSchemas, name)
		return outcome(t, "sources: [{start: latest, type: topic, topic: "+record.Topic+", "+keys+"}]", record)
	}
	assert.Regexp(t, `^acme .*"total":"B8Y="`, mapped("create", "tenant: value.payload.after.merchant_id, data: value.payload.after"))
	assert.Regexp(t, `^acme .* 1042 \{"risk": `, mapped("outbox", "tenant: json(value.payload).buyer_id, id: key, data: json(value.payload)"))
	assert.Regexp(t, `^1042 .*"total": 19.90`, mapped("outbox", "tenant: key, data: json(value.payload), omit: [risk]"))
	assert.Regexp(t, `^acme,globex .* \{"total": 19.90, "buyer_id"`, outcome(t,
		"sources: [{start: latest, type: topic, topic: outbox.event.order, tenant: '[json(value).buyer_id, json(value).seller_id]', data: json(value), omit: [risk]}]",
		captured(t, withoutSchemas, "outbox")))
	assert.Contains(t, mapped("create", "tenant: value.after.merchant_id"), "set format to debezium")
}
