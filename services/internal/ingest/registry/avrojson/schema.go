// Package avrojson converts Avro's binary encoding to the JSON that a partner would expect.
package avrojson

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/twmb/avro"

	"github.com/hookferry/hookferry/services/internal/ingest/debezium"
	"github.com/hookferry/hookferry/services/internal/ingest/scalar"
)

// kind says how a value is read and written.
type kind uint8

const (
	kindNull kind = iota
	kindBoolean
	kindInt
	kindLong
	kindFloat
	kindDouble
	kindString
	kindBytes
	kindEnum
	kindRecord
	kindArray
	kindMap
	kindUnion
	kindDate
	kindTimeOfDay
	kindTimestamp
	kindLocalTimestamp
	kindDecimal
	kindBigDecimal
	kindVariableScaleDecimal
	kindUUID
	kindDuration
	kindConnectTime
	kindJSON
)

var kinds = map[string]kind{
	"null": kindNull, "boolean": kindBoolean, "int": kindInt, "long": kindLong, "float": kindFloat, "double": kindDouble,
	"string": kindString, "bytes": kindBytes, "fixed": kindBytes, "enum": kindEnum, "record": kindRecord, "error": kindRecord,
	"array": kindArray, "map": kindMap, "union": kindUnion,
}

// node is one type of a schema, ready for decoding.
type node struct {
	kind kind
	// fixed is true if the bytes have the length size, and not one of their own.
	fixed       bool
	size, scale int64
	unit        time.Duration
	connectTime func(out []byte, n int64) []byte
	fields      []field
	// parts are a union's branches, or the one type of the items of an array or a map.
	parts []*node
	// symbols are an enum's, in quotes.
	symbols []string
}

type field struct {
	name string
	// label is the JSON before the value: a comma if needed, the name and a colon.
	label string
	node  *node
}

// Schema is a compiled writer schema. It is safe for concurrent use.
type Schema struct {
	root *node
	// onlyBytes is true if the whole value is of the type bytes.
	onlyBytes bool
	// labels is the length of all fields' labels, and memory what the nodes take.
	labels, memory int
	defaults       debezium.Defaults
}

// Memory estimates the bytes that the schema takes, with what the allocator rounds up.
func (s *Schema) Memory() int { return s.memory*5/4 + 2*s.labels }

// Compile prepares a schema. references are the schemas whose types it names, each after those that it needs itself.
func Compile(text string, references ...string) (*Schema, error) {
	var cache avro.SchemaCache
	var parsed *avro.Schema
	seen := definitions{}
	for _, each := range append(slices.Clone(references), text) {
		relaxed, err := relax(each)
		if err == nil && len(references) > 0 {
			relaxed, err = seen.withoutRepeats(relaxed)
		}
		if err != nil {
			return nil, err
		}
		// Registries accept names that the specification does not, such as those with a hyphen.
		if parsed, err = cache.Parse(relaxed, avro.WithLaxNames(nil)); err != nil {
			return nil, err
		}
	}
	tree := parsed.Root()
	c := compiler{named: map[string]*node{}, schema: &Schema{onlyBytes: tree.Type == "bytes"}}
	c.schema.findDefaults(tree)
	root, err := c.compile(tree, "")
	c.schema.root = root
	return c.schema, err
}

type compiler struct {
	named  map[string]*node
	schema *Schema
}

func (c *compiler) compile(from *avro.SchemaNode, namespace string) (*node, error) {
	kind, isDefinition := kinds[from.Type]
	if !isDefinition {
		return c.find(from.Type, namespace)
	}
	n := &node{kind: kind, fixed: from.Type == "fixed", size: int64(from.Size)}
	c.schema.memory += int(unsafe.Sizeof(*n))
	if kind == kindRecord || kind == kindEnum || n.fixed {
		name := fullName(from.Name, from.Namespace)
		c.named[name] = n
		namespace = namespaceOf(name)
	}
	if err := c.compileParts(n, from, namespace); err != nil {
		return nil, err
	}
	n.setLogicalType(from)
	return n, nil
}

func (c *compiler) compileParts(n *node, from *avro.SchemaNode, namespace string) error {
	var parts []avro.SchemaNode
	switch n.kind {
	case kindRecord:
		return c.compileFields(n, from.Fields, namespace)
	case kindEnum:
		for _, symbol := range from.Symbols {
			n.symbols = append(n.symbols, scalar.Name(symbol))
			c.schema.memory += int(unsafe.Sizeof(symbol)) + len(symbol)
		}
	case kindArray:
		parts = []avro.SchemaNode{*from.Items}
	case kindMap:
		parts = []avro.SchemaNode{*from.Values}
	case kindUnion:
		parts = from.Branches
	}
	for i := range parts {
		part, err := c.compile(&parts[i], namespace)
		if err != nil {
			return err
		}
		n.parts = append(n.parts, part)
	}
	return nil
}

func (c *compiler) compileFields(n *node, fields []avro.SchemaField, namespace string) (err error) {
	n.fields = make([]field, len(fields))
	for i := range fields {
		f := &n.fields[i]
		f.name, f.label = strings.Clone(fields[i].Name), scalar.Name(fields[i].Name)+":"
		if i > 0 {
			f.label = "," + f.label
		}
		c.schema.labels += len(f.label)
		c.schema.memory += int(unsafe.Sizeof(*f))
		if f.node, err = c.compile(&fields[i].Type, namespace); err != nil {
			return err
		}
	}
	return nil
}

func (c *compiler) find(name, namespace string) (*node, error) {
	for _, candidate := range []string{fullName(name, namespace), name} {
		if n := c.named[candidate]; n != nil {
			return n, nil
		}
	}
	return nil, fmt.Errorf("the type %q is not defined", name)
}

func fullName(name, namespace string) string {
	if namespace == "" || strings.Contains(name, ".") {
		return strings.TrimPrefix(name, ".")
	}
	return namespace + "." + name
}

func namespaceOf(fullName string) string {
	return fullName[:max(strings.LastIndexByte(fullName, '.'), 0)]
}
