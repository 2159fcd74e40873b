package expr

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/ext"
	"github.com/stretchr/testify/require"
)

// Keeping a value's bytes, and metering it, must not change what CEL makes of it. The values have no whole numbers, which
// encoding/json would read as floats.
func TestResultsAreThoseOfPlainCEL(t *testing.T) {
	values := []string{
		`1.50`, `15e-1`, `0.0`, `"a"`, `"\u0061"`, `"1.5"`, `""`, `null`, `true`, `[]`, `[1.50, "\u0061"]`, `[1.5, "a"]`, `["\u0061", "b"]`,
		`{}`, `{"a": 1.50, "b": null}`, `{"b": null, "\u0061": 1.5}`,
	}
	env, err := cel.NewEnv(cel.Variable("data", cel.DynType), cel.OptionalTypes(), ext.Strings(), cel.CrossTypeNumericComparisons(true))
	require.NoError(t, err)
	for _, form := range strings.Split(`X == Y; X != Y; X == 1.5; "a" != X; X == null; [X] == [Y]; {"k": X} != {"k": Y}; X in Y; X in [Y]; [X] in [[Y]];
		{"k": X} in [{"k": Y}]; X < Y; X >= 1; X + Y; X * Y; -X; !X; X || Y; X ? Y : 1; X[Y]; X[?Y]; X.a; X.?a; has(X.a); size(X); type(X) == type(Y);
		int(X); uint(X); double(X); bool(X); bytes(X); X.contains(Y); X.startsWith(Y); X.matches("^a$"); X.indexOf(Y); X.lastIndexOf(Y); X.replace(Y, "b");
		X.split(Y); X.join(Y); X.join(); X.upperAscii(); X.trim(); X.reverse(); X.charAt(0); X.substring(1); strings.quote(X); "%.2f".format([X]);
		X.format([]); X.exists(i, i == Y); X.all(i, Y != i); X.first(); [?optional.ofNonZeroValue(X)]; optional.of(X) == optional.of(Y);
		optional.of(X).hasValue(Y); optional.none().orValue(X) == Y; X.?a.optMap(v, v + Y); [X.?a].unwrapOpt(); {"a": 1}[X]`, ";") {
		expression := strings.NewReplacer("X", "data[0]", "Y", "data[1]").Replace(form)
		ours, err := filters.Compile(expression)
		require.NoError(t, err, form)
		checked, issues := env.Compile(expression)
		require.NoError(t, issues.Err(), form)
		theirs, err := env.Program(checked)
		require.NoError(t, err, form)
		for _, x := range values {
			for _, y := range values {
				text := fmt.Sprintf("[%s, %s]", x, y)
				var data any
				require.NoError(t, json.Unmarshal([]byte(text), &data))
				want, _, wantErr := theirs.Eval(map[string]any{"data": data})
				got, err := ours.Eval(eventWith(text))
				if wantErr != nil || err != nil {
					require.Equal(t, wantErr != nil, err != nil, "%s for %s: %v, %v", form, text, wantErr, err)
					require.NotContains(t, err.Error(), "internal error", "%s for %s", form, text)
				} else {
					require.Equal(t, types.True, types.Equal(OrNull(want), got), "%s for %s: %v, not %v", form, text, got, want)
				}
			}
		}
	}
}
