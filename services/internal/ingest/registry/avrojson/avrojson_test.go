package avrojson

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/avro"
	"pgregory.net/rapid"
)

const linkedList = `{"type": "record", "name": "a.List", "fields": [{"name": "next", "type": ["null", "List"]}]}`

func long(n int64) string { return string(binary.AppendVarint(nil, n)) }

func text(s string) string { return long(int64(len(s))) + s }

func logical(name, on string) string { return fmt.Sprintf(`{"type": %q, "logicalType": %q}`, on, name) }

func connect(name, on string) string {
	return fmt.Sprintf(`{"type": %q, "connect.name": %q}`, on, name)
}

// decodeField decodes a record whose only field, v, has that type.
func decodeField(t *testing.T, fieldType, body string) (string, error) {
	t.Helper()
	s, err := Compile(`{"type": "record", "name": "R", "fields": [{"name": "v", "type": ` + fieldType + `}]}`)
	require.NoError(t, err, fieldType)
	got, err := s.JSON([]byte(body))
	return string(got), err
}

func TestEachType(t *testing.T) {
	const noon = 1772366400
	for _, test := range []struct{ schema, body, want string }{
		{`"long"`, long(math.MinInt64), `-9223372036854775808`},
		{`"float"`, "\xcd\xcc\xcc\x3d", `0.1`},
		{`"double"`, "\x00\x00\x00\x00\x00\x00\xf8\x7f", `"NaN"`},
		{`"string"`, text("é<\"\n"), `"é<\"\n"`},
		{`"bytes"`, text("\xff\xfe"), `"//4="`},
		{`{"type": "fixed", "name": "F", "size": 2}`, "ab", `"YWI="`},
		{`{"type": "enum", "name": "E", "symbols": ["A", "B"]}`, long(1), `"B"`},
		{`["null", "string", "long"]`, long(2) + long(7), `7`},
		{`["null", "string"]`, long(0), `null`},
		{`{"type": "map", "values": "int"}`, long(2) + text("z") + long(1) + text("a") + long(2) + long(0), `{"z":1,"a":2}`},
		{`{"type": "array", "items": "int"}`, long(-2) + long(2) + long(1) + long(2) + long(1) + long(3) + long(0), `[1,2,3]`},
		{`{"type": "array", "items": "null"}`, long(0), `[]`},
		{linkedList, long(1) + long(0), `{"next":{"next":null}}`},
		{`{"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}`, text("\x07\xc6"), `"19.90"`},
		{`{"type": "bytes", "logicalType": "decimal", "precision": 9}`, text("\xff"), `"-1"`},
		{`{"type": "bytes", "logicalType": "decimal", "scale": 2}`, text("\x01"), `"0.01"`},
		{`{"type": "bytes", "logicalType": "decimal", "precision": 2, "scale": 3}`, text("\x01"), `"0.001"`},
		{`{"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": -2}`, text("\x01"), `"100"`},
		{`{"type": "fixed", "name": "D", "size": 9, "logicalType": "decimal", "precision": 20, "scale": 4}`, strings.Repeat("\xff", 9), `"-0.0001"`},
		{logical("big-decimal", "bytes"), text(text("\x7b") + long(2)), `"1.23"`},
		{logical("date", "int"), long(20513), `"2026-03-01"`},
		{logical("time-millis", "int"), long(45000250), `"12:30:00.250"`},
		{logical("time-micros", "long"), long(1), `"00:00:00.000001"`},
		{logical("timestamp-millis", "long"), long(noon*1e3 + 120), `"2026-03-01T12:00:00.120Z"`},
		{logical("timestamp-micros", "long"), long(noon*1e6 + 1), `"2026-03-01T12:00:00.000001Z"`},
		{logical("timestamp-nanos", "long"), long(noon*1e9 + 1), `"2026-03-01T12:00:00.000000001Z"`},
		{logical("local-timestamp-millis", "long"), long(noon * 1e3), `"2026-03-01T12:00:00"`},
		{logical("local-timestamp-micros", "long"), long(noon * 1e6), `"2026-03-01T12:00:00"`},
		{logical("local-timestamp-nanos", "long"), long(noon * 1e9), `"2026-03-01T12:00:00"`},
		{`"long", "logicalType": "timestamp-millis"`, long(0), `0`},
		{`{"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": "two"}`, text("\x01"), `"AQ=="`},
		{logical("uuid", "string"), text("x"), `"x"`},
		{`{"type": "fixed", "name": "U", "size": 16, "logicalType": "uuid"}`, "0123456789abcdef", `"30313233-3435-3637-3839-616263646566"`},
		{`{"type": "fixed", "name": "P", "size": 12, "logicalType": "duration"}`, "\x01\x00\x00\x00\x02\x00\x00\x00\xe8\x03\x00\x00", `"P1M2DT1S"`},
		{logical("date", "string"), text("x"), `"x"`},
		{logical("unheard-of", "int"), long(1), `1`},
		{connect("io.debezium.time.Date", "int"), long(20513), `"2026-03-01"`},
		{connect("io.debezium.time.MicroTime", "long"), long(1e6), `"00:00:01"`},
		{connect("io.debezium.time.MicroTimestamp", "long"), long(noon * 1e6), `"2026-03-01T12:00:00Z"`},
		{`{"type": "bytes", "connect.name": "org.apache.kafka.connect.data.Decimal", "connect.parameters": {"scale": "1"}}`, text("\x0f"), `"1.5"`},
		{`{"type": "record", "name": "VariableScaleDecimal", "namespace": "io.debezium.data",
			"fields": [{"name": "scale", "type": "int"}, {"name": "value", "type": "bytes"}]}`, long(3) + text("\x04\xd2"), `"1.234"`},
		{`"int", "default": "not an int", "order": "sideways"`, long(1), `1`},
		{`{"type": "record", "name": "my-db.Value", "fields": [{"name": "default", "type": "int"}, {"name": "a-b", "type": "boolean"}]}`,
			long(1) + "\x01", `{"default":1,"a-b":true}`},
	} {
		got, err := decodeField(t, test.schema, test.body)
		require.NoError(t, err, test.schema)
		assert.Equal(t, `{"v":`+test.want+`}`, got, test.schema)
	}
}

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	nulls := `{"type": "array", "items": "null"}`
	for _, test := range []struct{ schema, body, want string }{
		{`"int"`, long(1) + "xy", "2 bytes are left"},
		{`"int"`, long(1 << 31), "v: an int has more than 32 bits"},
		{`"long"`, strings.Repeat("\xff", 11), "more than 64 bits"},
		{`"boolean"`, "\x02", "neither 0 nor 1"},
		{`"string"`, text("\xff"), "v: a string is not valid UTF-8"},
		{`"string"`, long(-1), "negative"},
		{`"bytes"`, long(1 << 60), "ends too early"},
		{`["null", "int"]`, long(2), "a union of 2 has no choice number 2"},
		{`{"type": "enum", "name": "E", "symbols": ["A"]}`, long(-1), "an enum of 1"},
		{`{"type": "array", "items": "int"}`, long(-1) + long(2) + long(1) + long(0), "size that it claims"},
		{nulls, long(1e9) + long(0), "claims 1000000000 items"},
		{nulls, long(math.MinInt64) + long(0) + long(0), "items"},
		{`{"type": "array", "items": ` + nulls + `}`, long(3) + strings.Repeat(long(1e5)+long(0), 3) + long(0), "would be longer"},
		{linkedList, strings.Repeat(long(1), 1e5) + long(0), "nested more than 500 deep"},
		{`{"type": "bytes", "logicalType": "decimal", "precision": 9}`, text(strings.Repeat("1", 1e6)), "a decimal has 1000000 bytes"},
		{logical("big-decimal", "bytes"), text(text("\x01") + long(-1<<31)), "the scale -2147483648"},
	} {
		_, err := decodeField(t, test.schema, test.body)
		require.ErrorContains(t, err, test.want, test.schema)
		assert.Less(t, len(err.Error()), 300)
	}
}

func TestTypesThatDoubleAtEachLevelAreBounded(t *testing.T) {
	schema := `{"type": "record", "name": "R0", "fields": []}`
	for i := range 40 {
		schema = fmt.Sprintf(`{"type": "record", "name": "R%d", "fields": [{"name": "a", "type": %s}, {"name": "b", "type": "R%d"}]}`, i+1, schema, i)
	}
	_, err := decodeField(t, schema, "")
	require.ErrorContains(t, err, "would be longer")
}

func TestReferencesAndNamespaces(t *testing.T) {
	money := `{"type": "fixed", "name": "shop.Money", "size": 1, "logicalType": "decimal", "precision": 2, "scale": 1}`
	line := `{"type": "record", "name": "Line", "namespace": "shop", "fields": [{"name": "price", "type": "Money"}]}`
	order := `{"type": "record", "name": "Order", "namespace": "other", "fields": [
		{"name": "own", "type": {"type": "enum", "name": "Money", "symbols": ["NONE"]}},
		{"name": "line", "type": "shop.Line"}, {"name": "total", "type": "shop.Money"}, {"name": "again", "type": "Money"}]}`
	for schema, want := range map[string]struct{ body, json string }{
		order:                         {"\x00\x01\x02\x00", `{"own":"NONE","line":{"price":"0.1"},"total":"0.2","again":"NONE"}`},
		`["shop.Money", "shop.Line"]`: {long(1) + "\x03", `{"price":"0.3"}`},
		`"shop.Line"`:                 {"\x03", `{"price":"0.3"}`},
		`"bytes"`:                     {"raw", `"cmF3"`},
	} {
		s, err := Compile(schema, money, line)
		require.NoError(t, err)
		got, err := s.JSON([]byte(want.body))
		require.NoError(t, err)
		assert.Equal(t, want.json, string(got))
	}
	_, err := Compile(line)
	require.ErrorContains(t, err, "Money")
}

const treeSchema = `{"type": "record", "name": "Tree", "fields": [
	{"name": "id", "type": "long"}, {"name": "on", "type": "boolean"}, {"name": "note", "type": ["null", "string"]},
	{"name": "raw", "type": "bytes"}, {"name": "sizes", "type": {"type": "map", "values": "int"}},
	{"name": "kids", "type": {"type": "array", "items": "Tree"}}]}`

type tree struct {
	ID    int64            `avro:"id" json:"id"`
	On    bool             `avro:"on" json:"on"`
	Note  *string          `avro:"note" json:"note"`
	Raw   []byte           `avro:"raw" json:"raw"`
	Sizes map[string]int32 `avro:"sizes" json:"sizes"`
	Kids  []tree           `avro:"kids" json:"kids"`
}

func drawTree(t *rapid.T, depth int) tree {
	drawn := tree{
		ID: rapid.Int64().Draw(t, "id"), On: rapid.Bool().Draw(t, "on"), Note: rapid.Ptr(rapid.String(), true).Draw(t, "note"),
		Raw: rapid.SliceOf(rapid.Byte()).Draw(t, "raw"), Sizes: rapid.MapOf(rapid.String(), rapid.Int32()).Draw(t, "sizes"), Kids: []tree{},
	}
	for range rapid.IntRange(0, depth).Draw(t, "kids") {
		drawn.Kids = append(drawn.Kids, drawTree(t, depth-1))
	}
	return drawn
}

func TestWhatAnotherLibraryWritesIsReadExactlyAndOnlyWhole(t *testing.T) {
	writer := avro.MustParse(treeSchema)
	s, err := Compile(treeSchema)
	require.NoError(t, err)
	rapid.Check(t, func(t *rapid.T) {
		want := drawTree(t, 2)
		body, err := writer.Encode(want)
		require.NoError(t, err)
		converted, err := s.JSON(body)
		require.NoError(t, err)
		var got tree
		require.NoError(t, json.Unmarshal(converted, &got))
		require.Equal(t, want, got)

		_, err = s.JSON(body[:rapid.IntRange(0, len(body)-1).Draw(t, "cut")])
		require.ErrorContains(t, err, "ends too early")
		_, err = s.JSON(append(slices.Clone(body), rapid.Byte().Draw(t, "extra")))
		require.ErrorContains(t, err, "left after its end")
	})
}

func FuzzAvro(f *testing.F) {
	f.Add(treeSchema, []byte("\x02\x01\x02\x02a\x00\x02\x02k\x04\x00\x00"))
	f.Add(linkedList, []byte("\x02\x00"))
	f.Add(`["float", `+logical("big-decimal", "bytes")+`, `+logical("timestamp-micros", "long")+`, `+logical("date", "int")+`]`, []byte("\x04\x02"))
	f.Fuzz(func(t *testing.T, schema string, body []byte) {
		s, err := Compile(schema)
		if err != nil {
			return
		}
		if got, err := s.JSON(body); err == nil {
			require.True(t, jsontext.Value(got).IsValid(jsontext.AllowDuplicateNames(true)), "%s", got)
		}
	})
}

func TestReferencesThatEachDefineASharedType(t *testing.T) {
	const money = `{"type": "record", "name": "Money", "namespace": "common", "fields": [
		{"name": "in", "type": {"type": "enum", "name": "Currency", "symbols": ["EUR", "USD"]}}, {"name": "cents", "type": "long"}]}`
	holder := func(name, inner string) string {
		return `{"type": "record", "name": "shop.` + name + `", "fields": [{"name": "a", "type": {"type": "array", "items": ` + inner + `}}]}`
	}
	references := []string{holder("Line", money), money, holder("Fee", money)}
	s, err := Compile(holder("Order", `["Line", "Fee", `+money+`]`), references...)
	require.NoError(t, err)
	got, err := s.JSON([]byte("\x04\x02\x02\x02\x06\x00\x04\x00\x08\x00"))
	require.NoError(t, err)
	assert.JSONEq(t, `{"a":[{"a":[{"in":"USD","cents":3}]},{"in":"EUR","cents":4}]}`, string(got))

	_, err = Compile(strings.Replace(money, `"EUR", "USD"`, `"USD", "EUR"`, 1), references...)
	require.ErrorContains(t, err, `define the type "common.Currency" in two ways`)
}
