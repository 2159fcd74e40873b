package expr

import (
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"

	"github.com/hookferry/hookferry/services/internal/domain/celjson"
)

// plan runs the calls that instrument.go adds as steps of their own. As ordinary functions, they would take most of a run's time.
func plan(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, isCall := step.(interpreter.InterpretableCall)
	if !isCall {
		return step, nil
	}
	switch args := call.Args(); call.Function() {
	case overloads.TypeConvertDyn:
		return args[0], nil
	case chargeFunction:
		return &chargeStep{call.ID(), args[0], costRule(constant(args[1]).(types.Int)), int64(constant(args[2]).(types.Int))}, nil
	case objectFunction:
		return &objectStep{call.ID(), args[0].(interpreter.InterpretableConstructor).InitVals(), string(constant(args[1]).(types.String))}, nil
	}
	return step, nil
}

func constant(step interpreter.InterpretableV2) ref.Val {
	return step.(interpreter.InterpretableConst).Value()
}

type chargeStep struct {
	id      int64
	operand interpreter.InterpretableV2
	rule    costRule
	factor  int64
}

func (s *chargeStep) ID() int64 { return s.id }

func (s *chargeStep) Eval(in interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(in, s.Exec)
}

func (s *chargeStep) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	found, _ := frame.ResolveName(meterVariable)
	m := found.(*meter)
	// || and && go on after an error, and charging takes work too.
	if m.spent() {
		return refusal(s.rule)
	}
	value := s.operand.Exec(frame)
	if types.IsError(value) {
		return value
	}
	return types.LabelErrNode(s.id, m.charge(value, s.rule, s.factor))
}

type objectStep struct {
	id int64
	// parts has each entry's key and then its value.
	parts []interpreter.InterpretableV2
	marks string
}

func (s *objectStep) ID() int64 { return s.id }

func (s *objectStep) Eval(in interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(in, s.Exec)
}

func (s *objectStep) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	var object celjson.Builder
	object.Grow(len(s.marks))
	for i := range len(s.marks) {
		key := s.parts[2*i].Exec(frame)
		switch key.(type) {
		case types.String, types.Int, types.Uint, types.Bool, types.Double:
		case *types.Err:
			return key
		default:
			return types.NewErrWithNodeID(s.id, "a member's name must be a text or a number, but is %s", PlainType(key.Type().TypeName()))
		}
		switch value := s.parts[2*i+1].Exec(frame); {
		case types.IsError(value):
			return value
		case s.marks[i] != optionalMark:
			object.Set(key, value)
		case value.Type() != types.OptionalType:
			return types.NewErrWithNodeID(s.id, `a member that is marked with ? needs a value that may be missing, as in {?"note": data.?note}`)
		case value.(*types.Optional).HasValue():
			object.Set(key, value.(*types.Optional).GetValue())
		}
	}
	return object.Object()
}
