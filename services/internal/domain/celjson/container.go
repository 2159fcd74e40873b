package celjson

import (
	"fmt"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// parsedObject is an object of a document. Unlike CEL's maps, it lists its members in order.
type parsedObject struct {
	traits.Mapper
	names []string
	node  *Node
}

func (o *parsedObject) Iterator() traits.Iterator {
	return types.NewStringList(types.DefaultTypeAdapter, o.names).Iterator()
}

func (o *parsedObject) IsZeroValue() bool { return len(o.names) == 0 }
func (o *parsedObject) String() string    { return fmt.Sprint(o.Mapper) }

// parsedArray is an array of a document.
type parsedArray struct {
	traits.Lister
	node *Node
}

func (a *parsedArray) IsZeroValue() bool { return a.Size() == types.IntZero }
func (a *parsedArray) String() string    { return fmt.Sprint(a.Lister) }

// Builder makes a map that lists its members in the order in which they were first set. The zero value is ready.
type Builder struct {
	members map[ref.Val]ref.Val
	keys    []ref.Val
}

// Set adds a member, or replaces its value. The key must be a plain scalar other than bytes.
func (b *Builder) Set(key, value ref.Val) {
	if b.members == nil {
		b.members, b.keys = map[ref.Val]ref.Val{}, make([]ref.Val, 0, 8)
	}
	if _, has := b.members[key]; !has {
		b.keys = append(b.keys, key)
	}
	b.members[key] = value
}

// Object returns the map. Do not call Set afterwards.
func (b *Builder) Object() traits.Mapper {
	return &builtObject{types.NewRefValMap(types.DefaultTypeAdapter, b.members), b.keys}
}

type builtObject struct {
	traits.Mapper
	keys []ref.Val
}

func (o *builtObject) Iterator() traits.Iterator {
	return types.NewRefValList(types.DefaultTypeAdapter, o.keys).Iterator()
}

func (o *builtObject) IsZeroValue() bool { return len(o.keys) == 0 }
func (o *builtObject) String() string    { return fmt.Sprint(o.Mapper) }
