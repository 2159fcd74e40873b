// Package transform evaluates endpoints' transforms: expressions whose result is a request's whole body.
package transform

import "github.com/hookferry/hookferry/services/internal/domain/expr"

const (
	// MaxLength is in characters.
	MaxLength = 8000

	// maxGrowth is how much longer than the event's data a body may be. So a body takes about as much memory and log as its event.
	maxGrowth = 32 << 10
)

// programs serves the whole process, since an expression compiles the same for any endpoint.
var programs = &expr.Cache{Language: &expr.Language{Noun: "transform", Variables: expr.EventVariables, MaxLength: MaxLength}}

// Check returns the first mistake in a transform.
func Check(expression string) error {
	_, err := programs.Language.Compile(expression)
	return err
}

// Apply returns the body that a transform makes of an event.
func Apply(expression string, e *expr.Event) ([]byte, error) {
	p, err := programs.Program(expression, e)
	if err != nil {
		return nil, err
	}
	return p.JSON(e, e.Size()+maxGrowth)
}
