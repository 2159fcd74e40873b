package expr

import (
	"flag"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// TestMain makes the property tests repeatable. Pass -rapid.seed=0 for new inputs.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

const order = `{"total": 1999, "rate": 1.50, "id": 731958204417265093, "huge": 18446744073709551615, "vast": 18446744073709551616,
	"city": "Zürich", "coupon": null, "gift": false, "type": "b2b", "at": "2026-03-01T12:00:00Z", "odd-name": 1,
	"lines": [{"sku": "MUG", "count": 2}, {"sku": "TEA", "count": 1}]}`

var filters = &Language{Noun: "filter", Variables: EventVariables, MaxLength: 2000}

func eventWith(data string) *Event {
	return NewEvent(&hookferryv1.Event{Id: "evt_1", Type: "order.paid", OccurredAt: timestamppb.New(time.Unix(1772366400, 0)), Data: []byte(data)})
}

func evaluate(t require.TestingT, expression, data string) (bool, error) {
	p, err := filters.Compile(expression)
	require.NoError(t, err, expression)
	result, err := p.Eval(eventWith(data))
	return result == types.True, err
}

func TestExpressions(t *testing.T) {
	for _, expression := range []string{
		`type == "order.paid"`, `type.startsWith("order.") && data.type == "b2b"`, `type in ["order.paid", "order.created"]`,
		`data.total > 1000`, `data.total > 1998.5`, `data.total == 1999.0`, `data.rate > 1`, `double(data.total) * data.rate > 2998.0`,
		`data.id == 731958204417265093`, `data.id != 731958204417265092`, `data.huge == 18446744073709551615u`,
		`data.city == "Zürich" && size(data.city) == 6`, `data.city.matches("(?i)^z")`, `matches(type, "paid$")`, `data.city.contains("ri")`,
		`data.coupon == null`, `!data.gift`, `!has(data.missing)`, `"city" in data`, `data["odd-name"] == 1`, `type(data.total) == int`,
		`data.lines.exists(l, l.sku == "TEA")`, `data.lines.all(l, l.count > 0)`, `data.lines[data["odd-name"]].sku == "TEA"`,
		`data.lines.map(l, l.sku) == ["MUG", "TEA"]`, `size(data.lines.filter(l, l.count > 1)) == 1`, `data.exists_one(k, k == "city")`,
		`timestamp(data.at).getHours("+01:00") == 13`, `data.missing || true`, `{type: 1}[type] == 1`,
		`id == "evt_1" && occurred_at == "2026-03-01T12:00:00Z"`, `data.lines.exists(id, id.sku == "TEA")`,
		// A value that keeps its bytes compares like any other.
		`data.rate == 1.5`, `1.5 == data.rate`, `1.5 in [data.rate]`, `data.rate in [1.5]`, `[1.5] == [data.rate]`, `{"a": 1.5} == {"a": data.rate}`,
		`type(data.rate) == double`, `optional.of(1.5) == data.?rate`, `data.?rate.orValue(0.0) > 1`, `-data.rate < 0`, `null != data.rate`,
		`json(r'"a\nb"') == "a\nb"`, `{json(r'"\u0061"'): 1}.a == 1`, `json(r'["\u0061", "b"]').join("-") == "a-b"`, `"%.1f".format([data.rate]) == "1.5"`,
		`!optional.ofNonZeroValue(json("0.0")).hasValue()`, `!optional.ofNonZeroValue({}).hasValue()`, `strings.quote("a") == '"a"'`,
		`optional.of([1.5]).hasValue([data.rate])`, `!(b"a" in {1: 2})`, `type(data.vast) == int`, `data.vast != 1`, `data.vast == 18446744073709551616.0`,
		`[data.vast] == [data.vast]`, `[data.vast] != [data.huge]`, `[1] != [data.vast]`, `!({"a": data.vast} in [{"a": 1}])`,
		`data.city.replace("ü", "u").indexOf("r") == 2`, `"a-b".split("-").join(data.city.replace("Zü", "")) == "arichb"`,
	} {
		for text, want := range map[string]bool{expression: true, "!(" + expression + ")": false} {
			matches, err := evaluate(t, text, order)
			require.NoError(t, err, text)
			require.Equal(t, want, matches, text)
		}
	}
}

func TestErrorsInEvaluating(t *testing.T) {
	for expression, want := range map[string]string{
		`data.missing == 1`:            "no such key: missing",
		`data.city > 1`:                "of another type than the filter needs",
		"true &&\n data.a.b":           "(line 2, column ",
		`data.vast > 1`:                "more than 64 bits",
		`data.vast == data.total`:      "18446744073709551616 has more than 64 bits",
		`data.lines[7].sku == "MUG"`:   "out of bounds",
		`data.lines.all(l, l.missing)`: "no such key",
	} {
		_, err := evaluate(t, expression, order)
		require.ErrorContains(t, err, want, expression)
	}
}

func TestCompileErrorsGiveTheirPosition(t *testing.T) {
	for expression, want := range map[string]string{
		`data.total >`:                     "line 1, column 13: the filter ends too early",
		"true &&\n  total > 1":             "line 2, column 3: total is unknown: write data.total",
		`type > 1`:                         "line 1, column 6: > cannot be used with a text and a whole number",
		`type.matches("(")`:                "line 1, column 14: the pattern is not a regular expression: missing closing )",
		`type.matches(data.pattern)`:       "must be a text in quotes",
		`type.matches("a{999}b{999}")`:     "the pattern is too large",
		`data.kinds.all(type, type != "")`: "another name",
		`google.protobuf.Value{} == 1`:     "cannot build a protobuf message",
		`occurred_at > timestamp(0)`:       "as in timestamp(occurred_at)",
		`occurred_at.getHours() == 1`:      "as in timestamp(occurred_at)",
		`toJSON(1, 2) == ""`:               "line 1, column 7: toJSON takes one value",
		`type.matches("(?i)` + strings.Repeat(`[B-\U0001e942]`, 21) + `")`: "too many wide ranges",
		`type.matches(r"(?i)` + strings.Repeat(`[B-\x{1e942}]`, 21) + `")`: "too many wide ranges",
		`type.matches(r"[` + strings.Repeat(`\pL`, 400) + `]")`:            "too many classes",
		strings.Repeat("(", 500):  "nested too deeply",
		strings.Repeat("1", 2001): "has 2001 characters; the limit is 2000",
		"type == '\xff'":          "UTF-8",
	} {
		_, err := filters.Compile(expression)
		require.ErrorContains(t, err, want, expression)
	}
}

func TestIntegersAreExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64().Draw(t, "n")
		matches, err := evaluate(t, fmt.Sprintf("data[0] == %d && data[1] != %[1]d", n), fmt.Sprintf("[%d, %d]", n, n^1))
		require.NoError(t, err)
		require.True(t, matches)
	})
}

func TestAnyTokensGiveAResultOrAPlainError(t *testing.T) {
	tokens := strings.Fields(`type data .lines .total .city [0] == != in + < && ! ( ) [ ] , 1 "a" .all(x, .map(x, x .matches( size( has( ? : {type:1} .getHours( json( toJSON( .with( .without( .replace( .join( .?rate { }`)
	rapid.Check(t, func(t *rapid.T) {
		expression := rapid.SampledFrom(tokens[:2]).Draw(t, "start") + " " + strings.Join(rapid.SliceOfN(rapid.SampledFrom(tokens), 0, 6).Draw(t, "rest"), " ")
		p, err := filters.Compile(expression)
		if err == nil {
			_, err = p.JSON(eventWith(order), 1000)
		}
		require.NotRegexp(t, "@|internal error", fmt.Sprint(err))
	})
}

// large is about 1 MiB.
var large = fmt.Sprintf(`{"text": %q, "lines": [%s{"sku": "LAST"}], "keys": {%s"last": 1}}`,
	strings.Repeat("a", 500_000), strings.Repeat(`{"sku": "MUG-BLUE", "count": 2}, `, 12_000), members(10_000))

func members(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, `"k%d": 1, `, i)
	}
	return text.String()
}

var tooCostly = map[string]string{
	"nested loops":        `data.lines.all(a, data.lines.all(b, a.sku != ""))`,
	"swallowed errors":    `data.lines.exists(a, data.lines.exists(b, b.missing)) || true`,
	"deep comparisons":    `data.lines.all(a, [data] == [data])`,
	"shared parts":        `[1]` + strings.Repeat(`.map(x, [x, x, x, x])`, 20) + `.all(x, x == x)`,
	"doubled types":       `[1]` + strings.Repeat(`.map(x, {1: x, 2: x})`, 50) + `.all(x, x == x)`,
	"doubled lists":       `[data.lines]` + strings.Repeat(`.map(x, x + x)`, 20) + `.all(x, 1 in x)`,
	"doubled text":        `[data.text]` + strings.Repeat(`.map(x, x + x)`, 20) + `.size() > 0`,
	"a large pattern":     `data.text.matches("(a?){200}b")`,
	"text in a loop":      `data.lines.all(a, size(data.text) > 0)`,
	"a long key":          `data.lines.exists(a, data.keys[data.text] == 1)`,
	"searches in a loop":  `data.lines.exists(a, 1 in data.lines)`,
	"maps listed again":   `data.lines.all(a, data.keys.exists(k, true))`,
	"a long replacement":  `data.text.replace("a", data.text) == ""`,
	"an empty match":      `data.text.replace("", "0123456789012345678901234567890123456789") == ""`,
	"a long separator":    `data.lines.map(l, "").join(data.text) == ""`,
	"a long search":       `data.text.indexOf(data.text.substring(0, 5000) + "b") > 0`,
	"splits in a loop":    `data.lines.all(a, size(data.text.split("")) > 0)`,
	"formatted parts":     `"%s".format([1e308]` + strings.Repeat(`.map(x, [x, x, x, x])`, 10) + `) == ""`,
	"parsing in a loop":   `[toJSON(data.keys)].all(text, data.lines.all(a, json(text).last == 1))`,
	"encoded parts":       `toJSON([1]` + strings.Repeat(`.map(x, [x, x, x, x])`, 20) + `) == ""`,
	"copies in a loop":    `data.lines.all(a, data.keys.with({}).last == 1)`,
	"a copied long key":   `[{data.text: 1}].all(o, data.lines.all(a, size(o.without("b")) == 1))`,
	"a compared optional": `[1]` + strings.Repeat(`.map(x, [x, x, x, x])`, 10) + `.all(x, optional.of(x).hasValue(x))`,
	"a listed long key":   `[{data.text: 1}].all(o, data.lines.all(a, o.all(k, true)))`,
	"a long literal":      `data.lines.all(a, "` + strings.Repeat("a", 1900) + `" + a.sku != "")`,
	"time zones in loops": `data.lines.all(a, timestamp(0).getHours("+01:00") >= 0)`,
}

func TestWorkIsBounded(t *testing.T) {
	for name, expression := range tooCostly {
		_, err := evaluate(t, expression, large)
		require.ErrorIs(t, err, ErrTooCostly, name)
	}
	hundred := "[" + strings.Repeat("1,", 99) + "1]"
	_, err := evaluate(t, hundred+".all(a, "+hundred+".all(b, a == 1))", "null")
	require.ErrorIs(t, err, ErrTooCostly, "a small event has a small budget")
}

func TestOrdinaryFiltersFitALargeEvent(t *testing.T) {
	for _, expression := range []string{
		`data.lines.exists(l, l.sku == "LAST")`, `"LAST" in data.lines.map(l, l.sku)`, `!data.text.contains("b")`,
		`!data.text.matches("b+c")`, `data.lines.all(l, "last" in data.keys && size(data.lines) > 0)`,
	} {
		matches, err := evaluate(t, expression, large)
		require.NoError(t, err, expression)
		require.True(t, matches, expression)
	}
}

func TestDataIsDecodedOnceAndOnlyIfNeeded(t *testing.T) {
	e := eventWith(order)
	run := func(expression string) {
		p, err := filters.Compile(expression)
		require.NoError(t, err)
		result, err := p.Eval(e)
		require.NoError(t, err)
		require.Equal(t, types.True, result)
	}
	run(`type == "order.paid" || data.gift`)
	require.Nil(t, e.decoded)
	run(`data.total == 1999`)
	e.event.Data = nil
	run(`data.total == 1999`)
}

// A list that is a chain of concatenations takes as long to read one item of as it has items, which the meter does not see.
func TestALoopBuildsAFlatList(t *testing.T) {
	for _, expression := range []string{`data.lines.map(l, l.sku)`, `data.lines.filter(l, l.count > 0)`, `data.lines.map(l, true, [l])`} {
		p, err := filters.Compile(expression)
		require.NoError(t, err)
		require.NoError(t, p.run(eventWith(order), func(_ *meter, list ref.Val) error {
			require.IsType(t, types.NewRefValList(types.DefaultTypeAdapter, nil), list, expression)
			return nil
		}))
	}
}

func TestJoinedListsAreNotAChain(t *testing.T) {
	m := &meter{left: 10}
	one := newList([]ref.Val{types.IntOne})
	require.IsType(t, one, m.charge(one.(traits.Adder).Add(one), perItem, 1))
}

// Allocated bytes stand in for time, which a test cannot rely on.
func TestMemoryStaysInProportionToSteps(t *testing.T) {
	const maxBytesPerStep = 400
	shared := `[1]` + strings.Repeat(`.map(x, [x, x, x, x])`, 10)
	data := fmt.Sprintf(`{"empty": [%s{}], "keys": {%s"a": 1}, "deep": %s"%s"%s}`, strings.Repeat("{}, ", 1000), members(1000),
		strings.Repeat(`{"a":`, 1000), strings.Repeat("a", 20_000), strings.Repeat("}", 1000))
	for _, expression := range []string{
		shared + `.map(x, [?x])`, shared + `.map(x, [optional.none(), x].unwrapOpt())`, shared + `.map(x, "%d".format([x]))`,
		`data.keys in data.empty`, `"%s".format([data.deep])`, `data.empty.all(a, data.empty.all(b, true)) || ` + strings.Repeat(`data.keys.with({}).a == 0 || `, 60) + "true",
	} {
		p, err := filters.Compile(expression)
		require.NoError(t, err)
		e := eventWith(data)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err = p.Eval(e)
		runtime.ReadMemStats(&after)
		require.NotContains(t, fmt.Sprint(err), "internal error")
		require.Less(t, int(after.TotalAlloc-before.TotalAlloc), (baseSteps+e.Steps())*maxBytesPerStep, expression)
	}
}

func TestAnErrorNeverHasThePlaceOfAnEarlierOne(t *testing.T) {
	for _, mistake := range []string{`data.total.orValue(1) == 1`, `timestamp(data.id) > timestamp(0)`} {
		for _, before := range []string{"", "true && true && true && true &&\n"} {
			_, err := evaluate(t, before+"["+mistake+"][0]", order)
			require.Error(t, err)
			if before != "" {
				require.NotContains(t, err.Error(), "line 1")
			}
		}
	}
}

func TestTheOperatorMayDoMore(t *testing.T) {
	trusted, hundred := &Language{Noun: "mapping", Variables: EventVariables, Trusted: true}, "["+strings.Repeat("1,", 99)+"1]"
	for _, expression := range []string{
		hundred + ".all(a, " + hundred + ".all(b, a == 1))", `type.matches("^" + type)`, `google.protobuf.DoubleValue{value: data.rate} == 1.5`,
	} {
		p, err := trusted.Compile(expression)
		require.NoError(t, err)
		result, err := p.Eval(eventWith(order))
		require.NoError(t, err)
		require.Equal(t, types.True, result, expression)
	}
	p, err := trusted.Compile(tooCostly["shared parts"])
	require.NoError(t, err)
	_, err = p.Eval(eventWith(order))
	require.ErrorIs(t, err, ErrTooCostly)
}

func TestTheCacheKeepsOnlyWhatIsUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := Cache{Language: filters}
		require.True(t, isCompiled(&cache, "true"))
		require.True(t, isCompiled(&cache, "false"))
		for range 2 {
			time.Sleep(idleTTL + time.Second)
			require.False(t, isCompiled(&cache, "true"))
		}
		require.True(t, isCompiled(&cache, "false"))
	})
}

// isCompiled uses the expression, and reports whether that took the work of compiling it.
func isCompiled(cache *Cache, expression string) bool {
	e := eventWith("1")
	_, _ = cache.Program(expression, e)
	return e.Steps() > programBytes/compiledBytesPerStep
}

func TestAPatternWithLargeClassesMatchesAsWritten(t *testing.T) {
	for pattern, want := range map[string]bool{`^\pL{6}$`: true, `^\pL{5}$`: false, `^\pN{6}$|(?i)^ZÜ\pL{4}`: true, `(?i)^ÜR\pL{3}`: false} {
		matches, err := evaluate(t, "data.matches(r'"+pattern+"')", `"Zürich"`)
		require.NoError(t, err)
		require.Equal(t, want, matches, pattern)
	}
}

func TestAFullCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	cache := Cache{Language: filters}
	large := func(number int) string {
		return strings.Repeat(`type.matches("[a-z]{900}") || `, 50) + "data == " + strconv.Itoa(number)
	}
	for number := range 2*generationBytes/cache.compile(large(0)).bytes + 1 {
		require.True(t, isCompiled(&cache, large(number)))
		require.Equal(t, number == 0, isCompiled(&cache, "true"))
	}
	require.True(t, isCompiled(&cache, large(0)))
}

func BenchmarkFilter(b *testing.B) {
	run := func(name, expression, data string, decodeEachTime bool) {
		f, err := filters.Compile(expression)
		require.NoError(b, err)
		e := eventWith(data)
		e.Variable("data")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if decodeEachTime {
					e.decoded = nil
				}
				_, _ = f.Eval(e)
			}
		})
	}
	run("small", `type == "order.paid" && data.total > 1000`, order, true)
	run("large", `has(data.text)`, large, true)
	run("large, every line", `data.lines.exists(l, l.sku == "LAST")`, large, true)
	for name, expression := range tooCostly {
		run("stopping "+name, expression, large, false)
	}
}
