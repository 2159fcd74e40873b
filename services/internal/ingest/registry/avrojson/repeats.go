package avrojson

import (
	"encoding/json"
	"fmt"
	"strings"
)

// definitions has the outline of each named type of a schema and its references. Avro's tools write a shared type out in
// every schema that uses it, but the parser takes only one definition.
type definitions map[string]string

// withoutRepeats replaces each definition that has been seen with its name.
func (d definitions) withoutRepeats(schema string) (string, error) {
	var tree any
	in := json.NewDecoder(strings.NewReader(schema))
	in.UseNumber()
	if err := in.Decode(&tree); err != nil {
		return "", err
	}
	tree, _, err := d.visit(tree, "")
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(tree)
	return string(text), err
}

// visit also returns the type's outline: all that decides how it is read, with named types as their full names.
func (d definitions) visit(t any, namespace string) (_ any, outline string, err error) {
	switch t := t.(type) {
	case string:
		if _, isBuiltIn := kinds[t]; !isBuiltIn {
			return t, fullName(t, namespace), nil
		}
		return t, t, nil
	case []any:
		for i := range t {
			var part string
			if t[i], part, err = d.visit(t[i], namespace); err != nil {
				return nil, "", err
			}
			outline += part + ","
		}
		return t, "[" + outline + "]", nil
	case map[string]any:
		return d.visitObject(t, namespace)
	}
	return t, "", nil
}

// visitObject takes a type, or a record's field.
func (d definitions) visitObject(t map[string]any, namespace string) (_ any, outline string, err error) {
	name, _ := t["name"].(string)
	kind, _ := t["type"].(string)
	isNamed := kind == "record" || kind == "error" || kind == "enum" || kind == "fixed"
	if isNamed {
		if own, ok := t["namespace"].(string); ok {
			namespace = own
		}
		name = fullName(name, namespace)
		namespace = namespaceOf(name)
	}
	outline = fmt.Sprintf("%q %v %v %v %v", name, t["symbols"], t["size"], t[logicalTypeAttribute], t["scale"])
	for _, key := range []string{"type", "items", "values", "fields"} {
		if inner, ok := t[key]; ok {
			var part string
			if t[key], part, err = d.visit(inner, namespace); err != nil {
				return nil, "", err
			}
			outline += "(" + part + ")"
		}
	}
	switch earlier, isRepeat := d[name]; {
	case !isNamed:
		return t, outline, nil
	case !isRepeat:
		d[name] = outline
		return t, name, nil
	case earlier != outline:
		return nil, "", fmt.Errorf("it and its references define the type %q in two ways", name)
	}
	return name, name, nil
}
