package setting

import (
	"fmt"
	"path/filepath"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// maxJSONBytes ends the expansion of anchors that refer to each other, and maxJSONDepth that of one that refers to itself.
const maxJSONBytes, maxJSONDepth = 4 << 20, 200

// IsText reports whether YAML takes the value for a string.
func (s Value) IsText() bool { return s.node.ShortTag() == "!!str" }

// Path takes the name of a file, which is relative to the folder of the config file.
func (s Value) Path() (string, error) {
	name, err := s.Text("the name of a file")
	if err != nil || filepath.IsAbs(name) {
		return name, err
	}
	return filepath.Join(filepath.Dir(s.file), name), nil
}

// File is the name of the config file.
func (s Value) File() string { return s.file }

// JSON writes the value as JSON, with its keys in their order and its numbers as they are spelled.
func (s Value) JSON() ([]byte, error) { return s.appendJSON(nil, 0) }

func (s Value) appendJSON(out []byte, depth int) ([]byte, error) {
	if len(out) > maxJSONBytes || depth > maxJSONDepth {
		return nil, fmt.Errorf("%s:%d: the value is too large or too deep, with its anchors filled in", s.file, s.line)
	}
	switch s.node.ShortTag() {
	case "!!map":
		members, err := s.Members()
		if err != nil {
			return nil, err
		}
		return s.appendParts(append(out, '{'), members, '}', depth)
	case "!!seq":
		items, err := s.Items("[1, 2]")
		if err != nil {
			return nil, err
		}
		return s.appendParts(append(out, '['), items, ']', depth)
	case "!!null":
		return append(out, "null"...), nil
	case "!!bool":
		value, err := s.Bool()
		return fmt.Append(out, value), err
	case "!!int", "!!float":
		if !jsontext.Value(s.node.Value).IsValid() {
			return nil, s.MustBe("a number as JSON writes it, or a text in quotes")
		}
		return append(out, s.node.Value...), nil
	}
	return jsontext.AppendQuote(out, s.node.Value)
}

func (s Value) appendParts(out []byte, parts []Value, closing byte, depth int) (_ []byte, err error) {
	for i, part := range parts {
		if i > 0 {
			out = append(out, ',')
		}
		if s.node.Kind == yaml.MappingNode {
			out, _ = jsontext.AppendQuote(out, part.Name) // YAML has only valid text.
			out = append(out, ':')
		}
		if out, err = part.appendJSON(out, depth+1); err != nil {
			return nil, err
		}
	}
	return append(out, closing), nil
}
