package sdkgen

import (
	"fmt"
	"slices"
	"strings"
)

// pythonStyle is what tells the synchronous client from the asynchronous one.
type pythonStyle struct{ prefix, async, await string }

func (a *api) pythonOperations() string {
	var b strings.Builder
	fmt.Fprintf(&b, `# %s

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Unpack

from . import models as m
from ._call import Call, route
from ._pages import AsyncPages, Pages
from ._transport import AsyncTransport, Transport
`, banner)
	for _, style := range []pythonStyle{{}, {"Async", "async ", "await "}} {
		for _, c := range a.classes {
			fmt.Fprintf(&b, "\n\nclass %s%s:\n    def __init__(self, transport: %[1]sTransport) -> None:\n", style.prefix, c.name)
			b.WriteString("        self._transport = transport\n")
			for _, op := range c.operations {
				a.writePythonMethod(&b, op, style)
			}
		}
	}
	return b.String()
}

func (a *api) writePythonMethod(b *strings.Builder, op operation, style pythonStyle) {
	received, call := python[response].inOtherFile(), pythonCall(op)
	result, statement := "None", fmt.Sprintf("%sself._transport.send(%s, None)", style.await, call)
	if op.item != nil {
		page := a.typeOf(received, op.result)
		result = fmt.Sprintf("%sPages[%s, %s]", style.prefix, a.typeOf(received, op.item), page)
		statement, style.async = fmt.Sprintf("return %sPages(self._transport, %s, %s)", style.prefix, call, page), ""
	} else if op.result != nil {
		result = a.typeOf(received, op.result)
		statement = fmt.Sprintf("return %sself._transport.send(%s, %s)", style.await, call, result)
	}
	fmt.Fprintf(b, "\n    %sdef %s(%s) -> %s:\n%s        %s\n",
		style.async, pythonName(op.id), a.pythonParameters(op), result, docstring("        ", op.doc), statement)
}

// pythonParameters takes the path's values by position, and the query and the body's fields by keyword.
func (a *api) pythonParameters(op operation) string {
	sent := python[request].inOtherFile()
	parameters, keywords := []string{"self"}, []string{"*"}
	for _, name := range op.pathNames {
		parameters = append(parameters, pythonName(name)+": str")
	}
	for _, f := range op.query {
		kind := a.fieldType(sent, f)
		if !f.Required {
			kind = union(kind, "None") + " = None"
		}
		keywords = append(keywords, pythonName(f.Name)+": "+kind)
	}
	if op.idempotent {
		keywords = append(keywords, "idempotency_key: str | None = None")
	}
	var rest []string
	if op.body != nil {
		fields := a.resolve(op.body).Properties
		if slices.ContainsFunc(op.pathNames, func(name string) bool { return fields[name] != nil }) {
			parameters = append(parameters, "/")
		}
		if op.body.Ref == "" || fields["body"] != nil {
			parameters = append(parameters, "body: "+a.typeOf(sent, op.body))
		} else {
			rest = []string{"**body: Unpack[" + a.typeOf(sent, op.body) + "]"}
		}
	}
	if len(keywords) == 1 {
		keywords = nil
	}
	return strings.Join(slices.Concat(parameters, keywords, rest), ", ")
}

func pythonCall(op operation) string {
	path := fmt.Sprintf("%q", placeholders.ReplaceAllString(op.path, "{}"))
	for _, name := range op.pathNames {
		path += ", " + pythonName(name)
	}
	call := fmt.Sprintf("Call(%q, route(%s)", op.method, path)
	var query []string
	for _, f := range op.query {
		query = append(query, fmt.Sprintf("%q: %s", f.Name, pythonName(f.Name)))
	}
	if len(query) > 0 {
		call += ", query={" + strings.Join(query, ", ") + "}"
	}
	if op.body != nil {
		call += ", body=body"
	}
	if op.idempotent {
		return call + ").with_idempotency_key(idempotency_key)"
	} else if op.repeatable {
		call += ", repeatable=True"
	}
	return call + ")"
}
