package celjson

import (
	"fmt"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// array is an array of a document.
type array struct {
	traits.Lister
	items []Node
	raw   []byte
}

// element is a *Node in a CEL list. It is an interface because CEL inspects a concrete element type by reflection for each list.
type element any

func elementsOf(nodes []Node) []element {
	elements := make([]element, len(nodes))
	for i := range nodes {
		elements[i] = &nodes[i]
	}
	return elements
}

func newArray(items []Node, raw []byte) *array {
	return &array{types.NewList(adapter{}, elementsOf(items)), items, raw}
}

func (a *array) IsZeroValue() bool { return len(a.items) == 0 }
func (a *array) String() string    { return fmt.Sprint(a.Lister) }

// adapter lets CEL's lists hold nodes.
type adapter struct{}

func (adapter) NativeToValue(native any) ref.Val {
	if n, ok := native.(*Node); ok {
		return n.Value()
	}
	return types.DefaultTypeAdapter.NativeToValue(native)
}
