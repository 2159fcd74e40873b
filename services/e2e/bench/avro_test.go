//go:build linux

package bench

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/avro"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/ingest/registry/registrytest"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

const (
	// orderSchema describes rig.Order, so that both sources deliver the same bytes.
	orderSchema = `{"type": "record", "name": "Order", "fields": [
	{"name": "id", "type": "string"}, {"name": "created_at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
	{"name": "currency", "type": {"type": "enum", "name": "Currency", "symbols": ["EUR", "USD"]}}, {"name": "total", "type": "long"},
	{"name": "customer", "type": {"type": "record", "name": "Customer", "fields": [
		{"name": "id", "type": "string"}, {"name": "name", "type": "string"}, {"name": "phone", "type": ["null", "string"]},
		{"name": "address", "type": {"type": "record", "name": "Address", "fields": [
			{"name": "street", "type": "string"}, {"name": "city", "type": "string"}, {"name": "postal_code", "type": "string"}]}}]}},
	{"name": "items", "type": {"type": "array", "items": {"type": "record", "name": "Item", "fields": [
		{"name": "id", "type": "string"}, {"name": "sku", "type": "string"}, {"name": "title", "type": "string"},
		{"name": "quantity", "type": "int"}, {"name": "unit_price", "type": "long"}, {"name": "taxable", "type": "boolean"}]}}},
	{"name": "note", "type": ["null", "string"]}]}`
	eventSchema = `{"type": "record", "name": "Event", "fields": [{"name": "tenant", "type": "string"}, {"name": "type", "type": "string"},
	{"name": "id", "type": "string"}, {"name": "data", "type": ` + orderSchema + `}]}`

	benchSource = "  - {topic: %s, format: %s, start: earliest, tenant: value.tenant, type: value.type, id: value.id, data: value.data}\n"
)

// BenchmarkAvroSource has one system read the same events from two sources.
func BenchmarkAvroSource(b *testing.B) {
	registry, jsonTopic, avroTopic := registrytest.New(b), "json-"+rand.Text(), "avro-"+rand.Text()
	id := registry.Avro(avroTopic+"-value", eventSchema).ID
	s := newTestbed(b, baseline{}, "--config="+rig.File(b, registry.Config()+"sources:\n"+
		fmt.Sprintf(benchSource+benchSource, jsonTopic, "json", avroTopic, "schema_registry")))
	if !embedded {
		kafkatest.EnsureTopic(b, s.admin, jsonTopic, 12)
		kafkatest.EnsureTopic(b, s.admin, avroTopic, 12)
	}
	to := s.create(healthy(endpoints))
	s.compareWithPlain("from an Avro source", "from a JSON source",
		load{to, viaTopic(avroTopic, avroEvents(b, id, s.payloads))}, load{to, viaTopic(jsonTopic, (*flow).appendEvent)})
}

// avroEvents encodes the orders beforehand, so that publishing takes little CPU from the system.
func avroEvents(b *testing.B, schemaID int, payloads []payload) eventEncoder {
	b.Helper()
	order, text := avro.MustParse(orderSchema), avro.MustParse(`"string"`)
	encoded := make([][]byte, len(payloads))
	for i, p := range payloads {
		var value map[string]any
		err := json.Unmarshal(p.Data, &value)
		require.NoError(b, err)
		encoded[i], err = order.Encode(value)
		require.NoError(b, err)
	}
	return func(f *flow, event []byte, number int) []byte {
		which := f.payloadOf(number)
		event = append(event, registrytest.Frame(schemaID, nil)...)
		for _, name := range []string{f.to.tenant(number), payloads[which].Type, strconv.Itoa(f.id) + "-" + strconv.Itoa(number)} {
			event, _ = text.AppendEncode(event, name) // Any string can be encoded.
		}
		return append(event, encoded[which]...)
	}
}
