package profile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// setting is a value of the YAML file, with its place there for error messages.
type setting struct {
	file string
	line int
	// key is the whole path, such as profiles.acme.timeout, and name its last part.
	key, name string
	node      *yaml.Node
}

// parseYAML returns the root of a file, which is null if the file is empty.
func parseYAML(file string, content []byte) (setting, error) {
	root := setting{file: file, line: 1, node: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}}
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return root, fmt.Errorf("%s: not valid YAML: %s", file, yamlCause(err))
		}
		next := setting{file: file, line: document.Line, node: document.Content[0]}
		if next.isNull() {
			continue
		}
		if !root.isNull() {
			return root, next.errorf("a second YAML document starts here; put all settings in one")
		}
		root = next
	}
}

func yamlCause(err error) string { return strings.TrimPrefix(err.Error(), "yaml: ") }

func (s setting) errorf(format string, args ...any) error {
	cause := fmt.Sprintf(format, args...)
	if s.key == "" {
		return fmt.Errorf("%s:%d: %s", s.file, s.line, cause)
	}
	return fmt.Errorf("%s:%d: %s: %s", s.file, s.line, s.key, cause)
}

// mustBe is the error for a value that is not what its key takes.
func (s setting) mustBe(wanted string) error {
	found := fmt.Sprintf("%q", s.node.Value)
	switch {
	case s.isNull():
		found = "empty"
	case s.node.Kind == yaml.MappingNode:
		found = "a mapping"
	case s.node.Kind == yaml.SequenceNode:
		found = "a list"
	}
	return s.errorf("must be %s, but is %s", wanted, found)
}

func (s setting) isNull() bool { return s.node.ShortTag() == "!!null" }

func (s setting) isMapping() bool { return s.node.Kind == yaml.MappingNode }

// text returns a single value as it was written, whatever type YAML gives it.
func (s setting) text(wanted string) (string, error) {
	if s.node.Kind != yaml.ScalarNode || s.isNull() {
		return "", s.mustBe(wanted)
	}
	return s.node.Value, nil
}

// items returns the elements of a list.
func (s setting) items(example string) ([]setting, error) {
	if s.node.Kind != yaml.SequenceNode {
		return nil, s.mustBe("a list such as " + example + ", or [] for none")
	}
	items := make([]setting, len(s.node.Content))
	for i, node := range s.node.Content {
		items[i] = setting{file: s.file, line: node.Line, key: fmt.Sprintf("%s[%d]", s.key, i), node: followAlias(node)}
	}
	return items, nil
}

// members returns the entries of a mapping in the file's order. Null has none.
func (s setting) members() ([]setting, error) {
	if s.isNull() {
		return nil, nil
	}
	if !s.isMapping() {
		return nil, s.mustBe(`a mapping of "key: value" lines`)
	}
	byName := map[string]setting{}
	for pair := range slices.Chunk(s.node.Content, 2) {
		member := s.member(followAlias(pair[0]).Value, pair[0].Line, pair[1])
		if first, repeated := byName[member.name]; repeated {
			return nil, member.errorf("is set twice; the first is on line %d", first.line)
		}
		byName[member.name] = member
	}
	if err := s.expandMerge(byName); err != nil {
		return nil, err
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b setting) int {
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.name, b.name))
	}), nil
}

// expandMerge replaces a "<<: *anchor" entry with the entries that it brings in.
func (s setting) expandMerge(byName map[string]setting) error {
	merge, ok := byName["<<"]
	if !ok {
		return nil
	}
	delete(byName, "<<")
	var merged map[string]yaml.Node
	if err := s.node.Decode(&merged); err != nil {
		return merge.errorf("%s", yamlCause(err))
	}
	for name, node := range merged {
		if _, own := byName[name]; !own {
			byName[name] = s.member(name, node.Line, &node)
		}
	}
	return nil
}

func (s setting) member(name string, line int, node *yaml.Node) setting {
	key := name
	if s.key != "" {
		key = s.key + "." + name
	}
	return setting{file: s.file, line: line, key: key, name: name, node: followAlias(node)}
}

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
