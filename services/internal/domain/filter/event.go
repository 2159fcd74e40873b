package filter

import (
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/hookferry/hookferry/services/internal/domain/celjson"
)

// jsonOptions has no LazyDepth: an event is charged for one pass over its data, however deep a filter looks.
var jsonOptions = &celjson.Options{Name: dataVariable}

// Event is the input of filters. Its data is decoded when the first filter
// needs it and then cached, so an Event is not safe for concurrent use.
type Event struct {
	Type string
	Data []byte

	decoded ref.Val
	steps   int
}

// Steps is the work done for the event so far: decoding it, and compiling and running filters.
// A step is about one operation of the interpreter.
func (e *Event) Steps() int { return e.steps }

func (e *Event) value() ref.Val {
	if e.decoded == nil {
		e.steps += len(e.Data) / decodedBytesPerStep
		if root, err := celjson.Parse(e.Data, jsonOptions); err != nil {
			e.decoded = types.WrapErr(err)
		} else {
			e.decoded = root.Value()
		}
	}
	return e.decoded
}
