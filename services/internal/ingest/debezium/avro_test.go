package debezium_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/ingest/registry/registrytest"
)

// These schemas are in the form that Confluent's AvroConverter registers. Fields of source that no recipe reads are left out.
const (
	jsonColumn = `["null", {"type": "string", "connect.version": 1, "connect.name": "io.debezium.data.Json"}]`
	orderKey   = `{"type": "record", "name": "Key", "namespace": "shop.public.orders", "fields": [{"name": "id", "type": "long"}],
		"connect.name": "shop.public.orders.Key"}`
	orderChange = `{"type": "record", "name": "Envelope", "namespace": "shop.public.orders", "fields": [
		{"name": "before", "default": null, "type": ["null", {"type": "record", "name": "Value", "connect.name": "shop.public.orders.Value", "fields": [
			{"name": "id", "type": {"type": "long", "connect.default": 0}, "default": 0},
			{"name": "merchant_id", "type": {"type": "string", "connect.default": "house"}, "default": "house"},
			{"name": "shop", "type": [{"type": "long", "connect.default": 9007199254740993}, "null"], "default": 9007199254740993},
			{"name": "total", "type": {"type": "bytes", "scale": 2, "precision": 12, "connect.version": 1, "logicalType": "decimal",
				"connect.parameters": {"scale": "2", "connect.decimal.precision": "12"}, "connect.name": "org.apache.kafka.connect.data.Decimal"}},
			{"name": "due_on", "type": {"type": "int", "connect.version": 1, "connect.name": "io.debezium.time.Date"}},
			{"name": "placed_at", "type": {"type": "long", "connect.version": 1, "connect.default": 0, "connect.name": "io.debezium.time.MicroTimestamp"}, "default": 0},
			{"name": "details", "type": ` + jsonColumn + `, "default": null},
			{"name": "notes", "type": ["null", "string"], "default": null},
			{"name": "risk_score", "type": ["null", "int"], "default": null}]}]},
		{"name": "after", "type": ["null", "Value"], "default": null},
		{"name": "source", "type": {"type": "record", "name": "Source", "namespace": "io.debezium.connector.postgresql", "fields": [
			{"name": "connector", "type": "string"}, {"name": "ts_ms", "type": "long"}, {"name": "lsn", "type": ["null", "long"], "default": null}],
			"connect.name": "io.debezium.connector.postgresql.Source"}},
		{"name": "op", "type": "string"}], "connect.version": 2, "connect.name": "shop.public.orders.Envelope"}`
)

func avroRecipe(t *testing.T, r *registrytest.Registry, topic string) string {
	t.Helper()
	return r.Config() + strings.Replace(recipe(t, topic), "format: debezium", "format: schema_registry", 1)
}

func TestTheOutboxRecipeWithAvro(t *testing.T) {
	r := registrytest.New(t)
	const payload = `{"risk": {"score": 87}, "total": 19.90, "buyer_id": "acme", "seller_id": "globex"}`
	const want = `acme,globex order e1 {"risk": {}, "total": 19.90, "buyer_id": "acme", "seller_id": "globex"}`
	record := &kgo.Record{
		Topic: "outbox.event.order", Headers: []kgo.RecordHeader{{Key: "id", Value: []byte("e1")}},
		Key: r.Avro("outbox.event.order-key", `"string"`).Encode("1042"), Value: r.Avro("outbox.event.order-value", jsonColumn).Encode(payload),
	}
	config := avroRecipe(t, r, "outbox")
	assert.Equal(t, want, outcome(t, config, record))

	// The payload's column is text.
	record.Value = r.Avro("outbox.event.order-value", `["null", "string"]`).Encode(payload)
	assert.Equal(t, want, outcome(t, strings.ReplaceAll(config, "value.", "json(value).")+"    data: json(value)\n", record))
}

func TestTheRecipeForChangesWithAvro(t *testing.T) {
	r := registrytest.New(t)
	key, changes := r.Avro("shop.public.orders-key", orderKey).FromJSON(`{"id": 7}`), r.Avro("shop.public.orders-value", orderChange)
	change := func(op, side, row string) string {
		value := changes.FromJSON(`{"op": "` + op + `", "` + side + `": {"id": 7, ` + row + `}, "source": {"connector": "postgresql", "ts_ms": 1772366400000, "lsn": 5}}`)
		return outcome(t, avroRecipe(t, r, "public.orders"), &kgo.Record{Topic: "shop.public.orders", Key: key, Value: value})
	}
	assert.Equal(t, `acme order.updated order-7-5 {"id":7,"merchant_id":"acme","shop":9007199254740993,"total":"-0.01","due_on":"infinity",`+
		`"placed_at":"2026-03-01T12:00:00.123456Z","details":{"weight":1.50}}`,
		change("u", "after", `"merchant_id": "acme", "total": "\u00ff", "due_on": 2147472692, "placed_at": 1772366400123456,
			"details": "{\"weight\":1.50}", "notes": "__debezium_unavailable_value", "risk_score": 87`))
	assert.Contains(t, change("d", "before", `"total": "\u0000", "due_on": 0`), "only blanks and defaults")
	assert.Equal(t, `house order.deleted order-7-5 {"id":7}`, change("d", "before", `"total": "\u0005", "due_on": 0`))
	assert.Equal(t, `acme order.deleted order-7-5 {"id":7}`, change("d", "before", `"merchant_id": "acme", "total": "\u0000", "due_on": 0`))
}
