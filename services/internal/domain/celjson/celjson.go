// Package celjson presents a JSON document to CEL expressions. Every value keeps its original bytes, every object
// its order, and no integer is ever rounded.
package celjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// Options are the ways in which events' data and sources' records are read differently.
type Options struct {
	// Name is what errors call the document, such as "data".
	Name string
	// LazyDepth, if set, parses each nested object or array only when it is used. That scans its bytes
	// again at every level, so expressions may look only this many levels deep.
	// If it is 0, the whole document is parsed in one pass, to any depth.
	LazyDepth int
	// RejectDuplicates makes it an error to use a member that is given twice with different values.
	// Otherwise the last one wins.
	RejectDuplicates bool
	// BigIntegersAsStrings turns an integer beyond 64 bits into a string of its digits.
	// Otherwise it is an error to use one.
	BigIntegersAsStrings bool
}

// Node is one value in a document. It caches its CEL value, so it is not safe for concurrent use.
type Node struct {
	// raw is nil for a rejected duplicate, whose value is the error.
	raw jsontext.Value
	// value is nil until it is needed. For an object it wraps a map[string]element, and for an array a []element.
	value   ref.Val
	depth   int
	options *Options
}

// element is a *Node in a CEL map or list. It is an interface because CEL inspects a concrete
// element type by reflection for each map, which made parsing a third slower.
type element any

// Parse checks the syntax of a whole document, and returns its root. The error is an *eventrule.FieldError.
func Parse(document []byte, options *Options) (*Node, error) {
	root := &Node{raw: document, options: options}
	return root, root.parse()
}

// Raw returns the value as it was written. It is a slice of the document, not a copy.
func (n *Node) Raw() []byte { return slices.Clip(n.raw) }

// Value returns the value for a CEL expression.
func (n *Node) Value() ref.Val {
	if limit := n.options.LazyDepth; limit > 0 && n.depth > limit && n.raw != nil {
		return types.NewErr("an expression can look only %d levels into the %s", limit, n.options.Name)
	}
	return n.convert()
}

// String is used by CEL when an error message quotes a list.
func (n *Node) String() string { return fmt.Sprint(n.Value()) }

// Member returns a member of an object. LazyDepth does not limit it.
func (n *Node) Member(name string) (*Node, error) {
	members, _ := n.convert().Value().(map[string]element)
	member, found := members[name].(*Node)
	if !found {
		return nil, fmt.Errorf("no such key: %s", name)
	}
	if err, isError := member.value.(error); isError && member.raw == nil {
		return nil, err
	}
	return member, nil
}

// Item returns an item of an array. LazyDepth does not limit it.
func (n *Node) Item(index int) (*Node, error) {
	items, _ := n.convert().Value().([]element)
	if index < 0 || index >= len(items) {
		return nil, fmt.Errorf("no such item: %d", index)
	}
	return items[index].(*Node), nil //nolint:forcetypeassert // Every element is a *Node.
}

func (n *Node) convert() ref.Val {
	if n.value != nil {
		return n.value
	}
	switch kind := n.raw.Kind(); kind {
	case '{', '[':
		_ = n.parse() // Parse has checked the syntax.
	case '"':
		n.value = text(bytes.TrimSpace(n.raw))
	case '0':
		n.value = n.options.number(bytes.TrimSpace(n.raw))
	case 'n':
		n.value = types.NullValue
	default:
		n.value = types.Bool(kind == 't')
	}
	return n.value
}

// parse checks the syntax of n, and finds its members or items.
func (n *Node) parse() error {
	// With a bytes.Buffer, the decoder returns slices of the input instead of copies.
	p := parser{Decoder: jsontext.NewDecoder(bytes.NewBuffer(n.raw), eventrule.JSONOptions...), input: n.raw}
	if err := p.read(n); err != nil {
		return eventrule.SyntaxError(n.options.Name, err)
	}
	if _, err := p.ReadToken(); !errors.Is(err, io.EOF) {
		return &eventrule.FieldError{Field: n.options.Name, Cause: "not valid JSON: more follows the first value"}
	}
	return nil
}

type parser struct {
	*jsontext.Decoder
	input []byte
	// nodes is the current block. Allocating nodes in blocks is much cheaper than one by one.
	nodes []Node
}

// read consumes the next value, and sets n.value if that is an object or an array.
func (p *parser) read(n *Node) error {
	first, err := p.ReadToken()
	switch {
	case err != nil:
		return err
	case first.Kind() == '{':
		return p.readMembers(n)
	case first.Kind() == '[':
		return p.readItems(n)
	}
	return nil
}

func (p *parser) readMembers(object *Node) error {
	members, names := map[string]element{}, make([]string, 0, 8)
	for p.more() {
		quoted, err := p.ReadValue()
		if err != nil {
			return err
		}
		name := unquote(quoted)
		member, err := p.readChild(object)
		if err != nil {
			return err
		}
		if earlier, found := members[name].(*Node); !found {
			names = append(names, name)
		} else if object.options.RejectDuplicates && !bytes.Equal(earlier.raw, member.raw) {
			member.raw, member.value = nil, types.NewErr("the member %.60q is given twice, with different values", name)
		}
		members[name] = member
	}
	object.value = &parsedObject{types.NewMap(adapter{}, members), names, object}
	_, err := p.ReadToken()
	return err
}

func (p *parser) readItems(array *Node) error {
	var items []element
	for p.more() {
		item, err := p.readChild(array)
		if err != nil {
			return err
		}
		items = append(items, item)
	}
	array.value = &parsedArray{types.NewList(adapter{}, items), array}
	_, err := p.ReadToken()
	return err
}

func (p *parser) readChild(parent *Node) (child *Node, err error) {
	if len(p.nodes) == cap(p.nodes) {
		p.nodes = make([]Node, 0, min(max(2*cap(p.nodes), 4), 256))
	}
	p.nodes = append(p.nodes, Node{depth: parent.depth + 1, options: parent.options})
	child = &p.nodes[len(p.nodes)-1]
	if kind := p.PeekKind(); parent.options.LazyDepth > 0 || kind != '{' && kind != '[' {
		child.raw, err = p.ReadValue()
		return child, err
	}
	start := p.InputOffset()
	err = p.read(child)
	// The decoder stood before the separator that leads up to the value.
	child.raw = bytes.TrimLeft(p.input[start:p.InputOffset()], ":, \t\r\n")
	return child, err
}

// more reports whether the current object or array has another value.
func (p *parser) more() bool {
	kind := p.PeekKind()
	return kind != '}' && kind != ']'
}

// adapter lets CEL's maps and lists hold nodes.
type adapter struct{}

func (adapter) NativeToValue(native any) ref.Val {
	if n, ok := native.(*Node); ok {
		return n.Value()
	}
	return types.DefaultTypeAdapter.NativeToValue(native)
}
