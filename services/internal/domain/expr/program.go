package expr

import (
	"errors"
	"fmt"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/hookferry/hookferry/services/internal/domain/celjson"
)

// ErrTooCostly is in the error of a run that used up its steps.
var ErrTooCostly = errors.New("it needs more work")

// Input gives expressions their variables. An implementation embeds Usage, and is not safe for concurrent use.
type Input interface {
	// Variable returns a variable's value, which may be a CEL error. That error stays in the chain of the run's error.
	Variable(name string) (ref.Val, bool)
	// Size is the input's length in bytes. A run may do more work for a larger input.
	Size() int
	usage() *Usage
}

// Usage is what the runs on one input share.
type Usage struct {
	steps int
	// text is the latest operand of json(), and parsed its result, because a mapping's expressions each ask for the same.
	text   string
	parsed ref.Val
}

// Steps is the work done for the input so far: decoding it, and compiling and running expressions.
// A step is about one operation of the interpreter.
func (u *Usage) Steps() int { return u.steps }

func (u *Usage) usage() *Usage { return u }

// Program is a compiled expression. It is safe for concurrent use.
type Program struct {
	language *Language
	program  cel.Program
	result   *cel.Type
	places   *ast.SourceInfo
	// bytes estimates the program's size in memory.
	bytes int
}

// Type is the type of the result, as far as the expression alone says.
func (p *Program) Type() *cel.Type { return p.result }

// Eval returns the result as CEL's plain values, at every depth. An optional becomes its value, or null.
func (p *Program) Eval(in Input) (result ref.Val, err error) {
	err = p.run(in, func(m *meter, value ref.Val) error {
		result = m.plain(celjson.Plain(OrNull(value)))
		failure, _ := result.(error)
		return failure
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// JSON returns the result as JSON of at most maxBytes. What comes from the input unchanged keeps its bytes.
func (p *Program) JSON(in Input, maxBytes int) (result []byte, err error) {
	err = p.run(in, func(m *meter, value ref.Val) error {
		result, err = m.encode(value, maxBytes)
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// run passes the expression's value to finish, whose work counts too.
func (p *Program) run(in Input, finish func(*meter, ref.Val) error) error {
	r := &evaluation{input: in, meter: newMeter(in, p.language.Trusted)}
	budget := r.meter.left
	value, _, err := p.program.Eval(r)
	if err == nil && !r.meter.spent() {
		err = finish(&r.meter, value)
	}
	in.usage().steps += stepsPerRun + int(budget-max(r.meter.left, 0))
	switch {
	case r.meter.spent():
		return fmt.Errorf("%w than a %s may do for an event of this size", ErrTooCostly, p.language.Noun)
	case err != nil:
		return p.explainFailure(err)
	}
	return nil
}

// evaluation holds the variables of one run.
type evaluation struct {
	input Input
	meter meter
}

func (r *evaluation) Parent() cel.Activation { return nil }

func (r *evaluation) ResolveName(name string) (any, bool) {
	switch name {
	case meterVariable:
		return &r.meter, true
	case typeVariable:
		name = "type"
	}
	return r.input.Variable(name)
}

// OrNull unwraps an optional.
func OrNull(value ref.Val) ref.Val {
	optional, ok := value.(*types.Optional)
	switch {
	case !ok:
		return value
	case optional.HasValue():
		return OrNull(optional.GetValue())
	}
	return types.NullValue
}
