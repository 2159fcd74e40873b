// Package celjson presents a JSON document to CEL expressions. Every value keeps its original bytes, every object
// its order, and no integer is ever rounded.
package celjson

import (
	"bytes"
	"fmt"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"github.com/go-json-experiment/json/jsontext"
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
	// Otherwise it is an error to calculate with one.
	BigIntegersAsStrings bool
}

type document struct {
	*Options
	bytes []byte
	// text is a copy of bytes, which members' names are parts of.
	text string
}

// Node is one value in a document. It caches its CEL value, so it is not safe for concurrent use.
type Node struct {
	// name is set for an object's member.
	name string
	// value is nil until it is needed.
	value ref.Val
	// in is nil if the value has no bytes: it was computed, or is the error of a rejected duplicate.
	in                *document
	start, end, depth int32
}

// Parse checks the syntax of a whole document, and returns its root. The error is an *eventrule.FieldError.
func Parse(content []byte, options *Options) (*Node, error) {
	root := &Node{in: &document{options, content, string(content)}, end: int32(len(content))}
	return root, root.parse()
}

// Raw returns the value as it was written. It is a slice of the document, not a copy.
func (n *Node) Raw() []byte {
	if n.in == nil {
		return nil
	}
	return n.in.bytes[n.start:n.end:n.end]
}

// Value returns the value for a CEL expression.
func (n *Node) Value() ref.Val {
	if n.in != nil && n.in.LazyDepth > 0 && int(n.depth) > n.in.LazyDepth {
		return types.NewErr("an expression can look only %d levels into the %s", n.in.LazyDepth, n.in.Name)
	}
	return n.convert()
}

// String is used by CEL when an error message quotes a list.
func (n *Node) String() string { return fmt.Sprint(Plain(n.Value())) }

// Member returns a member of an object. LazyDepth does not limit it.
func (n *Node) Member(name string) (*Node, error) {
	var member *Node
	if o, isObject := n.convert().(*object); isObject {
		member = o.find(name)
	}
	switch {
	case member == nil:
		return nil, fmt.Errorf("no such key: %s", name)
	case member.in == nil:
		return nil, member.value.(error)
	}
	return member, nil
}

// Item returns an item of an array. LazyDepth does not limit it.
func (n *Node) Item(index int) (*Node, error) {
	if a, isArray := n.convert().(*array); isArray && 0 <= index && index < len(a.items) {
		return &a.items[index], nil
	}
	return nil, fmt.Errorf("no such item: %d", index)
}

func (n *Node) convert() ref.Val {
	if n.value != nil {
		return n.value
	}
	switch raw := bytes.TrimSpace(n.Raw()); jsontext.Value(raw).Kind() {
	case '{', '[':
		_ = n.parse() // Parse has checked the syntax.
	case '"':
		n.value = text(raw)
	case '0':
		n.value = n.in.number(raw)
	case 'n':
		n.value = types.NullValue
	default:
		n.value = types.Bool(raw[0] == 't')
	}
	return n.value
}
