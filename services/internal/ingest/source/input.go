package source

import (
	"bytes"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/event"
)

// input is a record as expressions see it. Its value is not read until it is
// needed, so a filter on the headers can pass over records that are not JSON.
type input struct {
	record *kgo.Record
	root   *node
	err    error
}

// ResolveName makes an input a cel.Activation.
func (in *input) ResolveName(name string) (any, bool) {
	switch name {
	case "key":
		return types.String(in.record.Key), true
	case "headers":
		headers := make(map[string]string, len(in.record.Headers))
		for _, header := range in.record.Headers {
			headers[header.Key] = string(header.Value)
		}
		return headers, true
	case "value":
		root, err := in.document()
		if err != nil {
			return types.WrapErr(err), true
		}
		return root.value(), true
	}
	return nil, false
}

// Parent makes an input a cel.Activation.
func (*input) Parent() cel.Activation { return nil }

func (in *input) document() (*node, error) {
	if in.root == nil && in.err == nil {
		in.root, in.err = parse(in.record.Value)
	}
	return in.root, in.err
}

func parse(value []byte) (*node, error) {
	value, err := event.Unframe(bytes.TrimPrefix(value, []byte("\uFEFF")))
	if err != nil {
		return nil, err
	}
	root := &node{raw: value}
	return root, root.open()
}
