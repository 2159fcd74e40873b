package expr

import (
	"iter"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/hookferry/hookferry/services/internal/domain/celjson"
)

// formatSteps is the cost of a value in format, where a number can take 400 digits.
const formatSteps = 12

// formatOperands charges for a call of format, and returns its operands. CEL's own %s would round a number and sort an
// object's members, so such values become texts here.
func (m *meter) formatOperands(operands traits.Lister) ref.Val {
	pattern, isText := celjson.Plain(operands.Get(types.Int(0))).(types.String)
	list, isList := operands.Get(types.Int(1)).(traits.Lister)
	if !isText || !isList {
		return types.NewErr(`format takes a text and a list, as in "%%s paid".format([data.name])`)
	}
	m.left -= textLength(pattern) / bytesPerStep
	var values []ref.Val
	for verb := range verbs(string(pattern)) {
		if m.spent() {
			break
		}
		if int64(len(values)) == sizeOf(list) {
			return types.NewErr("format has more clauses than values; write %%%% for a percent sign")
		}
		value := list.Get(types.Int(len(values)))
		if verb == 's' {
			value = asWritten(value)
			if _, isContainer := value.(traits.Iterable); isContainer {
				value = toJSON(m, value)
			}
		}
		if value = celjson.Plain(value); types.IsError(value) {
			return value
		}
		m.left -= formatSteps + textLength(value)/bytesPerStep
		values = append(values, value)
	}
	return newList([]ref.Val{pattern, newList(values)})
}

// verbs lists the letter of each clause, such as the f of %.2f. It gives 0 for a clause that is cut short.
func verbs(pattern string) iter.Seq[byte] {
	return func(yield func(byte) bool) {
		for _, rest, found := strings.Cut(pattern, "%"); found; _, rest, found = strings.Cut(rest, "%") {
			var isSign bool
			if rest, isSign = strings.CutPrefix(rest, "%"); isSign {
				continue
			}
			if rest = strings.TrimLeft(rest, ".0123456789"); rest == "" {
				yield(0)
				return
			}
			if !yield(rest[0]) {
				return
			}
		}
	}
}
