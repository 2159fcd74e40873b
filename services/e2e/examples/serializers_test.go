//go:build examples

package examples

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/ingest/registry/registrytest"
)

func TestWhatConfluentsSerializersWriteArrivesExactly(t *testing.T) {
	t.Parallel()
	registry, receiver := registrytest.New(t), rig.NewReceiver(t, http.StatusOK)
	s := rig.Start(t, "--config="+rig.File(t, registry.Config()+`
sources:
  - topic: orders
    start: earliest
    format: schema_registry
    tenant: key.tenant
    type: headers.format + "." + headers.place
`))
	tenant := s.NewTenant(t)
	tenant.CreateEndpoint(receiver.URL)
	newWorkspace(t).run("python3", "serializers.py", s.Kafka[0], registry.URL, tenant.Name)

	const exact = `"total":"-12345678901234567890.10","paid_at":"2026-03-01T12:00:00.123456Z",`
	want := map[string]string{}
	for format, data := range map[string]string{
		"avro": `{"id":9223372036854775807,` + exact + `"due":"2026-03-31","slot":"09:30:00",` +
			`"ref":"00000000-0000-0000-0000-000000000001","weight":0.1,"note":null,"customer":{"name":"Zoë"}}`,
		"protobuf": `{"id":"9223372036854775807",` + exact + `"fee":{"currency_code":"EUR","units":"2","nanos":0},` +
			`"refunded":false,"customer":{"name":"Zoë"}}`,
		"json_schema": `{"id":9223372036854775807,"total":19.9}`,
	} {
		want[format+".prefix"], want[format+".header"] = data, data
	}
	got := map[string]string{}
	for _, request := range receiver.Await(len(want)) {
		var body struct {
			Type string
			Data json.RawMessage
		}
		require.NoError(t, json.Unmarshal([]byte(request.Body), &body))
		got[body.Type] = string(body.Data)
	}
	assert.Equal(t, want, got)
}
