package event_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
)

const sample = `{"tenant": "acme", "type": "order.paid", "id": "ord-1042-paid",
 "occurred_at": "2026-03-01T12:00:00Z", "data": {"total": 1999}}`

// with returns a minimal event that also has the given members.
func with(members string) []byte {
	return []byte(`{"tenant":"acme","type":"t","data":1,` + members + `}`)
}

func TestAllFields(t *testing.T) {
	for _, text := range []string{sample, "\uFEFF" + sample + "\r\n"} {
		e, err := event.ParseJSON([]byte(text))
		require.NoError(t, err)
		require.Equal(t, []string{"acme", "order.paid", "ord-1042-paid", `{"total": 1999}`},
			[]string{e.GetTenant(), e.GetType(), e.GetId(), string(e.GetData())})
		require.EqualValues(t, 1772366400, e.GetOccurredAt().GetSeconds())
	}
}

func TestIntegersAreTakenAsTheirDigits(t *testing.T) {
	e, err := event.ParseJSON([]byte(`{"tenant":42,"type":"t","id":731958204417265093123456,"data":null}`))
	require.NoError(t, err)
	require.Equal(t, "42", e.GetTenant())
	require.Equal(t, "731958204417265093123456", e.GetId())
}

func TestEscapedNamesAreDecoded(t *testing.T) {
	e, err := event.ParseJSON([]byte(`{"t\u0065nant":"a\u0040b","type":"orders\/paid","data":1}`))
	require.NoError(t, err)
	require.Equal(t, "a@b", e.GetTenant())
	require.Equal(t, "orders/paid", e.GetType())
}

func TestAbsentAndUnknownFields(t *testing.T) {
	for _, members := range []string{
		`"id":null,"occurred_at":null`, `"id":"","occurred_at":"","occurredAt":""`,
		`"meta":{"id":"inner","tenant":"other"},"ID":"upper"`, `"tenant":"acme"`,
	} {
		e, err := event.ParseJSON(with(members))
		require.NoError(t, err, members)
		require.Equal(t, "acme", e.GetTenant())
		require.Empty(t, e.GetId())
		require.Nil(t, e.GetOccurredAt())
	}
}

func TestDataIsKeptByteForByte(t *testing.T) {
	for _, data := range []string{
		`{"z":1,"a":30004517,"n":731958204417265093,"f":1.50,"h":"<b>&"}`,
		`null`, `""`, `false`, `-0.0E+5`, "[ 1,\r\n\t2 ]", `{"a":1,"a":2}`, `"\u00e9é\/\ud800\u0000"`,
	} {
		e, err := event.ParseJSON([]byte(`{"data": ` + data + ` ,"tenant":"a","type":"t"}`))
		require.NoError(t, err)
		// Parsers are pooled, so another event must not disturb this one.
		_, err = event.ParseJSON([]byte(sample))
		require.NoError(t, err)
		require.Equal(t, data, string(e.GetData()))
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{" \n", "the event is empty"},
		{`[]`, "the event must be a JSON object, not an array"},
		{`null`, "the event must be a JSON object, not null"},
		{`hello`, "not valid JSON"},
		{`{"tenant":"a"`, "not valid JSON: it ends too early"},
		{`{"tenant":"a",}`, "not valid JSON"},
		{sample + sample, "not valid JSON: more follows"},
		{`{"type":"t","data":1}`, "tenant: is required"},
		{`{"tenant":true}`, "tenant: must be a string or an integer, not true"},
		{`{"tenant":1.5}`, "tenant: must be a string or an integer in plain digits, not 1.5"},
		{`{"tenant":-1}`, "tenant: must start with a letter or digit"},
		{`{"tenant":"a\u0000"}`, `tenant: must not contain '\x00'`},
		{`{"tenant":"a","tenant":"b"}`, "tenant: is given twice"},
		{`{"tenant":"a","type":null}`, "type: is required"},
		{`{"tenant":"a","type":5}`, "type: must be a string, not a number"},
		{string(with(`"id":"a.b"`)), "id: must not contain '.'"},
		{string(with(`"id":{}`)), "id: must be a string or an integer, not an object"},
		{`{"tenant":"a","type":"t"}`, "data: is required"},
		{`{"data":{"a":NaN}}`, "data: not valid JSON"},
		{`{"data":` + strings.Repeat("[", 20000), "data: not valid JSON"},
		{"{\"tenant\":\"a\",\"type\":\"t\",\"data\":\"\xe9\"}", "data: is not valid UTF-8"},
	} {
		_, err := event.ParseJSON([]byte(test.text))
		require.ErrorAs(t, err, new(*event.FieldError), test.want)
		require.Regexp(t, `^\Q`+test.want+`\E`, err.Error())
	}
}

func jsonValue(depth int) *rapid.Generator[string] {
	scalar := rapid.StringMatching(`null|true|-?[1-9]\d{0,25}(\.\d{1,3})?([eE]\d)?|"([a-z<>&é{}\[\], ]|\\["\\/n]|\\u[0-9a-f]{4}){0,8}"`)
	if depth == 0 {
		return scalar
	}
	inner := rapid.SliceOfN(jsonValue(depth-1), 1, 3)
	return rapid.OneOf(scalar,
		rapid.Map(inner, func(items []string) string { return "[ " + strings.Join(items, ",\n") + "]" }),
		rapid.Map(inner, func(items []string) string { return `{"data":` + strings.Join(items, `, "id" :`) + "}" }))
}

func TestAnyDataInAnyPlaceIsKept(t *testing.T) {
	values := jsonValue(3)
	rapid.Check(t, func(t *rapid.T) {
		data := values.Draw(t, "data")
		members := []string{`"tenant":"a"`, `"type":"t"`, `"data":` + data, `"other":` + values.Draw(t, "other")}
		e, err := event.ParseJSON(fmt.Appendf(nil, "{%s}", strings.Join(rapid.Permutation(members).Draw(t, "members"), ",")))
		require.NoError(t, err)
		require.Equal(t, data, string(e.GetData()))
		require.Empty(t, e.GetId())
	})
}

func TestDamagedEventIsValidOrHasAStorableReason(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(sample)).Draw(t, "at")
		resume := min(at+rapid.IntRange(0, 8).Draw(t, "cut"), len(sample))
		text := sample[:at] + string(rapid.SliceOfN(rapid.Byte(), 0, 3).Draw(t, "junk")) + sample[resume:]

		value := []byte(text)
		e, err := event.ParseJSON(value)
		require.Equal(t, text, string(value), "a dead letter keeps the record unchanged")
		if err == nil {
			require.True(t, json.Valid(value))
			require.NoError(t, eventrule.Check(e))
			return
		}
		require.ErrorAs(t, err, new(*event.FieldError))
		require.True(t, utf8.ValidString(err.Error()))
		require.NotContains(t, err.Error(), "\x00")
	})
}

func TestProtobuf(t *testing.T) {
	want, err := event.ParseJSON([]byte(sample))
	require.NoError(t, err)
	value, err := proto.Marshal(want)
	require.NoError(t, err)
	unknown := protowire.AppendString(protowire.AppendTag(nil, 99, protowire.BytesType), "later")

	got, err := event.ParseProto(append(value, unknown...))
	require.NoError(t, err)
	require.True(t, proto.Equal(want, got))
}

func TestProtobufRefusals(t *testing.T) {
	badData, err := proto.Marshal(&hookferryv1.Event{Tenant: "a", Type: "t", Data: []byte("plain")})
	require.NoError(t, err)
	for value, want := range map[string]string{
		"":              "the event is empty",
		sample:          "looks like JSON",
		"\x0a\x7fshort": "not a protobuf hookferry.v1.Event",
		string(badData): "data: not valid JSON",
	} {
		_, err := event.ParseProto([]byte(value))
		require.ErrorAs(t, err, new(*event.FieldError))
		require.ErrorContains(t, err, want)
	}
}
