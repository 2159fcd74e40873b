package setting

import (
	"fmt"
	"path/filepath"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// maxJSONBytes and maxJSONDepth stop YAML anchors that expand exponentially or refer to themselves.
const maxJSONBytes, maxJSONDepth = 4 << 20, 200

// IsText reports whether the value is a YAML string.
func (v Value) IsText() bool { return v.node.ShortTag() == "!!str" }

// Path parses a file name. A relative one is resolved against the folder of the config file.
func (v Value) Path() (string, error) {
	name, err := v.Text("the name of a file")
	if err != nil || filepath.IsAbs(name) {
		return name, err
	}
	return filepath.Join(filepath.Dir(v.file), name), nil
}

// File is the name of the config file.
func (v Value) File() string { return v.file }

// JSON encodes the value as JSON, preserving the order of keys and the spelling of numbers.
func (v Value) JSON() ([]byte, error) { return v.appendJSON(nil, 0) }

func (v Value) appendJSON(out []byte, depth int) ([]byte, error) {
	if len(out) > maxJSONBytes || depth > maxJSONDepth {
		return nil, fmt.Errorf("%s:%d: the value is too large or too deep, with its anchors filled in", v.file, v.line)
	}
	switch v.node.ShortTag() {
	case "!!map":
		members, err := v.Members()
		if err != nil {
			return nil, err
		}
		return v.appendParts(append(out, '{'), members, '}', depth)
	case "!!seq":
		items, err := v.Items("[1, 2]")
		if err != nil {
			return nil, err
		}
		return v.appendParts(append(out, '['), items, ']', depth)
	case "!!null":
		return append(out, "null"...), nil
	case "!!bool":
		value, err := v.Bool()
		return fmt.Append(out, value), err
	case "!!int", "!!float":
		if !jsontext.Value(v.node.Value).IsValid() {
			return nil, v.MustBe("a number as JSON writes it, or a text in quotes")
		}
		return append(out, v.node.Value...), nil
	}
	return jsontext.AppendQuote(out, v.node.Value)
}

func (v Value) appendParts(out []byte, parts []Value, closing byte, depth int) (_ []byte, err error) {
	for i, part := range parts {
		if i > 0 {
			out = append(out, ',')
		}
		if v.node.Kind == yaml.MappingNode {
			out, _ = jsontext.AppendQuote(out, part.Name) // YAML has only valid text.
			out = append(out, ':')
		}
		if out, err = part.appendJSON(out, depth+1); err != nil {
			return nil, err
		}
	}
	return append(out, closing), nil
}
