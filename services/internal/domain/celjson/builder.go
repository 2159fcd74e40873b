package celjson

import (
	"fmt"
	"iter"
	"slices"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// Builder makes a map that lists its members in the order in which they were first set. The zero value is ready.
type Builder struct {
	named object
	// other takes over once a key is not a text.
	other *keyedMap
}

// Grow makes room for count more members.
func (b *Builder) Grow(count int) { b.named.members = slices.Grow(b.named.members, count) }

// Set adds a member, or replaces its value. The key must be a plain scalar other than bytes.
func (b *Builder) Set(key, value ref.Val) {
	name, isText := key.(types.String)
	if !isText && b.other == nil {
		b.other = &keyedMap{members: map[ref.Val]ref.Val{}}
		for _, member := range b.named.members {
			b.other.set(types.String(member.name), member.value)
		}
	}
	if b.other != nil {
		b.other.set(key, value)
	} else if member := b.named.find(string(name)); member != nil {
		member.value = value
	} else {
		b.named.add(Node{name: string(name), value: value})
	}
}

// Object returns the map. Do not call Set afterwards.
func (b *Builder) Object() traits.Mapper {
	if b.other == nil {
		return new(b.named)
	}
	b.other.Mapper = types.NewRefValMap(types.DefaultTypeAdapter, b.other.members)
	return b.other
}

// keyedMap is a map with keys of any kind, which JSON does not have. CEL's own map compares them.
type keyedMap struct {
	traits.Mapper
	members map[ref.Val]ref.Val
	keys    []ref.Val
}

func (m *keyedMap) set(key, value ref.Val) {
	if _, has := m.members[key]; !has {
		m.keys = append(m.keys, key)
	}
	m.members[key] = value
}

// Contains keeps bytes from CEL's map, which panics on them.
func (m *keyedMap) Contains(key ref.Val) ref.Val {
	if _, isBytes := key.(types.Bytes); isBytes {
		return types.False
	}
	return m.Mapper.Contains(key)
}

func (m *keyedMap) Iterator() traits.Iterator {
	return types.NewRefValList(types.DefaultTypeAdapter, m.keys).Iterator()
}

func (m *keyedMap) String() string { return fmt.Sprint(m.Mapper) }

// Members lists a map's members in order, with each key as a text.
func Members(m traits.Mapper) iter.Seq2[string, ref.Val] {
	return func(yield func(string, ref.Val) bool) {
		if o, isObject := m.(*object); isObject {
			for i := 0; i < len(o.members) && yield(o.members[i].name, o.members[i].Value()); i++ {
			}
			return
		}
		for keys := m.Iterator(); keys.HasNext() == types.True; {
			if key := keys.Next(); !yield(fmt.Sprint(key.Value()), m.Get(key)) {
				return
			}
		}
	}
}
