package source_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/ingest/registry"
	"github.com/hookferry/hookferry/services/internal/ingest/registry/registrytest"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
)

func keyed(key, value string) *kgo.Record {
	r := record(value)
	r.Key = []byte(key)
	return r
}

func long(n uint64) string { return string(binary.BigEndian.AppendUint64(nil, n)) }

func TestDataFromAnExpressionKeepsWhatPassesThrough(t *testing.T) {
	const value = `{"n": 123456789012345678901234, "order": {"z": 1.50, "a": "\u00e9"}, "text": "{\"z\": 1e2, \"risk\": 1}"}`
	for expression, want := range map[string]string{
		`{"n": value.n, "order": value.order, "from": topic}`: `{"n":123456789012345678901234,"order":{"z": 1.50, "a": "\u00e9"},"from":"orders"}`,
		`json(value.text)`: `{"z": 1e2}`,
		`value.?gone`:      `null`,
	} {
		e, err := reader(t, byKey, paid, "omit: risk", "data: '"+expression+"'").Read(record(value))
		require.NoError(t, err, expression)
		assert.Equal(t, want, string(e.GetData()))
	}
	_, err := reader(t, byKey, paid, "data: '[value, value]'").Read(record(`"` + strings.Repeat("x", 600) + `"`))
	require.ErrorContains(t, err, "data: its result is too large: the limit is 1000 bytes (--max-event-bytes)")

	e, err := reader(t, byKey, paid, "data: value"+strings.Repeat("[0]", 40)).Read(record(strings.Repeat("[", 40) + "1.0" + strings.Repeat("]", 40)))
	require.NoError(t, err, "a path has no limit on its depth")
	assert.Equal(t, "1.0", string(e.GetData()))
}

func TestOmitAppliesToEveryFormatBeforeTheSizeLimit(t *testing.T) {
	data := `{"id": 1.0, "risk": "` + strings.Repeat("x", 2000) + `"}`
	for line, written := range map[string]*kgo.Record{
		"format: json":        record(data),
		"data: dyn(value)":    record(data),
		"format: debezium":    record(fmt.Sprintf(`{"schema": {"type": "string"}, "payload": %q}`, data)),
		"format: hookferry":   record(`{"tenant": "acme", "type": "paid", "data": ` + data + `}`),
		"format: cloudevents": record(data, "ce_specversion=1.0", "ce_type=paid"),
	} {
		e, err := reader(t, byKey, paid, line, "omit: [risk]").Read(written)
		require.NoError(t, err, line)
		assert.Equal(t, `{"id": 1.0}`, string(e.GetData()))
	}
}

func TestAFieldThatOmitCannotReachMakesADeadLetter(t *testing.T) {
	r := reader(t, byKey, paid, "omit: [risk]")
	for value, want := range map[string]string{
		`"{\"risk\": 87}"`: "omit: risk is inside a string that holds JSON",
		`{"schema": {"type": "string"}, "payload": "{\"risk\": 87}"}`: "omit: a path matches only inside Kafka Connect's envelope",
		`{"schema": {"type": "struct"}, "payload": {"risk": 87}}`:     "set format to debezium",
	} {
		_, err := r.Read(record(value))
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "87")
	}
}

func TestSeveralTenants(t *testing.T) {
	const value = `{"buyer": "acme ", "seller": 7, "agent": null, "all": ["acme", "7", "acme"]}`
	for _, tenant := range []string{`[value.buyer, value.agent, value.seller, 'value.?gone']`, `'[value.buyer, value.seller, value.?gone]'`, "value.all"} {
		r := reader(t, "tenant: "+tenant, paid)
		e, err := r.Read(record(value))
		require.NoError(t, err, tenant)
		assert.Equal(t, []string{"acme", "7"}, e.GetTenants())
		assert.Empty(t, e.GetTenant())
	}
	r, invalid := reader(t, "tenant: [value.gone, value.buyer, value.seller, '\"a b\"']", paid), record(value)
	_, err := r.Read(invalid)
	require.ErrorContains(t, err, "tenant: no such key: gone")
	assert.Equal(t, "7,acme", r.Origins(invalid)[0].MappedNames(invalid).Tenant, "an erasure must find the dead letter")

	own, err := proto.Marshal(&hookferryv1.Event{Tenants: []string{"a", "b"}, Type: "paid", Data: []byte("1")})
	require.NoError(t, err)
	e, err := reader(t, "format: hookferry", byKey).Read(record(string(own), "content-type=application/x-protobuf"))
	require.NoError(t, err)
	assert.Equal(t, "acme", e.GetTenant())
	assert.Empty(t, e.GetTenants())
}

func TestOnlyTheConfigFileCanMakeABroadcast(t *testing.T) {
	for _, tenant := range []string{
		`"*"`, `'"*"'`, `'value.all ? "*" : value.shop'`, `'value.?gone.orValue("*")'`,
		"|\n    value.shop == 'é' ? dyn(r'*') :\n    !value.all ? [key] : dyn('''*''')",
	} {
		e, err := reader(t, "tenant: "+tenant, paid).Read(record(`{"all": true, "shop": "acme"}`))
		require.NoError(t, err, tenant)
		assert.Equal(t, "*", e.GetTenant())
	}
	for _, tenant := range []string{"value.shop", "key", `'value.all ? "*" : value.shop'`, `'value.?shop.orValue("*")'`, "[value.shop]", `['"*"']`} {
		for _, star := range []string{"*", " * ", `"*"`} {
			r, written := reader(t, "tenant: "+tenant, paid), keyed(star, fmt.Sprintf(`{"all": false, "shop": %q}`, star))
			_, err := r.Read(written)
			require.ErrorContains(t, err, "makes a broadcast only where", tenant)
			assert.Empty(t, r.Origins(written)[0].MappedNames(written).Tenant)
		}
	}
}

func TestABinaryKeyGivesTheTenantOnlyIfItIsSurelyANumber(t *testing.T) {
	r := reader(t, byKey, paid)
	for key, want := range map[string]string{
		long(0): "0", long(42): "42", long(4200000001): "4200000001", long(9007199254740993): "9007199254740993",
		long(731958204417265093): "731958204417265093", "\x00\x00\x04\x12": "1042",
		"acme-001": "acme-001", "12345678": "12345678", "acme": "acme", "acme001\n": "acme001",
	} {
		e, err := r.Read(keyed(key, "1"))
		require.NoError(t, err, want)
		assert.Equal(t, want, e.GetTenant())
	}
	for what, written := range map[string]*kgo.Record{
		"padded text":          keyed("acme\x00\x00\x00\x00", "1"),
		"UTF-16":               keyed("\x00a\x00c\x00m\x00e", "1"),
		"bare Avro":            keyed("\x0eacme001", "1"),
		"bare Protobuf":        keyed("\x0a\x06acme01", "1"),
		"little-endian":        keyed("\x05\x00\x00\x00\x00\x00\x00\x00", "1"),
		"framed Avro":          keyed("\x00\x00\x00\x00\x07\x04ab", "1"),
		"framed JSON":          keyed("\x00\x00\x00\x00\x07\"a\"", "1"),
		"a framed long":        keyed("\x00\x00\x00\x00\x07\x80\x80\x01", "1"),
		"one in a union":       keyed("\x00\x00\x01\x86\xa1\x02\xa4\x10", "1"),
		"framed Protobuf":      keyed("\x00\x00\x00\x00\x07\x00\x08\x2a", "1"),
		"framed, as its value": keyed("\x00\x00\x00\x00\x07\x02\x04\x06", "\x00\x00\x00\x00\x08{}"),
	} {
		_, err := r.Read(written)
		require.ErrorContains(t, err, "set key_format to long or int", what)
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[a-z0-9][a-z0-9_-]{3}([a-z0-9]{4})?`).Draw(t, "text")
		e, err := r.Read(keyed(text, "1"))
		require.NoError(t, err)
		require.Equal(t, text, e.GetTenant())
	})
}

func TestKeyFormats(t *testing.T) {
	const connect = `{"schema":{"type":"struct","fields":[{"type":"int64","field":"id"}]},"payload":{"id":9007199254740993}}`
	for _, test := range []struct{ format, tenant, key, want string }{
		{"long", `'"shop-" + string(key)'`, "acme-001", "shop-7017572925690622001"},
		{"int", "-key", "\xff\xff\xff\xfb", "5"},
		{"json", "key.id", connect, "9007199254740993"},
		{"json", "json(key).id", `{"id": "acme"}`, "acme"},
		{"json", `key + "x"`, "1042", "1042x"},
		{"json", "key", `{"schema":{"type":"int64"},"payload":42}`, "42"},
		{"text", "json(key).payload.id", connect, "9007199254740993"},
	} {
		e, err := reader(t, "tenant: "+test.tenant, paid, "key_format: "+test.format).Read(keyed(test.key, "1"))
		require.NoError(t, err, test)
		assert.Equal(t, test.want, e.GetTenant())
	}
	_, err := reader(t, byKey, paid, "key_format: long").Read(record("1"))
	require.ErrorContains(t, err, "key: has 4 bytes, but key_format is long")
	_, err = reader(t, byKey, paid).Read(keyed(connect, "1"))
	assert.ErrorContains(t, err, "set key_format to json")
}

func TestForwardedHeaders(t *testing.T) {
	r := reader(t, byKey, paid, "forward_headers:", "  X-Request-Id: headers.request", "  X-Note: value.note.text", "  X-Gone: value.?gone", "  X-At: timestamp(0)")
	for value, want := range map[string]string{`" né "`: "né", "9007199254740993": "9007199254740993", "19.90": "19.90", "true": "true", "null": "", `""`: ""} {
		e, err := r.Read(record(`{"note": {"text": `+value+`}}`, `request="r-1"`))
		require.NoError(t, err)
		headers := map[string]string{"X-Request-Id": "r-1", "X-At": "1970-01-01T00:00:00Z"}
		if want != "" {
			headers["X-Note"] = want
		}
		assert.Equal(t, headers, e.GetForwardedHeaders())
	}
	for _, value := range []string{`{}`, `{"note": null}`} {
		e, err := r.Read(record(value))
		require.NoError(t, err)
		assert.Len(t, e.GetForwardedHeaders(), 1)
	}
	r.MaxEventBytes = 1 << 20
	for value, want := range map[string]string{
		`"a\r\nX-Admin: 1"`: "the value has a line break", `"a\u0000"`: "the value has a line break", `[1]`: "must be a string, a number",
		`"` + strings.Repeat("x", 5000) + `"`: "with this one, the headers have 5006 bytes",
	} {
		_, err := r.Read(record(`{"note": {"text": ` + value + `}}`))
		require.ErrorContains(t, err, "forward_headers.X-Note: "+want)
	}
}

func TestHeadersThatCannotBeForwarded(t *testing.T) {
	many := ""
	for i := range 20 {
		many += fmt.Sprintf("X-%d: key, ", i)
	}
	for name, want := range map[string]string{
		"Content-Length": "controls how the request is sent", "X Id": "is not a header name", "authorization": "comes from the endpoint",
		"Webhook-Signature": "reserves it", "x-acme-event-id": "the profile acme reserves it", "X-Id: key, x-id": "is set twice", many + "X-More": "the limit is 20",
	} {
		_, err := load(t, "sources: [{topic: a, start: latest, format: hookferry, forward_headers: {"+name+": key}}]\nprofiles: {acme: {header_prefix: X-Acme}}")
		require.ErrorContains(t, err, "c.yaml:1: sources[0].forward_headers")
		assert.ErrorContains(t, err, want)
	}
}

func TestARepublishedRecordHasItsFirstTopic(t *testing.T) {
	again := record(`{"version": 2}`, "hookferry-source-topic=orders")
	again.Topic = "events"
	e, err := reader(t, byKey, "type: topic", "payload_version: value.?version").Read(again)
	require.NoError(t, err)
	assert.Equal(t, []string{"orders", "2"}, []string{e.GetType(), e.GetPayloadVersion()})
}

func TestAMissingSchemaIsNeverADeadLetterNorASkip(t *testing.T) {
	schemas := registrytest.New(t)
	const shop = `{"type": "record", "name": "Shop", "fields": [{"name": "id", "type": "long"}]}`
	key := string(schemas.Avro("orders-key", shop).FromJSON(`{"id": 9007199254740993}`))
	value := string(schemas.Avro("orders-value", strings.Replace(shop, "Shop", "Order", 1)).FromJSON(`{"id": 7}`))
	for _, test := range []struct {
		keys, key, tenant string
		fetches           int
	}{
		{"tenant: key.id", key, "9007199254740993", 2},
		{"tenant: json(key).id", key, "9007199254740993", 2},
		{`tenant: '"acme"', filter: key.id > 0 || true, forward_headers: {X-Id: key.id}`, key, "acme", 2},
		{`tenant: '"acme"'`, key, "acme", 1},
		{"tenant: key", "acme-001", "acme-001", 1},
		{"tenant: key", string(schemas.Avro("orders-key", `"string"`).Encode("ab")), "ab", 2},
		{"tenant: key", string(schemas.Avro("orders-key", `"long"`).Encode(8192)), "8192", 2},
		{"tenant: key", `{"schema":{"type":"string","optional":false},"payload":"acme"}`, "acme", 1},
		{"tenant: key", long(42), "42", 1},
		{"tenant: key", long(2<<24 + 1), "33554433", 2},
	} {
		file, err := load(t, schemas.Config()+`sources: [{topic: orders, start: latest, type: topic, format: schema_registry, `+test.keys+"}]")
		require.NoError(t, err)
		r, fetches := onlySource{&source.Reader{Events: "events", Sources: file.Sources, MaxEventBytes: 1000}}, 0
		e, err := r.Read(keyed(test.key, value))
		for missing := new(registry.Missing); errors.As(err, &missing) && fetches < 5; fetches++ {
			require.NoError(t, missing.Fetch(t.Context()))
			e, err = r.Read(keyed(test.key, value))
		}
		require.NoError(t, err, test.keys)
		assert.Equal(t, []string{test.tenant, `{"id":7}`}, []string{e.GetTenant(), string(e.GetData())})
		assert.Equal(t, test.fetches, fetches, test.keys)
	}
}
