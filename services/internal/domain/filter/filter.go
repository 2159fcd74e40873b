// Package filter evaluates endpoints' filters: expressions that say which events an endpoint gets.
package filter

import (
	"fmt"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"

	"github.com/hookferry/hookferry/services/internal/domain/expr"
)

// MaxLength is in characters.
const MaxLength = 2000

// programs serves the whole process, since an expression compiles the same for any endpoint.
var programs = &expr.Cache{Language: &expr.Language{Noun: "filter", Variables: expr.EventVariables, MaxLength: MaxLength}}

// Check returns the first mistake in a filter.
func Check(expression string) error {
	p, err := programs.Language.Compile(expression)
	if err == nil && !p.Type().IsAssignableType(cel.BoolType) {
		return notBoolean(p.Type().String())
	}
	return err
}

// Matches reports whether the event passes a filter.
func Matches(expression string, e *expr.Event) (bool, error) {
	p, err := programs.Program(expression, e)
	if err != nil {
		return false, err
	}
	result, err := p.Eval(e)
	if err != nil {
		return false, err
	}
	matches, isBoolean := result.(types.Bool)
	if !isBoolean {
		return false, notBoolean(result.Type().TypeName())
	}
	return bool(matches), nil
}

func notBoolean(celType string) error {
	return fmt.Errorf("the result must be true or false, but is %s", expr.PlainType(celType))
}
