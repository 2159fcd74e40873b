package debezium_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/ingest/debezium"
)

const decimal = `{"name": "org.apache.kafka.connect.data.Decimal", "parameters": {"scale": "2"}}`

func envelope(schema, payload string) string {
	return `{"schema": ` + schema + `, "payload": ` + payload + `}`
}

func TestEnvelopes(t *testing.T) {
	for written, want := range map[string]string{
		"{\r\n \"payload\": \"BQ==\",\r\n \"schema\": " + decimal + "\r\n}\r\n": `"0.05"`,
		envelope(decimal, "19.90"):                           `"19.90"`,
		envelope(`{"values": `+decimal+`}`, `{"a": "/w=="}`): `{"a":"-0.01"}`,
		envelope("null", `{"a": 1.0}`):                       `{"a": 1.0}`,
		envelope(`{"type": "string"}`, `"[1]"`):              `[1]`,
		envelope(`{"type": "string"}`, `"[draft]"`):          `"[draft]"`,
	} {
		got, err := debezium.ToJSON([]byte(written))
		require.NoError(t, err, written)
		assert.Equal(t, want, string(got))
	}
}

func TestWhatIsNoEnvelopeStaysAsItIs(t *testing.T) {
	for _, written := range []string{
		`{"schema": "v1", "payload": 1}`, `{"schema": {}, "payload": 1, "id": 2}`, `{"payload": 1, "payload": 2}`, `{"schema": {}}`,
		`{"schema": {}, "payload": 1} 2`, `{"schema": {}, "payload": `, "", `{"note": "__debezium_unavailable_value`,
	} {
		got, err := debezium.ToJSON([]byte(written))
		require.NoError(t, err)
		assert.Equal(t, written, string(got))
	}
}

func TestAValueThatContradictsItsSchema(t *testing.T) {
	huge := strings.Replace(decimal, `"2"`, `"2000"`, 1)
	for written, want := range map[string]string{
		envelope(`{"fields": [{"field": "due", "name": "io.debezium.time.Date"}]}`, `{"due": "soon"}`): "due: a value of the type io.debezium.time.Date must be an integer",
		envelope(decimal, `"19.90"`):                                               "a decimal must be base64",
		envelope(`{"name": "io.debezium.data.VariableScaleDecimal"}`, `{}`):        "a decimal must have a scale",
		envelope(`{"fields": 1}`, "1"):                                             "schema is not Kafka Connect's",
		envelope(`{"items": `+huge+`}`, "["+strings.Repeat(`"AQ==",`, 99)+"null]"): "times as large",
	} {
		_, err := debezium.ToJSON([]byte(written))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzToJSON(f *testing.F) {
	f.Add(envelope(`{"fields": [null, {"field": "a", "items": `+decimal+`}]}`, `{"a": ["BQ==", null], "b": "__debezium_unavailable_value"}`))
	f.Fuzz(func(t *testing.T, written string) {
		if got, err := debezium.ToJSON([]byte(written)); err == nil {
			require.Equal(t, json.Valid([]byte(written)), json.Valid(got), "%s", got)
		}
	})
}
