package expr

import (
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/hookferry/hookferry/services/internal/domain/celjson"
)

// The meter replaces CEL's own cost limit, which charges for a call only after making it and
// counts a nested value as one, so that a single comparison could run for hours.
// The meter charges for each operand before the call that uses it, and gives the call the operand's plain value.

const (
	// A step is about one operation of the interpreter. The budget grows with
	// the input, so that an expression's work stays in proportion to a delivery's.
	baseSteps, maxSteps = 5000, 500_000
	// The operator's expressions get more. A record in a binary format is several times smaller than its JSON.
	trustedBaseSteps, trustedStepsPerByte, trustedMaxSteps = 300_000, 8, 5_000_000
	// bytesPerStep is how much text is compared, hashed or copied in a step, and decodedBytesPerStep how much is parsed.
	bytesPerStep, decodedBytesPerStep = 32, 4
	// stepsPerRun only goes into Usage.Steps, and uses up no budget.
	stepsPerRun = 10

	meterVariable = "@meter"
	// chargeFunction(value, costRule, factor) returns value.
	chargeFunction = "@charge"
)

// costRule says what an operation costs for one of its operands.
type costRule int64

const (
	// perIteration is for a loop's condition.
	perIteration costRule = iota
	// perByte charges for a text's length, and nothing for other values.
	perByte
	// perDigit is perByte for string(), which gets a number as it was written.
	perDigit
	// perItem charges for a list's length too.
	perItem
	// perOptional and perOptionalItem are for what must be an optional, or a list of them. CEL's own error would print
	// all of any other value.
	perOptional
	perOptionalItem
	// perPart charges for all that the value holds, at any depth.
	perPart
	// perListPart is perPart for a list, and nothing for a map, whose keys are looked up.
	perListPart
	// perKey charges for a map's keys.
	perKey
	// perCall is a flat charge.
	perCall
	// The rest take a call's operands as one list. perClause is for format, and the others' work is the product of their operands.
	perClause
	perSearch
	perReplacement
	perSeparator
)

// meter counts one run's steps. It is a CEL value, so that it can be passed to a function.
type meter struct {
	types.Null
	left  int64
	usage *Usage
}

func newMeter(in Input, trusted bool) meter {
	steps := min(baseSteps+in.Size(), maxSteps)
	if trusted {
		steps = min(trustedBaseSteps+in.Size()*trustedStepsPerByte, trustedMaxSteps)
	}
	return meter{left: int64(steps), usage: in.usage()}
}

func (m *meter) spent() bool { return m.left < 0 }

func meterDeclarations() []cel.EnvOption {
	value := cel.TypeParamType("T")
	return []cel.EnvOption{
		cel.Variable(meterVariable, cel.DynType),
		cel.Function(chargeFunction, cel.Overload("charge", []*cel.Type{value, cel.IntType, cel.IntType}, value)),
	}
}

func (m *meter) charge(value ref.Val, rule costRule, factor int64) ref.Val {
	if rule == perDigit {
		value = asWritten(value)
	}
	value = celjson.Plain(value)
	list, isList := value.(traits.Lister)
	mapping, isMap := value.(traits.Mapper)
	switch {
	case rule == perKey && isMap:
		for key := range each(mapping) {
			m.left -= factor + textLength(key)/bytesPerStep
		}
	case rule == perIteration, rule == perCall:
		m.left -= factor
	case rule == perPart, rule == perListPart && isList:
		value = m.plain(value)
	case rule == perItem && isList:
		// CEL joins lists without copying, so reading an item would take longer with each join.
		m.left -= sizeOf(list)
		value = newList(slices.Collect(each(list)))
	case rule == perOptional:
		value = requireOptional(value)
	case rule == perOptionalItem && isList:
		m.left -= sizeOf(list)
		for item := range each(list) {
			if checked := requireOptional(item); types.IsError(checked) {
				return checked
			}
		}
	case rule == perClause:
		value = m.formatOperands(list)
	case rule >= perSearch:
		if value = m.plain(value); !m.spent() {
			m.left -= product(rule, value.(traits.Lister)) * factor / bytesPerStep
		}
	default:
		m.left -= textLength(value) * factor / bytesPerStep
	}
	if m.spent() {
		return refusal(rule)
	}
	return value
}

// refusal is an operand's value once the budget is spent.
func refusal(rule costRule) ref.Val {
	if rule == perIteration {
		return types.False // An error would not end the loop.
	}
	return types.WrapErr(ErrTooCostly)
}

func requireOptional(value ref.Val) ref.Val {
	if value.Type() != types.OptionalType {
		return types.NewErr("this needs a value that may be missing, such as data.?note, but has %s", PlainType(value.Type().TypeName()))
	}
	return value
}

// product is how many bytes a call may compare or write.
func product(rule costRule, operands traits.Lister) int64 {
	first, second := operands.Get(types.Int(0)), operands.Get(types.Int(1))
	switch rule {
	case perReplacement:
		text, _ := first.(types.String)
		old, _ := second.(types.String)
		return int64(strings.Count(string(text), string(old))) * (1 + textLength(operands.Get(types.Int(2))))
	case perSeparator:
		if list, isList := first.(traits.Lister); isList {
			return sizeOf(list) * textLength(second)
		}
		return 0
	default:
		return textLength(first) * textLength(second)
	}
}

// plain returns a copy of a value in which every scalar is plain. It charges for each part, and stops as soon as
// the budget is spent.
func (m *meter) plain(value ref.Val) ref.Val {
	value = celjson.Comparable(value)
	if m.left -= 1 + textLength(value)/bytesPerStep; m.spent() {
		return value
	}
	switch container := value.(type) {
	case *types.Optional:
		if container.HasValue() {
			return types.OptionalOf(m.plain(container.GetValue()))
		}
	case traits.Mapper:
		var copied celjson.Builder
		for key := range each(container) {
			if copied.Set(m.plain(key), m.plain(container.Get(key))); m.spent() {
				break
			}
		}
		return copied.Object()
	case traits.Lister:
		var copied []ref.Val
		for item := range each(container) {
			if copied = append(copied, m.plain(item)); m.spent() {
				break
			}
		}
		return newList(copied)
	}
	return value
}

func asWritten(value ref.Val) ref.Val {
	if raw := celjson.Raw(value); len(raw) > 0 && (raw[0] == '-' || '0' <= raw[0] && raw[0] <= '9') {
		return types.String(raw)
	}
	return value
}

func textLength(value ref.Val) int64 {
	switch text := value.(type) {
	case types.String:
		return int64(len(text))
	case types.Bytes:
		return int64(len(text))
	}
	return int64(celjson.LongDigits(value))
}
