package source

import (
	"bytes"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/celjson"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
)

var jsonOptions = &celjson.Options{
	Name: "value",
	// A mapping usually looks at a small part of a record.
	LazyDepth: 32,
	// Picking one of two values could pick the wrong tenant.
	RejectDuplicates: true,
	// A long number can still serve as a tenant or an id.
	BigIntegersAsStrings: true,
}

// input is a record as expressions see it. Its value is not read until it is
// needed, so a filter on the headers can pass over records that are not JSON.
type input struct {
	expr.Usage
	record *kgo.Record
	format *format
	root   *celjson.Node
	err    error
}

// Size makes an input an expr.Input.
func (in *input) Size() int { return len(in.record.Value) }

// Variable makes an input an expr.Input.
func (in *input) Variable(name string) (ref.Val, bool) {
	switch name {
	case "key":
		return types.String(keyText(in.record.Key)), true
	case "headers":
		return headersOf(in.record), true
	case "value":
		root, err := in.document()
		if err != nil {
			return types.WrapErr(err), true
		}
		return root.Value(), true
	}
	return nil, false
}

// keyText undoes a JSON serializer. Any other key keeps all its bytes, because a binary one can serve as an id.
func keyText(key []byte) string {
	if body := event.UnframeKey(key); bytes.HasPrefix(body, []byte(`"`)) || bytes.HasPrefix(body, []byte(`{"schema"`)) {
		if text, err := event.PlainText("key", string(body)); err == nil {
			return text
		}
	}
	return string(key)
}

func (in *input) document() (*celjson.Node, error) {
	if in.root == nil && in.err == nil {
		in.root, in.err = in.parse()
	}
	return in.root, in.err
}

func (in *input) parse() (*celjson.Node, error) {
	value, err := in.format.toJSON(in.record.Value)
	if err != nil {
		return nil, err
	}
	return celjson.Parse(value, jsonOptions)
}
