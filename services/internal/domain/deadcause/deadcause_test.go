package deadcause_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/deadcause"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

func TestOf(t *testing.T) {
	for reason, cause := range map[string]string{
		"tenant: is required": "tenant: is required",
		"the event has 100084 bytes; the limit is 1000 (--max-event-bytes)":        "the event has … bytes; the limit is 1000 (--max-event-bytes)",
		`occurred_at: "noon" is not an RFC 3339 time such as 2026-03-01T12:00:00Z`: "occurred_at: … is not an RFC 3339 time such as 2026-03-01T12:00:00Z",
		`type: must not contain '\''; use only A-Z a-z 0-9 . _`:                    "type: must not contain …; use only A-Z a-z 0-9 . _",
		"the value's schema 17 cannot be used: it isn't valid UTF-8":               "the value's schema … cannot be used: it isn't valid UTF-8",
		`specversion: must be 1.0, not "cut sho`:                                   "specversion: must be 1.0, not …",
		"no such key: ********":                                                    "no such key: …",
		"data/lines/0/n: got -1.5, want 0; data/lines/12/n: got 7, want 0; and 4 more (by the schema of order.paid.v2)": "data/lines/…/n: got …, want … " +
			"(by the schema of order.paid.v2)",
		"data: additional properties 'a', 'b' not allowed": "data: additional properties … not allowed",
	} {
		assert.Equal(t, cause, deadcause.Of(reason))
	}
}

func hostileText(r *rand.Rand) string {
	pieces := []string{`"`, `'`, "`", `\`, "; ", "é", "…", "\n", "7", " ", "secret", "(by the schema of ", "\xff"}
	text := "x"
	for range r.IntN(8) {
		text += pieces[r.IntN(len(pieces))]
	}
	return text + "secret"
}

// Each kind of mistake is made with random values, and given to the real parser.
func TestOneMistakeIsOneCauseWhateverTheValues(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 17))
	quoted := func() string { return strconv.QuoteToASCII(strings.ToValidUTF8(hostileText(r), "")) }
	refusal := func(format string, args ...any) string {
		_, err := event.ParseJSON(fmt.Appendf(nil, format, args...))
		require.Error(t, err)
		return err.Error()
	}
	mistakes := map[string]func() string{
		"no tenant": func() string { return refusal(`{"type": "a", "data": %s}`, quoted()) },
		"bad time":  func() string { return refusal(`{"tenant": "a", "type": "a", "data": 1, "occurred_at": %s}`, quoted()) },
		"long tenant": func() string {
			return refusal(`{"tenant": %q, "type": "a", "data": 1}`, strings.Repeat("a", 300+r.IntN(900)))
		},
		"bad type": func() string { return refusal(`{"tenant": "a", "type": "a%cb", "data": 1}`, "!'` <é"[r.IntN(5)]) },
		"fraction": func() string {
			return refusal(`{"tenant": "a", "type": "a", "data": 1, "id": %d.5e-%d}`, r.Int32()-1<<30, r.IntN(9))
		},
		"cut short": func() string { return refusal(`{"tenant": "a", "type": "a", "data": {%s: [%d, `, quoted(), r.Int()) },
		"too large": func() string { return event.CheckSize(1001+r.IntN(1e7), 1000).Error() },
		"with ids": func() string {
			return fmt.Sprintf("%s at orders/%d@%d is gone: %08x-%04x-4%03x", ids.Delivery.New(time.Now()), r.IntN(50), r.Int(), r.Uint32(), r.IntN(1<<16), r.IntN(1<<12))
		},
	}
	owners := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(mistakes)) {
		cause := deadcause.Of(mistakes[name]())
		assert.Empty(t, owners[cause], "%s has the cause of another mistake: %s", name, cause)
		assert.NotContains(t, cause, "secret")
		owners[cause] = name
		for range 300 {
			reason := mistakes[name]()
			require.Equal(t, cause, deadcause.Of(reason), "%s: %s", name, reason)
		}
	}
}

func TestAnyReasonHasAShortCauseAndAdvice(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 17))
	for range 300 {
		cause := deadcause.Of(strings.Repeat(hostileText(r), r.IntN(1000)))
		require.True(t, utf8.ValidString(cause))
		require.LessOrEqual(t, utf8.RuneCountInString(cause), 401)
		require.NotEmpty(t, deadcause.Advise(cause, deadcause.Source).Fix)
	}
}

func TestAdviceDependsOnTheOrigin(t *testing.T) {
	assert.Contains(t, deadcause.Advise("tenant: is required", deadcause.Events).Fix, "producer")
	assert.Contains(t, deadcause.Advise("tenant: is required", deadcause.Source).Fix, "expression for tenant")
	assert.Contains(t, deadcause.Advise("tenant: is required", deadcause.Internal).Problem, "own topics")
}
