package version_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/domain/version"
)

func read(t require.TestingT, yaml string) (*version.List, error) {
	section, err := setting.Parse("config.yaml", []byte(yaml))
	require.NoError(t, err)
	return version.Read(section)
}

func mustRead(t require.TestingT, yaml string) *version.List {
	l, err := read(t, yaml)
	require.NoError(t, err)
	return l
}

func TestNamesStayAsTyped(t *testing.T) {
	l := mustRead(t, "[{name: 1.10}, {name: 1.1}, {name: 007}, {name: 2026-03-01}, {name: no}]")
	assert.Equal(t, []string{"1.10", "1.1", "007", "2026-03-01", "no"}, l.Names())
	oldest, err := l.Resolve("")
	require.NoError(t, err)
	assert.Equal(t, "1.10", oldest)
	_, err = l.Resolve("7")
	require.EqualError(t, err, `"7" is not a payload version; the versions are 1.10, 1.1, 007, 2026-03-01, no`)
}

func TestWithoutVersionsOnlyUnnamedEventsPass(t *testing.T) {
	for _, yaml := range []string{"", "[]"} {
		l, e := mustRead(t, yaml), &hookferryv1.Event{}
		converted, _, err := l.Convert(e, "")
		require.NoError(t, err)
		assert.Same(t, e, converted)
		_, _, err = l.Convert(&hookferryv1.Event{PayloadVersion: "v1"}, "")
		require.ErrorIs(t, err, version.ErrUnknown)
	}
}

func TestAMistakeNamesItsPlace(t *testing.T) {
	const newest = "\n- name: v2"
	for yaml, want := range map[string]string{
		"v1: {}":                             "config.yaml:1: must be a list",
		"- description: x":                   "needs a name",
		"- name: v 1":                        "name: must be 1-64 letters",
		"- name: V2" + newest:                "config.yaml:2: [1]: the name v2 is listed twice",
		"- {name: v1, from: {}}":             "from: unknown key",
		"- {name: v1, from_next: {a: data}}": "v1 is the newest version",
		"- {name: v1, from_next: {'*.paid': data}}" + newest:  "a * can only end the name",
		"- {name: v1, from_next: {a b: data}}" + newest:       "must be 1-256 letters",
		"- {name: v1, from_next: {a: {n: data.id}}}" + newest: "must be an expression in single quotes",
		"- {name: v1, from_next: {a: 'data.id +'}}" + newest:  "from_next.a: line 1, column",
	} {
		_, err := read(t, yaml)
		assert.ErrorContains(t, err, want, yaml)
	}
}

func TestAnEventGoesDownThroughEachStepAndNeverUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		converts := rapid.SliceOfN(rapid.Bool(), 1, 5).Draw(t, "converts")
		from, to := rapid.IntRange(0, len(converts)).Draw(t, "from"), rapid.IntRange(0, len(converts)).Draw(t, "to")
		const data = `{"z": 1.50, "n": 731958204417265093123}`
		yaml, want := fmt.Sprintf("- name: v%d\n", len(converts)), data
		for i := len(converts) - 1; i >= 0; i-- {
			eventType := "other"
			if converts[i] {
				eventType = "paid"
			}
			yaml = fmt.Sprintf("- {name: v%d, from_next: {%s: '[%[1]d, data]'}}\n", i, eventType) + yaml
			if converts[i] && to <= i && i < from {
				want = fmt.Sprintf("[%d,%s]", i, want)
			}
		}
		e := &hookferryv1.Event{Type: "paid", Data: []byte(data), PayloadVersion: fmt.Sprint("v", from)}
		converted, _, err := mustRead(t, yaml).Convert(e, fmt.Sprint("v", to))
		require.NoError(t, err)
		require.Equal(t, want, string(converted.GetData()))
		require.Equal(t, fmt.Sprint("v", min(from, to)), converted.GetPayloadVersion())
		require.Equal(t, data, string(e.GetData()))
	})
}

func TestAConvertedEventKeepsEveryOtherField(t *testing.T) {
	e := &hookferryv1.Event{
		Tenant: "a", Tenants: []string{"b"}, Type: "c", Id: "d", OccurredAt: timestamppb.Now(), Data: []byte("1"), SearchKeys: []string{"e"},
		ForwardedHeaders: map[string]string{"f": "g"}, PayloadVersion: "v2", OrderingKey: "h",
	}
	converted, _, err := mustRead(t, "[{name: v1}, {name: v2}]").Convert(e, "")
	require.NoError(t, err)
	fields := converted.ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		assert.True(t, converted.ProtoReflect().Has(fields.Get(i)), fields.Get(i).Name())
	}
}

func TestTheMostSpecificEntryConverts(t *testing.T) {
	l := mustRead(t, `[{name: v1, from_next: {'*': '1', order.line.*: '3', order.*: '2', order.line.added: '4', order.kept: data}}, {name: v2}]`)
	for eventType, want := range map[string]string{"user": "1", "order.paid": "2", "order.line.gone": "3", "order.line.added": "4", "order.kept": " 0"} {
		older, err := l.Older(&hookferryv1.Event{Type: eventType, Data: []byte(" 0"), PayloadVersion: "v2"})
		require.NoError(t, err)
		require.Len(t, older, 1)
		assert.Equal(t, want, string(older[0].GetData()), eventType)
	}
}

func TestAFailureNamesItsStep(t *testing.T) {
	l := mustRead(t, `[{name: v1, from_next: {a: data.missing, b: '[data, data, data]'}}, {name: v2, from_next: {'*': '{"n": [data, data]}'}}, {name: v3}]`)
	_, steps, err := l.Convert(&hookferryv1.Event{Type: "a", Data: []byte("1"), PayloadVersion: "v3"}, "v1")
	require.ErrorContains(t, err, "this a event from version v2 to v1: ")
	require.ErrorContains(t, err, "missing")
	assert.Positive(t, steps)

	large := &hookferryv1.Event{Type: "b", Data: []byte(`"` + strings.Repeat("x", 100_000) + `"`), PayloadVersion: "v3"}
	_, _, err = l.Convert(large, "v2")
	require.NoError(t, err)
	_, _, err = l.Convert(large, "v1")
	require.ErrorContains(t, err, "from version v2 to v1", "the limit counts from the event's own size")
}

func TestCompareListsEachPathOnce(t *testing.T) {
	var got []string
	for _, change := range version.Compare(
		[]byte(`{"number": 1, "total": 19.90, "cents": 5, "id": 731958204417265093, "lines": [{"n": 1}, {"n": 2}], "a b": {"c": 1}, "tags": []}`),
		[]byte(`{"total": 19.9, "cents": 500, "id": 731958204417265092, "lines": [{"n": "1"}, {"n": "2"}], "a b": {"c": 1, "d": {"e": 1}}, "tags": [1]}`),
	) {
		got = append(got, change.String())
	}
	assert.Equal(t, []string{
		"data.cents has another value", "data.id has another value", "data.lines[].n goes from number to text", "data.number is removed",
		"data.tags has another value", `data["a b"].d is added`,
	}, got)
}

func TestAnExpressionThatNamesARemovedFieldIsFound(t *testing.T) {
	changes := version.Compare(
		[]byte(`{"total": 1, "a-b": 1, "buyer": {"total": 1}, "lines": [{"sku": 1}], "note": {"text": 1}}`),
		[]byte(`{"amount": 1, "buyer": {"total": 1}, "lines": [{}]}`))
	for expression, want := range map[string]string{
		`has(data.total) && data.total > 9`:          "data.total",
		`data.?total.orValue(0)`:                     "data.total",
		`"total" in data`:                            "data.total",
		`data[?"a-b"]`:                               `data["a-b"]`,
		`data.?note.?text`:                           "data.note",
		`data.lines.exists(l, has(l.sku))`:           "data.lines[].sku",
		`data.lines[0].?sku`:                         "data.lines[].sku",
		`data.buyer.total`:                           "",
		`[{}].map(data, data.?total)`:                "",
		`{"total": data}`:                            "",
		`has(data.total) ? data.total : data.amount`: "",
		`data.total +`:                               "",
		``:                                           "",
	} {
		assert.Equal(t, want, version.ReadsOf(expression).LostField(changes), expression)
	}
}
