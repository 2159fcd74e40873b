package expr

import (
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/celjson"
)

// EventVariables are those of an Event. occurred_at is the text that an envelope has.
var EventVariables = []Variable{{"id", cel.StringType}, {"type", cel.StringType}, {"occurred_at", cel.StringType}, {"data", cel.DynType}}

// dataOptions has no LazyDepth: an event is charged for one pass over its data, however deep an expression looks.
var dataOptions = &celjson.Options{Name: "data"}

// Event is the input of filters, transforms and conversions. Its data is decoded when an expression first needs it.
type Event struct {
	Usage
	event   *hookferryv1.Event
	decoded ref.Val
}

// NewEvent returns the input for an event.
func NewEvent(e *hookferryv1.Event) *Event { return &Event{event: e} }

// Size is the length of the event's data.
func (e *Event) Size() int { return len(e.event.GetData()) }

// Variable makes an Event an Input.
func (e *Event) Variable(name string) (ref.Val, bool) {
	switch name {
	case "id":
		return types.String(e.event.GetId()), true
	case "type":
		return types.String(e.event.GetType()), true
	case "occurred_at":
		return types.String(e.event.GetOccurredAt().AsTime().Format(time.RFC3339Nano)), true
	case "data":
		if e.decoded == nil {
			e.steps += e.Size() / decodedBytesPerStep
			e.decoded = parse(e.event.GetData(), dataOptions)
		}
		return e.decoded, true
	}
	return nil, false
}

func parse(document []byte, options *celjson.Options) ref.Val {
	root, err := celjson.Parse(document, options)
	if err != nil {
		return types.WrapErr(err)
	}
	return root.Value()
}
