package pbjson

import (
	"encoding/base64"
	"math"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
	"pgregory.net/rapid"
)

const (
	proto3     = `syntax = "proto3"; `
	everything = proto3 + `package test;
message All {
  enum Kind { option allow_alias = true; NONE = 0; ONE = 1; UNO = 1; }
  int32 a = 9; int64 b = 2; uint32 c = 3; uint64 d = 4; sint32 e = 5; sint64 f = 6; fixed32 g = 7; fixed64 h = 8;
  sfixed32 i = 1; sfixed64 j = 10; float k = 11; double l = 12; bool m = 13; string some_text = 14; bytes o = 15; Kind kind = 16;
  optional int32 maybe = 17; All child = 18; repeated All children = 19;
  repeated sint64 numbers = 20; repeated string texts = 21; repeated Kind kinds = 22; repeated float floats = 23;
  map<string, All> by_name = 24; map<int64, Kind> by_number = 25; map<bool, bytes> by_flag = 26;
  oneof choice { string word = 27; All nested = 28; bool flag = 29; }
  google.protobuf.Int64Value wrapped = 30; google.protobuf.Timestamp at = 31; google.protobuf.Duration took = 32;
}`
)

func first(tb testing.TB, text string, references ...File) Message {
	tb.Helper()
	s, err := Compile(text, references...)
	require.NoError(tb, err)
	m, _, err := s.CutMessage([]byte{0})
	require.NoError(tb, err)
	return m
}

// encode writes a message that is given in Protobuf's text format.
func encode(t *testing.T, m Message, text string) []byte {
	t.Helper()
	message := dynamicpb.NewMessage(m.descriptor)
	require.NoError(t, prototext.UnmarshalOptions{AllowPartial: true}.Unmarshal([]byte(text), message))
	body, err := proto.MarshalOptions{AllowPartial: true}.Marshal(message)
	require.NoError(t, err)
	return body
}

func TestTheExactJSON(t *testing.T) {
	for _, test := range []struct{ fields, value, want string }{
		{`int64 order_id = 2 [json_name = "x"]; bool paid = 1; string note = 3; repeated int32 n = 4; optional int32 o = 5; M m = 6;`,
			`order_id: 9007199254740993`, `{"order_id":"9007199254740993","paid":false,"note":"","n":[]}`},
		{`optional int32 o = 1;`, `o: 0`, `{"o":0}`},
		{`map<string, int32> m = 1;`, `m {key: "b"} m {key: "a" value: 1}`, `{"m":{"a":1,"b":0}}`},
		{`repeated MEntry m = 1; message MEntry { option map_entry = true; string key = 1; int32 value = 2; }`, `m {key: "a" value: 1}`, `{"m":{"a":1}}`},
		{`confluent.type.Decimal d = 1 [(confluent.field_meta) = {params: [{key: "scale", value: "2"}]}];`, `d {value: "\xf8\x3a" scale: 2}`, `{"d":"-19.90"}`},
		{`.confluent.type.Decimal d = 1;`, `d {}`, `{"d":"0"}`},
		{`google.type.Money m = 1; google.type.DayOfWeek d = 2;`, `m {currency_code: "EUR" units: 5} d: MONDAY`,
			`{"m":{"currency_code":"EUR","units":"5","nanos":0},"d":"MONDAY"}`},
		{`google.protobuf.Timestamp t = 1; google.protobuf.Duration d = 2;`, `t {seconds: 1772366400 nanos: 120000000} d {seconds: 90}`,
			`{"t":"2026-03-01T12:00:00.120Z","d":"90s"}`},
		{`google.protobuf.Struct s = 1; google.protobuf.Empty e = 2; google.protobuf.NullValue n = 3;`,
			`s {fields {key: "b" value {bool_value: true}} fields {key: "a" value {list_value {values {number_value: 1} values {string_value: "x y"}}}}} e {}`,
			`{"s":{"a":[1,"x y"],"b":true},"e":{},"n":null}`},
		{`repeated google.protobuf.Any a = 1; message In { int32 n = 1; }`,
			`a {type_url: "x/M.In" value: "\x08\x01"} a {type_url: "x/google.protobuf.BoolValue"} a {type_url: "x/Other" value: "a"} a {}`,
			`{"a":[{"@type":"x/M.In","n":1},{"@type":"x/google.protobuf.BoolValue","value":false},{"@type":"x/Other","value":"YQ=="},{}]}`},
	} {
		m := first(t, proto3+`import "confluent/meta.proto"; message M {`+test.fields+`}`)
		got, err := m.JSON(encode(t, m, test.value))
		require.NoError(t, err, test.fields)
		assert.Equal(t, test.want, string(got))
	}
}

func TestOtherSyntaxesAndReferences(t *testing.T) {
	money := File{"money.proto", proto3 + `package shop; message Money { int32 cents = 1; }`}
	line := File{"line.proto", proto3 + `package shop; import public "money.proto"; message Line { Money price = 1; }`}
	order := proto3 + `package shop.v1; import "line.proto"; message Order { Line line = 1; Money total = 2; }`
	descriptor, err := proto.Marshal(protodesc.ToFileDescriptorProto(first(t, order, money, line).descriptor.ParentFile()))
	require.NoError(t, err)
	const orderBody, orderJSON = "\x0a\x04\x0a\x02\x08\x05\x12\x00", `{"line":{"price":{"cents":5}},"total":{"cents":0}}`
	for _, test := range []struct{ schema, body, want string }{
		{order, orderBody, orderJSON},
		{base64.StdEncoding.EncodeToString(descriptor), orderBody, orderJSON},
		{`message M { required int32 a = 1; optional E e = 2 [default = B]; optional group G = 3 { optional int32 b = 4; } enum E { A = 1; B = 2; }
			extensions 10 to 20; } extend M { optional int32 x = 10; }`, "\x08\x00\x1b\x20\x01\x1c\x50\x01", `{"a":0,"g":{"b":1}}`},
		// Confluent's registry prints full names, repeats an option, and spells out the oneof of an optional field.
		{proto3 + `package a.b; import "confluent/meta.proto"; import "buf/validate/validate.proto"; option java_multiple_files = true;
			option (confluent.file_meta).tags = "A"; option (confluent.file_meta).tags = "B";
			message M { option (confluent.message_meta) = { tags: ["PII"] doc: "m" }; reserved 5 to 7, 9; reserved "old";
				.a.b.M.E e = 1 [deprecated = true, (buf.validate.field).required = true]; .google.type.Date day = 3;
				oneof _n { int32 n = 2; } enum E { option (confluent.enum_meta) = { doc: "e" }; A = 0; B = 1 [(confluent.enum_value_meta) = { tags: "x" }]; } }
			service S { rpc Get (M) returns (stream Unknown); }`, "\x08\x01\x10\x00", `{"e":"B","n":0}`},
		{`edition = "2023"; message M { int32 a = 1; int32 b = 2 [features.field_presence = IMPLICIT]; M c = 3 [features.message_encoding = DELIMITED]; }`,
			"\x1b\x1c", `{"b":0,"c":{"b":0}}`},
	} {
		got, err := first(t, test.schema, money, line, File{"google/protobuf/timestamp.proto", "ignored"}).JSON([]byte(test.body))
		require.NoError(t, err, test.schema)
		assert.Equal(t, test.want, string(got))
	}
	for schema, want := range map[string]string{order: "Line", "message {": "the schema:1:9", "<html>": "neither"} {
		_, err := Compile(schema)
		require.ErrorContains(t, err, want)
	}
}

func TestMessageIndexes(t *testing.T) {
	s, err := Compile(proto3 + `message A {} message B { message C {} message D { message E {} } }
		message WithMap { map<int32, int32> m = 1; message F {} message G {} }`)
	require.NoError(t, err)
	for indexes, want := range map[string]protoreflect.FullName{
		"\x00": "A", "\x02\x00": "A", "\x02\x02": "B", "\x06\x02\x02\x00": "B.D.E", "\x03\x0a\x01B": "B",
		"\x04\x04\x00": "WithMap.F", "\x04\x04\x04": "WithMap.G",
	} {
		m, rest, err := s.CutMessage([]byte(indexes + "rest"))
		require.NoError(t, err)
		assert.Equal(t, want, m.descriptor.FullName())
		assert.Equal(t, "rest", string(rest))
	}
	for indexes, want := range map[string]string{
		"": "not followed by", "\x01": "not followed by", "\x04\x00": "not followed by", "\xfe\xff\xff\x7f": "not followed by",
		"\x02\x06": "no message at the indexes [3]", "\x02\x01": "no message", "\x04\x04\x02": "may mean WithMap.F or WithMap.G",
	} {
		_, _, err := s.CutMessage([]byte(indexes))
		require.ErrorContains(t, err, want)
	}
}

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	m := first(t, `message M { optional M m = 1; optional string s = 2; optional confluent.type.Decimal d = 3;
		optional google.protobuf.Timestamp t = 4; optional R r = 5; repeated Wide w = 6; } message R { required int32 id = 1; }
		message Wide { repeated int32 `+strings.Repeat("a", 1000)+` = 1; }`)
	var deep []byte
	for range 600 {
		deep = protowire.AppendBytes([]byte{0x0a}, deep)
	}
	for body, want := range map[string]string{
		"\x12\x05ab":                        "ends too early",
		"\x12\x00\x00":                      "not Protobuf",
		"\x10\x01":                          "s: what was written is not of the type string",
		"\x0a\x03\x12\x01\xff":              "m.s: a string is not valid UTF-8",
		"\x78\x01":                          "none of its fields is in M",
		"\x1a\x06\x18\xff\xff\xff\xff\x07":  "the scale 2147483647",
		"\x22\x06\x10\xff\xff\xff\xff\x07":  "t: a timestamp",
		"\x2a\x00":                          "r.id: it is required",
		string(deep):                        "nested more than 500 deep",
		strings.Repeat("\x32\x00", 100_000): "would be longer",
	} {
		_, err := m.JSON([]byte(body))
		require.ErrorContains(t, err, want)
	}
}

// drawWire writes fields in any order, some of them twice, as merged messages have them, and some that the schema lacks.
func drawWire(t *rapid.T, message protoreflect.MessageDescriptor, depth int) (body []byte) {
	for range rapid.IntRange(0, 4*depth).Draw(t, "fields") {
		field := message.Fields().Get(rapid.IntRange(0, message.Fields().Len()-1).Draw(t, "field"))
		wire, value := wireTypeOf(field.Kind()), drawValue(t, field, depth)
		if field.IsList() && wire != protowire.BytesType && rapid.Bool().Draw(t, "packed") {
			wire, value = protowire.BytesType, append(value, drawValue(t, field, depth)...)
		}
		if body = protowire.AppendTag(body, field.Number(), wire); wire == protowire.BytesType {
			body = protowire.AppendVarint(body, uint64(len(value)))
		}
		if body = append(body, value...); rapid.IntRange(0, 9).Draw(t, "unknown") == 0 {
			body = append(protowire.AppendTag(body, 99, protowire.VarintType), 1)
		}
	}
	return body
}

func drawValue(t *rapid.T, field protoreflect.FieldDescriptor, depth int) []byte {
	n := rapid.Uint64().Draw(t, "number")
	switch wire := wireTypeOf(field.Kind()); {
	case field.Message() != nil:
		return drawWire(t, field.Message(), depth-1)
	case wire == protowire.BytesType:
		return []byte(rapid.StringN(0, 3, -1).Draw(t, "text"))
	case wire == protowire.Fixed32Type:
		return protowire.AppendFixed32(nil, uint32(n&math.MaxUint32))
	case wire == protowire.Fixed64Type:
		return protowire.AppendFixed64(nil, n)
	case field.Name() == "seconds" || field.Name() == "nanos":
		n %= 1e9
	}
	return protowire.AppendVarint(nil, n)
}

func TestItAgreesWithProtojson(t *testing.T) {
	m := first(t, everything)
	rapid.Check(t, func(t *rapid.T) {
		body := drawWire(t, m.descriptor, 4)
		message := dynamicpb.NewMessage(m.descriptor)
		require.NoError(t, proto.Unmarshal(body, message))
		want, err := protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}.Marshal(message)
		require.NoError(t, err)
		got, err := m.JSON(body)
		require.NoError(t, err)
		require.JSONEq(t, string(want), string(got))
	})
}

func FuzzProtobuf(f *testing.F) {
	s, err := Compile(everything + `message Special { google.protobuf.Any a = 1; confluent.type.Decimal d = 2; google.protobuf.Value v = 3; }`)
	require.NoError(f, err)
	f.Add([]byte("\x00\x48\x01\x92\x01\x02\x10\x05\xc2\x01\x05\x0a\x01a\x12\x00"))
	f.Add([]byte("\x02\x02\x0a\x0a\x0a\x08test.All\x12\x03\x0a\x01\x07\x1a\x02\x20\x01"))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, body, err := s.CutMessage(data)
		if err != nil {
			return
		}
		if got, err := m.JSON(body); err == nil {
			require.True(t, jsontext.Value(got).IsValid(), "%s", got)
		}
	})
}
