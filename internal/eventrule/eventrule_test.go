package eventrule_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

func check(change func(*hookferryv1.Event)) error {
	e := &hookferryv1.Event{Tenant: "acme", Type: "order.paid", Data: []byte(`{}`)}
	change(e)
	return eventrule.Check(e)
}

func tenant(text string) error    { return check(func(e *hookferryv1.Event) { e.Tenant = text }) }
func eventType(text string) error { return check(func(e *hookferryv1.Event) { e.Type = text }) }
func id(text string) error        { return check(func(e *hookferryv1.Event) { e.Id = text }) }
func data(text string) error      { return check(func(e *hookferryv1.Event) { e.Data = []byte(text) }) }

func TestErrorsNameFieldAndCause(t *testing.T) {
	late := check(func(e *hookferryv1.Event) { e.OccurredAt = &timestamppb.Timestamp{Seconds: 1 << 40} })
	for want, err := range map[string]error{
		"tenant: is required":                                          tenant(""),
		"tenant: must start with a letter or digit, not '_'":           tenant("_acme"),
		"tenant: must not contain 'é'; use only A-Z a-z 0-9 _ - . : @": tenant("café"),
		"tenant: has 129 characters; the limit is 128":                 tenant(strings.Repeat("a", 129)),
		"type: is required":                                            eventType(""),
		"type: has 257 characters; the limit is 256":                   eventType(strings.Repeat("a", 257)),
		"id: must not contain '.'; use only A-Z a-z 0-9 _ - :":         id("a.b"),
		"id: has 129 characters; the limit is 128":                     id(strings.Repeat("a", 129)),
		"occurred_at: must be a valid time in the years 0001 to 9999":  late,
		"data: is required; use null if there is nothing to send":      data(""),
		"data: not valid JSON: it ends too early":                      data(`{"a":`),
		"data: not valid JSON: more follows the first value":           data(`{} {}`),
	} {
		require.EqualError(t, err, want)
	}
	require.ErrorContains(t, data(`{"a":x}`), "at byte 6")
	require.ErrorContains(t, data("\"\xff\""), "data: is not valid UTF-8")
}

func TestLongestNamesPass(t *testing.T) {
	require.NoError(t, tenant(strings.Repeat("a", 128)))
	require.NoError(t, eventType(strings.Repeat("a", 256)))
	require.NoError(t, id(strings.Repeat("a", 128)))
}

func TestNamesFollowTheirPatterns(t *testing.T) {
	for pattern, check := range map[string]func(string) error{
		`^[A-Za-z0-9][\w.:@-]*$`: eventrule.CheckTenant,
		`^[\w.:/-]+$`:            eventType,
		`^[\w:-]*$`:              id,
	} {
		allowed := regexp.MustCompile(pattern)
		for c := range rune(0x180) {
			for _, name := range []string{string(c), "a" + string(c)} {
				require.Equal(t, allowed.MatchString(name), check(name) == nil, "%q against %s", name, pattern)
			}
		}
	}
}

func TestDataIsAnyJSONValue(t *testing.T) {
	for _, text := range []string{`null`, `0`, `""`, ` [1] `, `1e999`, `{"a":1,"a":2}`, `"\ud800"`, `"\u0000"`} {
		require.NoError(t, data(text), text)
	}
}

func TestDataIsJudgedAsEncodingJSONDoes(t *testing.T) {
	token := rapid.SampledFrom([]string{"{", "}", "[", "]", ",", ":", `"a"`, `"`, `\`, "1", "-", ".", "null", " ", "\n", "\x00", "\xff", "é"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(token, 0, 6).Draw(t, "tokens"), "")
		err := data(text)
		require.Equal(t, json.Valid([]byte(text)) && utf8.ValidString(text), err == nil)
		if err != nil {
			require.Regexp(t, `^data: [^\x00\n]{1,200}$`, err.Error())
			require.True(t, utf8.ValidString(err.Error()))
		}
	})
}
