package sdkgen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var pythonScalars = map[string]string{"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}

var python = [...]spelling{
	request: {
		direction: request, scalars: pythonScalars, anything: "object", time: "datetime | str", model: "%s",
		list: "Sequence[%s]", stringList: "list[str]", dictionary: "Mapping[str, %s]", enum: "Literal[%s]", enumSeparator: ", ",
	},
	response: {
		direction: response, scalars: pythonScalars, anything: "Any", time: "datetime", model: "%s",
		list: "list[%s]", stringList: "list[str]", dictionary: "dict[str, %s]", enum: "Literal[%s] | str", enumSeparator: ", ",
	},
}

// pythonReserved has the keywords, and the names that the generated code itself needs.
var pythonReserved = strings.Fields(`and as assert async await break class continue def del elif else except finally for from global
	if import in is lambda nonlocal not or pass raise return try while with yield bool dataclasses datetime dict float int list m self str`)

// secretFields stay out of a model's repr, because that gets logged.
var secretFields = []string{"secret", "pull_token", "key"}

var wordStarts = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func pythonName(name string) string {
	name = strings.ToLower(wordStarts.ReplaceAllString(name, "${1}_$2"))
	if slices.Contains(pythonReserved, name) {
		return name + "_"
	}
	return name
}

func docstring(indent, text string) string {
	if text == "" {
		return ""
	}
	return indent + `"""` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(oneLine(text)) + `"""` + "\n"
}

func (a *api) pythonModels() string {
	var b strings.Builder
	fmt.Fprintf(&b, `# %s
"""The API's types. A request is a TypedDict, and a response is a dataclass."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, NotRequired, TypedDict
`, banner)
	for _, m := range a.models() {
		if m.direction == request {
			a.writeTypedDict(&b, m)
		} else {
			a.writeDataclass(&b, m)
		}
	}
	return b.String()
}

func (a *api) writeTypedDict(b *strings.Builder, m model) {
	var asClass, asCall strings.Builder
	for _, f := range m.fields() {
		kind := a.fieldType(python[request], f)
		if !f.Required {
			kind = "NotRequired[" + kind + "]"
		}
		fmt.Fprintf(&asClass, "    %s: %s\n%s", f.Name, kind, docstring("    ", f.Schema.Description))
		fmt.Fprintf(&asCall, "    %q: %q,\n", f.Name, kind)
	}
	// A class cannot be empty, or have a field that is named like a keyword.
	if asClass.Len() == 0 || slices.ContainsFunc(m.fields(), func(f field) bool { return pythonName(f.Name) != f.Name }) {
		fmt.Fprintf(b, "\n\n%s = TypedDict(%[1]q, {\n%s})\n", m.name, &asCall)
	} else {
		fmt.Fprintf(b, "\n\nclass %s(TypedDict):\n%s", m.name, &asClass)
	}
}

func (a *api) writeDataclass(b *strings.Builder, m model) {
	fmt.Fprintf(b, "\n\n@dataclasses.dataclass(frozen=True, kw_only=True)\nclass %s:\n", m.name)
	for _, f := range m.fields() {
		kind, value, hidden := a.fieldType(python[response], f), "", " = dataclasses.field(repr=False)"
		if !f.Required {
			kind, value, hidden = union(kind, "None"), " = None", " = dataclasses.field(default=None, repr=False)"
		}
		if slices.Contains(secretFields, f.Name) || m.name == "PortalLink" && f.Name == "url" {
			value = hidden
		}
		fmt.Fprintf(b, "    %s: %s%s\n%s", pythonName(f.Name), kind, value, docstring("    ", f.Schema.Description))
	}
	if len(m.Properties) == 0 {
		b.WriteString("    pass\n")
	}
}
