package sdkgen

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// document is the part of OpenAPI 3.1 that the API uses.
type document struct {
	Paths      map[string]map[string]route
	Components struct{ Schemas map[string]*schema }
}

type route struct {
	OperationID, Summary, Description string
	Parameters                        []field
	RequestBody                       *content
	Responses                         map[string]content
}

type content struct {
	Required bool
	Content  map[string]struct{ Schema *schema }
}

// field is a parameter, or a property of an object.
type field struct {
	Name, In string
	Required bool
	Schema   *schema
}

type schema struct {
	Ref                 string `json:"$ref"`
	Type                typeNames
	Format, Description string
	Enum                []json.RawMessage
	OneOf, AnyOf        []*schema
	Items               *schema
	Properties          map[string]*schema
	Required            []string
	Values              mapValues `json:"additionalProperties"`
}

// name is empty unless s is a reference.
func (s *schema) name() string { return strings.TrimPrefix(s.Ref, "#/components/schemas/") }

func (s *schema) fields() (all []field) {
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		all = append(all, field{Name: name, Required: slices.Contains(s.Required, name), Schema: s.Properties[name]})
	}
	return all
}

// typeNames is written as one name, or as a list.
type typeNames []string

func (t *typeNames) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]string)(t))
}

// mapValues has no schema if additionalProperties is true or false.
type mapValues struct{ schema *schema }

func (m *mapValues) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return nil
	}
	return json.Unmarshal(text, &m.schema)
}
