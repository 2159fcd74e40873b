package celjson

import (
	"fmt"
	"reflect"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// maxUnindexed is the size up to which searching an object's members is quicker than indexing them.
const maxUnindexed = 16

// object is a CEL map with texts as keys, which lists its members in order. Making one of CEL's own maps for
// each object would cost more than parsing the document.
type object struct {
	members []Node
	// index has each member's position, once there are many.
	index map[string]int
	// raw is nil if the object was computed.
	raw []byte
}

func (o *object) find(name string) *Node {
	if o.index != nil {
		if i, found := o.index[name]; found {
			return &o.members[i]
		}
		return nil
	}
	for i := range o.members {
		if o.members[i].name == name {
			return &o.members[i]
		}
	}
	return nil
}

// add takes a name that the object does not have.
func (o *object) add(member Node) {
	if o.members = append(o.members, member); len(o.members) <= maxUnindexed {
		return
	}
	if o.index == nil {
		o.index = make(map[string]int, cap(o.members))
	}
	for i := len(o.index); i < len(o.members); i++ {
		o.index[o.members[i].name] = i
	}
}

func (o *object) Find(key ref.Val) (ref.Val, bool) {
	if name, isText := key.(types.String); isText {
		if member := o.find(string(name)); member != nil {
			return member.Value(), true
		}
	}
	return nil, false
}

func (o *object) Get(key ref.Val) ref.Val {
	if value, found := o.Find(key); found {
		return value
	}
	return types.NewErr("no such key: %v", key)
}

func (o *object) Contains(key ref.Val) ref.Val {
	_, found := o.Find(key)
	return types.Bool(found)
}

// Iterator copies the names, or a result that is kept could hold on to the whole document.
func (o *object) Iterator() traits.Iterator {
	return types.NewList(nameAdapter{}, elementsOf(o.members)).Iterator()
}

type nameAdapter struct{}

func (nameAdapter) NativeToValue(native any) ref.Val {
	return types.String(strings.Clone(native.(*Node).name))
}

func (o *object) Size() ref.Val     { return types.Int(len(o.members)) }
func (o *object) IsZeroValue() bool { return len(o.members) == 0 }
func (o *object) Type() ref.Type    { return types.MapType }

func (o *object) ConvertToType(to ref.Type) ref.Val {
	if to == types.MapType {
		return o
	}
	return types.NewRefValMap(types.DefaultTypeAdapter, nil).ConvertToType(to)
}

// Equal's work grows only with other, which is the side that "in" is charged for.
func (o *object) Equal(other ref.Val) ref.Val {
	m, isMap := other.(traits.Mapper)
	if !isMap || m.Size() != o.Size() {
		return types.False
	}
	for keys := m.Iterator(); keys.HasNext() == types.True; {
		key := keys.Next()
		if value, found := o.Find(key); !found || types.Equal(value, m.Get(key)) == types.False {
			return types.False
		}
	}
	return types.True
}

func (o *object) ConvertToNative(to reflect.Type) (any, error) {
	return o.unordered().ConvertToNative(to)
}
func (o *object) Value() any     { return o.unordered().Value() }
func (o *object) String() string { return fmt.Sprint(o.unordered()) }

func (o *object) unordered() traits.Mapper {
	members := make(map[ref.Val]ref.Val, len(o.members))
	for i := range o.members {
		members[types.String(o.members[i].name)] = o.members[i].Value()
	}
	return types.NewRefValMap(types.DefaultTypeAdapter, members)
}
