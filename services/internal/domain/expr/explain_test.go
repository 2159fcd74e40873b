package expr

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMistakesAreExplainedInPlainWords(t *testing.T) {
	for expression, want := range map[string]string{
		`data.total = 5`:                 "column 12: write == in place of =",
		`data.total === 5`:               "column 14: write == in place of ===",
		`data.total <> 5`:                "column 13: write != in place of <>",
		`data.a > 1 AND data.b`:          "column 12: write && in place of AND",
		`data.a | data.b`:                "column 8: write || in place of |",
		`not data.gift`:                  "write ! in place of not",
		`"Zürich" == “x”`:                `column 13: write a straight quote, ", in place of “`,
		`type == "order`:                 "column 9: this text has no closing quote",
		`type.matches("\d")`:             "column 14: check the backslashes",
		`(type == ")"`:                   "column 13: the filter ends too early: a closing ) is missing",
		`data.gift)`:                     "column 10: this ) closes nothing",
		`data.total 5`:                   "column 12: 5 cannot come here",
		`type.includes("a")`:             "there is no function includes",
		`type.startsWith(1)`:             "startsWith cannot be used with a text and a whole number",
		`type in 5`:                      "in cannot be used with a text and a whole number",
		`[1] > 1.5`:                      "> cannot be used with a list and a fraction",
		`type.name == "a"`:               "a text has no fields",
		`has(data)`:                      "has takes a field",
		`type.all(x, true)`:              "can be looped over, not a text",
		`data.lines.exists(1, true)`:     "a name for each item must come first",
		`data.gift && 1`:                 "this must be true or false, but is a whole number",
		`data.n == 99999999999999999999`: "this number is too large",
		`timestamp("today") == data.at`:  "write a time like",
	} {
		_, err := filters.Compile(expression)
		assert.ErrorContains(t, err, want, expression)
	}
}

func TestNoMistakeIsExplainedInTheParsersWords(t *testing.T) {
	tokens := append(strings.Fields(`type data total .a . = == > & && ! ( ) [ ] { } , ? : 1 1.5 "a" " ' \ é “ has( size( .all(x, and in + -`), "\n", " ")
	rapid.Check(t, func(t *rapid.T) {
		if _, err := filters.Compile(strings.Join(rapid.SliceOfN(rapid.SampledFrom(tokens), 1, 8).Draw(t, "tokens"), "")); err != nil {
			require.Regexp(t, `^line \d+, column \d+: `, err.Error())
			require.NotRegexp(t, `Syntax error|<EOF>|expecting|token|overload|undeclared|macro|dyn|@`, err.Error())
		}
	})
}
