// Package sdkgen writes the types and the methods of the SDKs in sdk/ from the OpenAPI document. A method only describes its
// request: sending, paging and retrying are written by hand in each SDK.
package sdkgen

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const banner = "Code generated from the OpenAPI document by make generate. DO NOT EDIT."

// Generate returns the content of each generated file, by its path under sdk/.
func Generate(openAPI []byte) (map[string]string, error) {
	var d document
	if err := json.Unmarshal(openAPI, &d); err != nil {
		return nil, fmt.Errorf("read the OpenAPI document: %w", err)
	}
	a, err := newAPI(d)
	if err != nil {
		return nil, err
	}
	return map[string]string{
		"typescript/src/generated/models.ts":     a.typeScriptModels(),
		"typescript/src/generated/operations.ts": a.typeScriptOperations(),
		"python/src/hookferry/models.py":         a.pythonModels(),
		"python/src/hookferry/_operations.py":    a.pythonOperations(),
	}, nil
}

// direction says whether a value is sent or received. What is received must leave room for a newer server.
type direction int

const (
	request direction = iota
	response
)

// api is what both SDKs are generated from.
type api struct {
	schemas map[string]*schema
	// used has the names of the schemas that go in each direction.
	used [2]map[string]bool
	// classes has the operations that take an API key, and then those that take a pull token.
	classes [2]class
}

type class struct {
	name       string
	operations []operation
}

func newAPI(d document) (*api, error) {
	a := &api{schemas: d.Components.Schemas, used: [2]map[string]bool{{}, {}}, classes: [2]class{{name: "Operations"}, {name: "PullOperations"}}}
	for _, path := range slices.Sorted(maps.Keys(d.Paths)) {
		for _, method := range slices.Sorted(maps.Keys(d.Paths[path])) {
			op, err := a.newOperation(strings.ToUpper(method), path, d.Paths[path][method])
			if err != nil {
				return nil, fmt.Errorf("%s %s: %w", strings.ToUpper(method), path, err)
			}
			c := &a.classes[0]
			if strings.HasPrefix(path, "/v1/pull/") {
				c = &a.classes[1]
			}
			c.operations = append(c.operations, op)
			a.markUsed(op.body, request)
			a.markUsed(op.result, response)
		}
	}
	return a, nil
}

func (a *api) markUsed(s *schema, d direction) {
	if s == nil || a.used[d][s.name()] {
		return
	}
	if s.Ref != "" {
		a.used[d][s.name()] = true
		s = a.resolve(s)
	}
	for _, inner := range slices.Concat(s.OneOf, s.AnyOf, slices.Collect(maps.Values(s.Properties)), []*schema{s.Items, s.Values.schema}) {
		a.markUsed(inner, d)
	}
}

func (a *api) resolve(s *schema) *schema {
	if s.Ref != "" {
		return a.schemas[s.name()]
	}
	return s
}

// model is a named type.
type model struct {
	*schema
	name      string
	direction direction
}

// models returns the types of requests, and then those of responses.
func (a *api) models() (all []model) {
	for _, d := range []direction{request, response} {
		for _, name := range slices.Sorted(maps.Keys(a.used[d])) {
			all = append(all, model{a.schemas[name], a.modelName(name, d), d})
		}
	}
	return all
}

// modelName tells the two types of a schema apart, if it goes in both directions.
func (a *api) modelName(name string, d direction) string {
	if d == request && a.used[response][name] {
		return name + "Input"
	}
	return name
}
