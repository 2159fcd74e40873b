package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/event"
)

// maxDepth bounds what comparing two nested values costs, since each level is scanned anew.
const maxDepth = 32

// node is a JSON value as it was written. It is taken apart one level at a time,
// and once, because a mapping looks at little of a record.
type node struct {
	raw   jsontext.Value
	depth int
	// err is set on a member that is given twice: a guess could pick the wrong tenant.
	err error

	opened  bool
	members map[string]*node
	items   []*node
	cached  ref.Val
}

// open checks the syntax, and finds the members or items.
func (n *node) open() error {
	if n.opened {
		return nil
	}
	n.opened = true
	// With a bytes.Buffer, the values that the decoder returns are parts of the input.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(n.raw), eventrule.JSONOptions...)
	opening, err := decoder.ReadToken()
	if err == nil && (opening.Kind() == '{' || opening.Kind() == '[') {
		err = n.readChildren(decoder, opening.Kind())
	}
	if err != nil {
		return eventrule.SyntaxError("value", err)
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return &event.FieldError{Field: "value", Cause: "not valid JSON: more follows the first value"}
	}
	return nil
}

func (n *node) readChildren(decoder *jsontext.Decoder, opening jsontext.Kind) error {
	if opening == '{' {
		n.members = map[string]*node{}
	}
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		first, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if opening == '[' {
			n.items = append(n.items, &node{raw: first, depth: n.depth + 1})
			continue
		}
		raw, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		name := unquote(first)
		if earlier := n.members[name]; earlier == nil {
			n.members[name] = &node{raw: raw, depth: n.depth + 1}
		} else if !bytes.Equal(earlier.raw, raw) {
			earlier.err = fmt.Errorf("the member %.60q is given twice, with different values", name)
		}
	}
	_, err := decoder.ReadToken()
	return err
}

func (n *node) value() ref.Val {
	if n.cached == nil {
		n.cached = n.convert()
	}
	return n.cached
}

func (n *node) convert() ref.Val {
	if n.err != nil {
		return types.WrapErr(n.err)
	}
	if n.depth > maxDepth {
		return types.NewErr("an expression can look only %d levels into the value", maxDepth)
	}
	switch raw := bytes.TrimSpace(n.raw); n.raw.Kind() {
	case '{':
		_ = n.open() // The root has checked the syntax.
		return types.NewMap(nodeAdapter{}, n.members)
	case '[':
		_ = n.open()
		return types.NewList(nodeAdapter{}, n.items)
	case '"':
		return types.String(unquote(raw))
	case '0':
		return number(raw)
	case 'n':
		return types.NullValue
	default:
		return types.Bool(n.raw.Kind() == 't')
	}
}

// number never rounds an integer: one beyond 64 bits is its digits.
func number(raw []byte) ref.Val {
	text := string(raw)
	if bytes.ContainsAny(raw, ".eE") {
		float, _ := strconv.ParseFloat(text, 64) // At worst it is infinite.
		return types.Double(float)
	}
	if signed, err := strconv.ParseInt(text, 10, 64); err == nil {
		return types.Int(signed)
	}
	if unsigned, err := strconv.ParseUint(text, 10, 64); err == nil {
		return types.Uint(unsigned)
	}
	return types.String(text)
}

func unquote(quoted []byte) string {
	text, _ := jsontext.AppendUnquote(nil, quoted) // Invalid Unicode becomes U+FFFD.
	return string(text)
}

type nodeAdapter struct{}

func (nodeAdapter) NativeToValue(native any) ref.Val {
	if n, ok := native.(*node); ok {
		return n.value()
	}
	return types.DefaultTypeAdapter.NativeToValue(native)
}
