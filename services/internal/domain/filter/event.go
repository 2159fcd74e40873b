package filter

import (
	"bytes"
	"strconv"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// Event is what filters look at. Its data is decoded once, when the first of
// them needs it, so it is for one goroutine.
type Event struct {
	Type string
	Data []byte

	decoded ref.Val
	steps   int
}

// Steps is the work that filters have done for the event, with that of decoding it and of compiling them.
// A step is about one operation of the interpreter.
func (e *Event) Steps() int { return e.steps }

func (e *Event) value() ref.Val {
	if e.decoded == nil {
		e.steps += len(e.Data) / decodedBytesPerStep
		var err error
		if e.decoded, err = decode(jsontext.NewDecoder(bytes.NewBuffer(e.Data), eventrule.JSONOptions...)); err != nil {
			e.decoded = types.WrapErr(err)
		}
	}
	return e.decoded
}

func decode(d *jsontext.Decoder) (ref.Val, error) {
	token, err := d.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '{':
		return decodeObject(d)
	case '[':
		return decodeArray(d)
	case '"':
		return types.String(token.String()), nil
	case '0':
		return number(token.String()), nil
	case 'n':
		return types.NullValue, nil
	}
	return types.Bool(token.Bool()), nil
}

func decodeObject(d *jsontext.Decoder) (ref.Val, error) {
	members := map[string]any{}
	for d.PeekKind() != '}' {
		token, err := d.ReadToken()
		if err != nil {
			return nil, err
		}
		name := token.String()
		if members[name], err = decode(d); err != nil {
			return nil, err
		}
	}
	_, err := d.ReadToken()
	return types.NewStringInterfaceMap(types.DefaultTypeAdapter, members), err
}

func decodeArray(d *jsontext.Decoder) (ref.Val, error) {
	var items []ref.Val
	for d.PeekKind() != ']' {
		item, err := decode(d)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := d.ReadToken()
	return types.NewRefValList(types.DefaultTypeAdapter, items), err
}

// number never rounds an integer: one that CEL cannot hold is an error for the filters that use it.
func number(text string) ref.Val {
	if strings.ContainsAny(text, ".eE") {
		value, _ := strconv.ParseFloat(text, 64) // Out of range, it is an infinity.
		return types.Double(value)
	}
	if value, err := strconv.ParseInt(text, 10, 64); err == nil {
		return types.Int(value)
	}
	if value, err := strconv.ParseUint(text, 10, 64); err == nil {
		return types.Uint(value)
	}
	return types.NewErr("the integer %.40s has more than 64 bits", text)
}
