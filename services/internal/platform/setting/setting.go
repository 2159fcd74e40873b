// Package setting reads a YAML file so that each error names the file, the line and the key.
package setting

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Value is a part of the file, with its place there for error messages.
type Value struct {
	file         string
	line, column int
	// key is the whole path, such as profiles.acme.timeout, and Name its last part.
	key, Name string
	node      *yaml.Node
}

// ReadFile returns the root of a file. It is null if the file, or its name, is empty.
func ReadFile(file string) (Value, error) {
	if file == "" {
		return Parse(file, nil)
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return Value{}, fmt.Errorf("read the config file: %w", err)
	}
	return Parse(file, content)
}

// Parse is ReadFile for content that is at hand.
func Parse(file string, content []byte) (Value, error) {
	root := Value{file: file, line: 1, node: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}}
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return root, fmt.Errorf("%s: not valid YAML: %s", file, yamlCause(err))
		}
		next := Value{file: file, line: document.Line, node: document.Content[0]}
		if next.IsNull() {
			continue
		}
		if !root.IsNull() {
			return root, next.Errorf("a second YAML document starts here; put all settings in one")
		}
		root = next
	}
}

func yamlCause(err error) string { return strings.TrimPrefix(err.Error(), "yaml: ") }

// Errorf is an error at this place of the file.
func (s Value) Errorf(format string, args ...any) error {
	cause := fmt.Sprintf(format, args...)
	if s.key == "" {
		return fmt.Errorf("%s:%d: %s", s.file, s.line, cause)
	}
	return fmt.Errorf("%s:%d: %s: %s", s.file, s.line, s.key, cause)
}

// MustBe is the error for a value that is not what its key takes.
func (s Value) MustBe(wanted string) error {
	found := fmt.Sprintf("%q", s.node.Value)
	switch {
	case s.IsNull():
		found = "empty"
	case s.node.Kind == yaml.MappingNode:
		found = "a mapping"
	case s.node.Kind == yaml.SequenceNode:
		found = "a list"
	}
	return s.Errorf("must be %s, but is %s", wanted, found)
}

// IsNull reports whether nothing was written after the key.
func (s Value) IsNull() bool { return s.node.ShortTag() == "!!null" }

// IsMapping reports whether the value has keys of its own.
func (s Value) IsMapping() bool { return s.node.Kind == yaml.MappingNode }

// Text returns a single value as it was written, whatever type YAML gives it.
func (s Value) Text(wanted string) (string, error) {
	if s.node.Kind != yaml.ScalarNode || s.IsNull() {
		return "", s.MustBe(wanted)
	}
	return s.node.Value, nil
}

// Scalar is Text for a caller that goes on to refuse what it cannot parse.
func (s Value) Scalar() string { return s.node.Value }

// Bool takes true or false.
func (s Value) Bool() (bool, error) {
	var value bool
	if s.IsNull() || s.node.Decode(&value) != nil {
		return false, s.MustBe("true or false, without quotes")
	}
	return value, nil
}

// Choice takes one of the given words.
func Choice[T ~string](s Value, choices ...T) (T, error) {
	if chosen := T(s.node.Value); slices.Contains(choices, chosen) {
		return chosen, nil
	}
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return "", s.MustBe("one of " + strings.Join(words, ", "))
}

// Items returns the elements of a list.
func (s Value) Items(example string) ([]Value, error) {
	if s.node.Kind != yaml.SequenceNode {
		return nil, s.MustBe("a list such as " + example + ", or [] for none")
	}
	items := make([]Value, len(s.node.Content))
	for i, node := range s.node.Content {
		items[i] = Value{file: s.file, line: node.Line, key: fmt.Sprintf("%s[%d]", s.key, i), node: followAlias(node)}
	}
	return items, nil
}

// Members returns the entries of a mapping in the file's order. Null has none.
func (s Value) Members() ([]Value, error) {
	if s.IsNull() {
		return nil, nil
	}
	if !s.IsMapping() {
		return nil, s.MustBe(`a mapping of "key: value" lines`)
	}
	byName := map[string]Value{}
	for pair := range slices.Chunk(s.node.Content, 2) {
		member := s.member(followAlias(pair[0]).Value, pair[0].Line, pair[1])
		if first, repeated := byName[member.Name]; repeated {
			return nil, member.Errorf("is set twice; the first is on line %d", first.line)
		}
		byName[member.Name] = member
	}
	if err := s.expandMerge(byName); err != nil {
		return nil, err
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b Value) int {
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.column, b.column), cmp.Compare(a.Name, b.Name))
	}), nil
}

// expandMerge replaces a "<<: *anchor" entry with the entries that it brings in.
func (s Value) expandMerge(byName map[string]Value) error {
	merge, ok := byName["<<"]
	if !ok {
		return nil
	}
	delete(byName, "<<")
	var merged map[string]yaml.Node
	if err := s.node.Decode(&merged); err != nil {
		return merge.Errorf("%s", yamlCause(err))
	}
	for name, node := range merged {
		if _, own := byName[name]; !own {
			byName[name] = s.member(name, node.Line, &node)
		}
	}
	return nil
}

func (s Value) member(name string, line int, node *yaml.Node) Value {
	key := name
	if s.key != "" {
		key = s.key + "." + name
	}
	return Value{file: s.file, line: line, column: node.Column, key: key, Name: name, node: followAlias(node)}
}

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
