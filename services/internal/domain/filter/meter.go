package filter

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// CEL's own cost limit is not used. It charges for a call after making it, and
// counts a nested value as one, so a single comparison could run for hours.
// Here each operand is paid for before the call that takes it.

const (
	// A step is about one operation of the interpreter. The allowance grows with
	// the event, so that a filter's work stays in proportion to a delivery's.
	baseSteps, mostSteps = 5000, 500_000
	// bytesPerStep is how much text is compared, hashed or copied in a step.
	bytesPerStep = 32
	// These only go into Event.Steps, and use up no allowance.
	decodedBytesPerStep, stepsPerRun = 4, 10

	meterVariable = "@meter"
	// chargeFunction(meter, value, tariff, factor) returns value.
	chargeFunction = "@charge"
)

// tariff says what an operation costs for one of its operands.
type tariff int64

const (
	// perRound is for a loop's condition.
	perRound tariff = iota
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

func newMeter(dataBytes int) meter { return meter{left: int64(min(baseSteps+dataBytes, mostSteps))} }

func (m *meter) spent() bool { return m.left < 0 }

func meterDeclarations() []cel.EnvOption {
	value := cel.TypeParamType("T")
	return []cel.EnvOption{
		cel.Variable(meterVariable, cel.DynType),
		cel.Function(chargeFunction, cel.Overload("charge", []*cel.Type{cel.DynType, value, cel.IntType, cel.IntType}, value,
			cel.FunctionBinding(func(args ...ref.Val) ref.Val {
				return args[0].(*meter).charge(args[1], tariff(args[2].(types.Int)), int64(args[3].(types.Int)))
			}))),
	}
}

func (m *meter) charge(value ref.Val, how tariff, factor int64) ref.Val {
	list, isList := value.(traits.Lister)
	mapping, isMap := value.(traits.Mapper)
	switch {
	case how == perKey && isMap:
		m.left -= int64(mapping.Size().(types.Int))
	case how == perRound, how == perCall:
		m.left -= factor
	case how == perPart, how == perListPart && isList:
		m.weigh(value)
	case how == perItem && isList:
		m.left -= int64(list.Size().(types.Int))
	default:
		m.left -= textLength(value) * factor / bytesPerStep
	}
	switch {
	case !m.spent():
		return value
	case how == perRound:
		return types.False // An error would not end the loop.
	}
	return types.WrapErr(errTooCostly)
}

// weigh stops as soon as the allowance is spent, so it costs no more than it charges.
func (m *meter) weigh(value ref.Val) {
	m.left -= 1 + textLength(value)/bytesPerStep
	container, isContainer := value.(traits.Iterable)
	if !isContainer || m.spent() {
		return
	}
	for each := container.Iterator(); !m.spent() && each.HasNext() == types.True; {
		part := each.Next()
		m.weigh(part)
		if mapping, isMap := value.(traits.Mapper); isMap {
			m.weigh(mapping.Get(part))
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
