package source

import (
	"errors"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/celjson"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/ingest/registry"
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

// input is a record as expressions see it. Its key and its value are not read until they are
// needed, so a filter on the headers can pass over records that are not JSON.
type input struct {
	expr.Usage
	record  *kgo.Record
	mapping *mapping

	key  ref.Val
	root *celjson.Node
	err  error
	// missing is a schema that the key or the value needed. It voids every result, because || and && can ignore an error.
	missing *registry.Missing
}

// Size makes an input an expr.Input.
func (in *input) Size() int { return len(in.record.Value) }

// Variable makes an input an expr.Input.
func (in *input) Variable(name string) (ref.Val, bool) {
	switch name {
	case "topic":
		return types.String(in.record.Topic), true
	case "key":
		return in.decodedKey(), true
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

func (in *input) decodedKey() ref.Val {
	if in.key == nil {
		var err error
		if in.key, err = in.mapping.decodeKey(in.record); err != nil {
			in.key = types.WrapErr(in.unreadable(err))
		}
	}
	return in.key
}

func (in *input) document() (*celjson.Node, error) {
	if in.root == nil && in.err == nil {
		in.root, in.err = in.parse()
	}
	return in.root, in.err
}

func (in *input) parse() (*celjson.Node, error) {
	value, err := in.mapping.format.toJSON(in.mapping, in.record)
	if err != nil {
		return nil, in.unreadable(err)
	}
	return celjson.Parse(value, jsonOptions)
}

// unreadable makes err the record's fault, so that the reason does not blame the expression that happened to read it.
func (in *input) unreadable(err error) error {
	if missing, ok := errors.AsType[*registry.Missing](err); ok {
		in.missing = missing
	}
	if invalid, ok := errors.AsType[*event.FieldError](err); ok {
		return invalid
	}
	return &event.FieldError{Cause: err.Error()}
}
