package filter

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// The meter replaces CEL's own cost limit, which charges for a call only after making it and
// counts a nested value as one, so that a single comparison could run for hours.
// The meter charges for each operand before the call that uses it. instrument.go inserts the charges.

const (
	// A step is about one operation of the interpreter. The budget grows with
	// the event, so that a filter's work stays in proportion to a delivery's.
	baseSteps, maxSteps = 5000, 500_000
	// bytesPerStep is how much text is compared, hashed or copied in a step.
	bytesPerStep = 32
	// These only go into Event.Steps, and use up no budget.
	decodedBytesPerStep, stepsPerRun = 4, 10

	meterVariable = "@meter"
	// chargeFunction(meter, value, costRule, factor) returns value.
	chargeFunction = "@charge"
)

// costRule says what an operation costs for one of its operands.
type costRule int64

const (
	// perIteration is for a loop's condition.
	perIteration costRule = iota
	// perByte charges for a text's length, and nothing for other values.
	perByte
	// perItem charges for a list's length too.
	perItem
	// perPart charges for all that the value holds, at any depth.
	perPart
	// perListPart is perPart for a list, and nothing for a map, whose keys are looked up.
	perListPart
	// perKey charges for a map's size.
	perKey
	// perCall is a flat charge.
	perCall
)

// meter counts one evaluation's steps. It is a CEL value, so that it can be passed to chargeFunction.
type meter struct {
	types.Null
	left int64
}

func newMeter(dataBytes int) meter { return meter{left: int64(min(baseSteps+dataBytes, maxSteps))} }

func (m *meter) spent() bool { return m.left < 0 }

func meterDeclarations() []cel.EnvOption {
	value := cel.TypeParamType("T")
	return []cel.EnvOption{
		cel.Variable(meterVariable, cel.DynType),
		cel.Function(chargeFunction, cel.Overload("charge", []*cel.Type{cel.DynType, value, cel.IntType, cel.IntType}, value,
			cel.FunctionBinding(func(args ...ref.Val) ref.Val {
				return args[0].(*meter).charge(args[1], costRule(args[2].(types.Int)), int64(args[3].(types.Int)))
			}))),
	}
}

func (m *meter) charge(value ref.Val, rule costRule, factor int64) ref.Val {
	list, isList := value.(traits.Lister)
	mapping, isMap := value.(traits.Mapper)
	switch {
	case rule == perKey && isMap:
		m.left -= int64(mapping.Size().(types.Int))
	case rule == perIteration, rule == perCall:
		m.left -= factor
	case rule == perPart, rule == perListPart && isList:
		m.chargeDeep(value)
	case rule == perItem && isList:
		m.left -= int64(list.Size().(types.Int))
	default:
		m.left -= textLength(value) * factor / bytesPerStep
	}
	switch {
	case !m.spent():
		return value
	case rule == perIteration:
		return types.False // An error would not end the loop.
	}
	return types.WrapErr(errTooCostly)
}

// chargeDeep charges for a value and all that it contains. It stops as soon as the budget is spent.
func (m *meter) chargeDeep(value ref.Val) {
	m.left -= 1 + textLength(value)/bytesPerStep
	container, isContainer := value.(traits.Iterable)
	if !isContainer || m.spent() {
		return
	}
	for each := container.Iterator(); !m.spent() && each.HasNext() == types.True; {
		part := each.Next()
		m.chargeDeep(part)
		if mapping, isMap := value.(traits.Mapper); isMap {
			m.chargeDeep(mapping.Get(part))
		}
	}
}

func textLength(value ref.Val) int64 {
	switch text := value.(type) {
	case types.String:
		return int64(len(text))
	case types.Bytes:
		return int64(len(text))
	}
	return 0
}
