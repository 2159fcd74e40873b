package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
)

func load(t *testing.T, text string) (config.File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "c.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return config.Load(path)
}

// onlySource reads each record in the one way that there is.
type onlySource struct{ *source.Reader }

func (r onlySource) Read(record *kgo.Record) (*hookferryv1.Event, error) {
	return r.Reader.Read(record, r.Origins(record)[0])
}

// reader has one source, orders, with the given lines.
func reader(t *testing.T, lines ...string) onlySource {
	t.Helper()
	file, err := load(t, "sources:\n- topic: orders\n  start: latest\n  "+strings.Join(lines, "\n  "))
	require.NoError(t, err)
	return onlySource{&source.Reader{Events: "events", Sources: file.Sources, MaxEventBytes: 1000}}
}

func record(value string, headers ...string) *kgo.Record {
	r := &kgo.Record{Topic: "orders", Key: []byte("acme"), Value: []byte(value)}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, "=")
		r.Headers = append(r.Headers, kgo.RecordHeader{Key: name, Value: []byte(value)})
	}
	return r
}

const byKey, paid = "tenant: key", `type: '"paid"'`

func TestMapping(t *testing.T) {
	const data = `{"z":1, "n":731958204417265093,"f":1.50,"h":"<b>&\u00e9"}`
	r := reader(t, "tenant: value.shop.id", `type: headers["x-kind"] + "." + value.action.lowerAscii()`,
		"id: value.?ref", "time: value.at", `data: value["the-items"][1]`, `filter: value.total > 9.5 && !value.draft`)
	value := `{"shop": {"id": 9007199254740993}, "action": "PAID", "at": 1772366400.25, "total": 10, "draft": false, "the-items": [0, ` + data + ` ]}`
	for _, prefix := range []string{"", "\uFEFF", " \r\n", "\x00\x00\x00\x00\x2a"} {
		e, err := r.Read(record(prefix+value, "x-kind=refund", "x-kind=order"))
		require.NoError(t, err)
		assert.Equal(t, "9007199254740993", e.GetTenant())
		assert.Equal(t, "order.paid", e.GetType())
		assert.Empty(t, e.GetId())
		assert.Equal(t, time.Date(2026, 3, 1, 12, 0, 0, 25e7, time.UTC), e.GetOccurredAt().AsTime())
		assert.Equal(t, data, string(e.GetData())) //nolint:testifylint // The bytes must be the same, not only the JSON.
	}
}

func TestIntegersAndDataAreNeverChanged(t *testing.T) {
	r := reader(t, "tenant: value.n", paid, "id: string(value.n)", "data: value.data")
	rapid.Check(t, func(t *rapid.T) {
		digits := rapid.StringMatching(`[1-9][0-9]{14,24}`).Draw(t, "digits")
		data := rapid.StringMatching(`\[ ?-?[1-9]\.[0-9]{0,20}0(e1)?,\s{0,1}"[<>&é]{0,3}(\\ud800)?"\]`).Filter(func(s string) bool { return !strings.Contains(s, "\f") }).Draw(t, "data")
		e, err := r.Read(record(fmt.Sprintf(`{"data": %s, "n": %s}`, data, digits)))
		require.NoError(t, err)
		require.Equal(t, []string{digits, digits, data}, []string{e.GetTenant(), e.GetId(), string(e.GetData())})
	})
}

func TestTimes(t *testing.T) {
	for _, expression := range []string{`'"2026-03-01 13:00:00+01:00"'`, "1772366400", "1772366400000", "timestamp(1772366400)", "int(headers.at)", "headers.at"} {
		e, err := reader(t, byKey, paid, "time: "+expression).Read(record("1", "at=1772366400"))
		require.NoError(t, err, expression)
		assert.EqualValues(t, 1772366400, e.GetOccurredAt().GetSeconds())
	}
}

func TestSkippedRecords(t *testing.T) {
	r := reader(t, byKey, paid, `filter: '"public" in headers'`)
	_, err := r.Read(record("not JSON"))
	require.ErrorIs(t, err, source.Filtered)
	_, err = r.Read(&kgo.Record{Topic: "orders"})
	require.ErrorIs(t, err, source.Tombstone)
}

func TestUnusableRecordsNameTheCause(t *testing.T) {
	for want, test := range map[string]struct{ line, value string }{
		"id: no such key: ref":                    {"id: value.ref", `{}`},
		"id: must be a string or an integer, not": {"id: value.ref", `{"ref": 1.5}`},
		`id: the member "ref" is given twice`:     {"id: value.ref", `{"ref": 1, "ref": 2}`},
		`time: "noon" is not`:                     {"time: value", `"noon"`},
		"filter: must be true or false":           {"filter: value", `1`},
		"filter: it needs more work":              {"filter: value.all(a, value.all(b, a == b))", "[" + strings.Repeat("1,", 400) + "1]"},
		"filter: an expression can look only 32":  {"filter: value" + strings.Repeat("[0]", 33), strings.Repeat("[", 40) + strings.Repeat("]", 40)},
		"id: a field is null or of another type":  {"id: key + value", `null`},
		"data: no such key: b":                    {"data: value.a.b", `{"a": [1]}`},
		"data: no such item: 1":                   {"data: value[1]", `[1]`},
		"data: is not valid UTF-8":                {"", "\"\xff\""},
		"value: not valid JSON: it ends":          {"", ""},
		"value: not valid JSON: invalid":          {"filter: value.a", `{"a": true]`},
		"value: not valid JSON: more follows":     {"", "{} {}"},
		"a source with format: schema_registry":   {"filter: value.a", "\x00\x00\x00\x00\x01\x08acme"},
		"the limit is 1000 (--max-event-bytes)":   {"", `"` + strings.Repeat("x", 999) + `"`},
	} {
		r, unusable := reader(t, byKey, paid, test.line), record(test.value)
		_, err := r.Read(unusable)
		require.ErrorContains(t, err, want)
		assert.Equal(t, "acme", r.Origins(unusable)[0].MappedNames(unusable).Tenant)
	}
}

func TestOtherFormats(t *testing.T) {
	cloud := record("", "ce_specversion=1.0", "ce_type=com.acme.paid", "ce_subject=shop", "ce_id=a.1")
	cloud.Value = nil
	e, err := reader(t, "format: cloudevents", "tenant: headers.ce_subject").Read(cloud)
	require.NoError(t, err)
	assert.Regexp(t, `^shop com.acme.paid a_1-\w{16} null$`, fmt.Sprintf("%s %s %s %s", e.GetTenant(), e.GetType(), e.GetId(), e.GetData()))

	e, err = reader(t, "format: hookferry").Read(record(`{"tenant": "shop", "type": "paid", "data": 1}`))
	require.NoError(t, err)
	assert.Equal(t, "shop", e.GetTenant())
}

func TestARepublishedRecordIsReadAsItsSources(t *testing.T) {
	r := reader(t, byKey, paid)
	again := record("7", "hookferry-source-topic=orders")
	again.Topic = "events"
	e, err := r.Read(again)
	require.NoError(t, err)
	assert.Equal(t, "acme", e.GetTenant())

	again.Headers[0].Value = []byte("gone")
	_, err = r.Read(again)
	require.ErrorContains(t, err, `"gone", which is not among the sources`)

	_, err = r.Read(record("7", "hookferry-source-topic=gone"))
	require.NoError(t, err, "the header counts only on the events topic")
}

func TestConfigErrorsNameLineAndKey(t *testing.T) {
	const good = "{topic: a, start: latest, format: hookferry}"
	with := func(key string) string { return good[:len(good)-1] + ", " + key + "}" }
	for item, want := range map[string]string{
		"{start: latest}":                        "sources[1]: needs a topic",
		"{topic: b}":                             "sources[1]: needs a start",
		"{topic: b, start: earliest}":            "sources[1]: needs a tenant",
		"{topic: b, start: latest, tenant: key}": "sources[1]: needs a type",
		"{topic: a b}":                           "sources[1].topic: must be a topic's name",
		"{start: now}":                           "sources[1].start: must be latest, earliest or a time",
		"{type: order.paid}":                     "sources[1].type: line 1, column 1: order is unknown",
		"{filter: key}":                          "sources[1].filter: must give a bool, but gives string",
		"{id: 1.5}":                              "sources[1].id: must give a string",
		"{data: payload}":                        "sources[1].data: line 1, column 1: payload is unknown",
		"{format: avro}":                         "sources[1].format: must be one of json, cloudevents, hookferry",
		"{tennant: key}":                         "sources[1].tennant: unknown key",
		"{data: {id: value.id}}":                 "sources[1].data: an expression that builds an object needs quotes",
		"{tenant: key.id}":                       "sources[1].tenant: line 1, column 4: a text has no fields; key is a string unless key_format",
		"{tenant: [key, true]}":                  "sources[1].tenant[1]: must give a string",
		"{tenant: []}":                           "sources[1].tenant: must be an expression",
		"{key_format: avro}":                     "sources[1].key_format: must be one of text, long, int, json, schema_registry",
		"{payload_version: v2}":                  "sources[1].payload_version: line 1, column 1: v2 is unknown",
		with("key_format: schema_registry"):      "sources[1]: needs a registry",
		with("omit: [value.risk]"):               "sources[1].omit[0]: a path starts inside the event's data, so leave out value",
		with("omit: data.risk"):                  "sources[1].omit: a path starts inside",
		with("omit: 'a, b'"):                     `sources[1].omit: "a, b" is not a path`,
		with("omit: "):                           "sources[1].omit: must be a path",
		with("forward_headers: [traceparent]"):   "sources[1].forward_headers: must be header names, each with an expression",
	} {
		_, err := load(t, "sources:\n- "+good+"\n- "+item)
		assert.ErrorContains(t, err, "c.yaml:3: "+want)
	}
}

func BenchmarkRead(b *testing.B) {
	section, err := setting.Parse("c.yaml", []byte(`[{topic: orders, start: latest, filter: value.order.total > 9, tenant: value.shop.id, type: value.action, data: value.order}]`))
	require.NoError(b, err)
	sources, err := source.Read(section, nil)
	require.NoError(b, err)
	r := onlySource{&source.Reader{Events: "events", Sources: sources, MaxEventBytes: 1 << 20}}
	for name, lines := range map[string]int{"1 KiB": 30, "100 KiB": 3000} {
		order := record(`{"shop": {"id": 7}, "action": "paid", "order": {"total": 10, "lines": [` + strings.Repeat(`{"sku": "MUG-BLUE", "count": 2}, `, lines) + `{}]}}`)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := r.Read(order); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
