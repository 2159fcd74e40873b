package registry_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/ingest/registry"
	"github.com/hookferry/hookferry/services/internal/ingest/registry/registrytest"
)

const orderSchema = `{"type": "record", "name": "Order", "fields": [{"name": "id", "type": "long"}]}`

// record has headers as names and values in turn.
func record(value string, headers ...string) *kgo.Record {
	r := &kgo.Record{Topic: "orders", Value: []byte(value)}
	for i := 0; i < len(headers); i += 2 {
		r.Headers = append(r.Headers, kgo.RecordHeader{Key: headers[i], Value: []byte(headers[i+1])})
	}
	return r
}

func frame(id int, body string) string { return string(registrytest.Frame(id, []byte(body))) }

func guid(id int) string { return "\x01" + string(registrytest.GUID(id)) }

// fetch fetches the schema of a value, which must not be cached.
func fetch(t *testing.T, c *registry.Client, r *kgo.Record) error {
	t.Helper()
	_, err := c.Value(r)
	var missing *registry.Missing
	require.ErrorAs(t, err, &missing)
	return missing.Fetch(t.Context())
}

// value decodes as a source does. It returns the JSON or the reason for a dead letter, and fails if the source would wait.
func value(t *testing.T, c *registry.Client, r *kgo.Record) string {
	t.Helper()
	return settle(t, func() ([]byte, error) { return c.Value(r) })
}

func settle(t *testing.T, decode func() ([]byte, error)) string {
	t.Helper()
	json, err := decode()
	for missing, fetches := new(registry.Missing), 0; errors.As(err, &missing); fetches++ {
		require.Less(t, fetches, 2)
		require.NoError(t, missing.Fetch(t.Context()))
		json, err = decode()
	}
	if err != nil {
		return "dead letter: " + err.Error()
	}
	return string(json)
}

// pastDoubt returns a client that believes the registry at once when it has no such schema, and the client's clock.
func pastDoubt(t *testing.T, r *registrytest.Registry) (*registry.Client, *time.Time) {
	t.Helper()
	c, now := r.Client(), time.Now()
	c.StopClock(&now)
	require.ErrorContains(t, fetch(t, c, record(frame(999, ""))), "may not have reached this replica")
	now = now.Add(registry.ReplicaLag)
	return c, &now
}

func TestValues(t *testing.T) {
	r := registrytest.New(t)
	v1 := r.Avro("orders-value", orderSchema).ID
	v2 := r.Avro("by.RecordName", strings.Replace(orderSchema, "]", `, {"name": "paid", "type": "boolean"}]`, 1)).ID
	r.Register("a/b.proto", registrytest.Schema{Type: "PROTOBUF", Text: `syntax = "proto3"; message Money { int32 cents = 1; }`})
	pb := r.Register("orders-value", registrytest.Schema{
		Type: "PROTOBUF", Text: `syntax = "proto3"; import "money.proto"; message A { bool on = 1; } message B { Money total = 1; }`,
		References: []registrytest.Reference{{Name: "money.proto", Subject: "a/b.proto", Version: 1}},
	})
	order := registrytest.Reference{Name: "Order", Subject: "orders-value", Version: 1}
	r.Register("pair", registrytest.Schema{References: []registrytest.Reference{order},
		Text: `{"type": "record", "name": "Pair", "fields": [{"name": "a", "type": "Order"}]}`})
	diamond := r.Register("orders-value", registrytest.Schema{Text: `["Order", "Pair"]`,
		References: []registrytest.Reference{{Name: "Pair", Subject: "pair", Version: 1}, order}})
	jsonID := r.Register("orders-value", registrytest.Schema{Type: "JSON", Text: `{}`})
	with := func(s registrytest.Schema) *kgo.Record { return record(frame(r.Register("orders-value", s), "\x02")) }
	c, _ := pastDoubt(t, r)

	const header, apicurio8 = "__value_schema_id", "\x00\x00\x00\x00\x00\x00\x00\x00\x01"
	for _, test := range []struct {
		record *kgo.Record
		want   string
	}{
		{record(frame(v1, "\x02")), `{"id":1}`},
		{record(frame(v2, "\x02\x01")), `{"id":1,"paid":true}`},
		{record(frame(diamond, "\x02\x04")), `{"a":{"id":2}}`},
		{record("\x00", header, guid(v2), header, guid(v1)), `{"id":0}`},
		{record("\x02", header, frame(v1, "")), `{"id":1}`},
		{record(guid(v1) + "\x02"), `{"id":1}`},
		{record(frame(pb, "\x02\x02\x0a\x02\x08\x07")), `{"total":{"cents":7}}`},
		{record("\x0a\x00", header, guid(pb)+"\x02\x02"), `{"total":{"cents":0}}`},
		{record("", header, guid(pb)+"\x00"), `{"on":false}`},
		{record(frame(jsonID, `{"b": 1.50, "a": 1}`)), `{"b": 1.50, "a": 1}`},
		{record(`{"plain": 1}`), `{"plain": 1}`},
		{record(apicurio8 + `{"a": 1}`), `{"a": 1}`},
		{record(`{"a": 1}`, "apicurio.value.globalId", "1"), `{"a": 1}`},
		{with(registrytest.Schema{Text: orderSchema, RuleSet: jsontext.Value(
			`{"domainRules": [{"name": "r", "type": "CEL"}, {"name": "old", "type": "ENCRYPT", "disabled": true}]}`)}), `{"id":1}`},
	} {
		assert.Equal(t, test.want, value(t, c, test.record))
	}
	for want, bad := range map[string]*kgo.Record{
		"does not fit schema 1: 1 bytes are left":  record(frame(v1, "\x02\x01")),
		"does not fit schema 2: paid: it ends":     record(frame(v2, "\x02")),
		"it is not valid JSON":                     record(frame(jsonID, `{"a"`)),
		"not followed by message indexes":          record("\x08\x01", header, guid(pb)),
		"neither a schema's id nor its GUID":       record(frame(v1, "\x02"), header, "1"),
		"names schema 77, but the registry does":   record(frame(77, "")),
		"the registry does not have that schema":   record("", header, guid(77)),
		"Apicurio's framing with an id of 8 bytes": record(apicurio8 + "\x02"),
		"Apicurio's header":                        record(frame(v1, "\x02"), "apicurio.value.contentId", "1"),
		"Azure Schema Registry":                    record(frame(v1, "\x02"), "Content-Type", "avro/binary+0a1b"),
		"AWS Glue's framing":                       record("\x03\x000123456789abcdef\x02"),
		"single-object encoding":                   record("\xc3\x0101234567\x02"),
		"Avro container":                           record("Obj\x01\x04"),
		"is not JSON, and has no schema id":        record("\x08acme"),
		"has no value":                             {},
		`its type is "XML"`:                        with(registrytest.Schema{Type: "XML", Text: "<a/>"}),
		"cannot be used: it is not JSON":           with(registrytest.Schema{Text: "{"}),
		"larger than 4 MiB":                        with(registrytest.Schema{Text: strings.Repeat(" ", registry.MaxSchemaBytes)}),
		`version 9 of "pair"`:                      with(registrytest.Schema{Text: `"Pair"`, References: []registrytest.Reference{{Subject: "pair", Version: 9}}}),
		`rule "pii" (ENCRYPT)`: with(registrytest.Schema{Text: orderSchema,
			RuleSet: jsontext.Value(`{"domainRules": [{"name": "pii", "type": "ENCRYPT"}]}`)}),
		`rule "all" (ENCRYPT_PAYLOAD)`: with(registrytest.Schema{Type: "JSON", Text: `{}`,
			RuleSet: jsontext.Value(`{"encodingRules": [{"name": "all", "type": "ENCRYPT_PAYLOAD"}]}`)}),
	} {
		got := value(t, c, bad)
		assert.Contains(t, got, want)
		assert.Contains(t, got, "dead letter: ")
	}
}

func TestKeys(t *testing.T) {
	r := registrytest.New(t)
	text, number := r.Avro("orders-key", `"string"`).ID, r.Avro("orders-key", `"long"`).ID
	others, copied := r.Avro("users-key", `"int"`).ID, r.Avro("old-orders-key", `{"type": "string"}`).ID
	c, _ := pastDoubt(t, r)
	const threeBytes, unframed = "\x80\x80\x01", "as written"
	for _, test := range []struct {
		key     string
		headers []string
		want    string
	}{
		{frame(text, "\x08acme"), nil, `"acme"`},
		{"\x08acme", []string{"__key_schema_id", guid(text)}, `"acme"`},
		{frame(number, threeBytes), nil, "8192"},
		{frame(others, "\x02"), nil, "1"},
		{"acme", []string{"__value_schema_id", guid(text)}, unframed},
		{string(binary.BigEndian.AppendUint64(nil, 42)), nil, unframed},
		// Longs and a UUID that start as a framed key does.
		{frame(others, "\x02\x02\x02"), nil, unframed},
		{frame(others, threeBytes), nil, "dead letter: the key may be a long, or be written with schema 3"},
		{frame(copied, "\x14acme-00001"), nil, `"acme-00001"`},
		{frame(500, threeBytes), nil, unframed},
		{frame(500, "0123456789a"), nil, unframed},
		{frame(500, "\x08acme"), nil, "dead letter: the key names schema 500"},
		{"\x03\x000123456789abcdef" + `"acme"`, nil, `"acme"`},
		{"\x03\x000123456789abcdef\x08acme", nil, "dead letter: the key has AWS Glue's framing"},
		{"\x20a-tenant-of-16-b", []string{"apicurio.key.globalId", "1"}, "dead letter: the key has its schema's id in Apicurio's header"},
	} {
		keyed := record("", test.headers...)
		keyed.Key = []byte(test.key)
		got := settle(t, func() ([]byte, error) {
			json, framed, err := c.Key(keyed)
			if !framed {
				json = []byte(unframed)
			}
			return json, err
		})
		assert.True(t, strings.HasPrefix(got, test.want), "%q gave %s", test.key, got)
	}
}

func TestTheSubjectChoosesTheContext(t *testing.T) {
	r := registrytest.New(t)
	r.Fail(func(w http.ResponseWriter, request *http.Request) {
		fmt.Fprint(w, map[string]string{
			"/schemas/ids/1?subject=orders-value":      `{"schema": "\"int\""}`,
			"/schemas/ids/1?subject=linked-value":      `{"subject": ":.eu:linked-value", "schema": "\"E\"", "references": [{"subject": "e", "version": 2}]}`,
			"/subjects/:.eu:e/versions/2?deleted=true": `{"schema": "{\"type\": \"enum\", \"name\": \"E\", \"symbols\": [\"A\"]}"}`,
		}[request.RequestURI])
	})
	c := r.Client()
	assert.Equal(t, "0", value(t, c, record(frame(1, "\x00"))))
	assert.Equal(t, `"A"`, value(t, c, &kgo.Record{Topic: "linked", Value: registrytest.Frame(1, []byte{0})}))
}

func FuzzRecord(f *testing.F) {
	r := registrytest.New(f)
	r.Avro("orders-value", orderSchema)
	r.Register("orders-value", registrytest.Schema{Type: "JSON", Text: `{}`})
	c := r.Client()
	for id := 1; id <= 2; id++ {
		_, err := c.Value(record(frame(id, "")))
		var missing *registry.Missing
		require.ErrorAs(f, err, &missing)
		require.NoError(f, missing.Fetch(f.Context()))
		f.Add(frame(id, "2"), "other", guid(id))
		f.Add("{}", "__value_schema_id", frame(id, ""))
	}
	f.Fuzz(func(t *testing.T, data, name, header string) {
		both := record(data, name, header)
		both.Key = both.Value
		if json, err := c.Value(both); err == nil {
			require.True(t, jsontext.Value(json).IsValid(eventrule.JSONOptions...))
		}
		if json, framed, err := c.Key(both); framed && err == nil {
			require.True(t, jsontext.Value(json).IsValid(eventrule.JSONOptions...))
		}
	})
}
