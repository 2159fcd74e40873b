package sdkgen

import (
	"fmt"
	"slices"
	"strings"
)

var typeScriptScalars = map[string]string{"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}

var typeScript = [...]spelling{
	request: {
		direction: request, scalars: typeScriptScalars, anything: "unknown", time: "Date | string", model: "%s",
		list: "ReadonlyArray<%s>", stringList: "readonly string[]", dictionary: "Record<string, %s>", enum: "%s", enumSeparator: " | ",
	},
	response: {
		direction: response, scalars: typeScriptScalars, anything: "Json", time: "string", model: "%s",
		// The intersection admits any string, and editors still suggest the known ones.
		list: "Array<%s>", stringList: "string[]", dictionary: "Record<string, %s>", enum: "%s | (string & {})", enumSeparator: " | ",
	},
}

func (a *api) typeScriptModels() string {
	var b strings.Builder
	fmt.Fprintf(&b, "// %s\n\nimport type { Json } from \"../json.js\";\n", banner)
	for _, m := range a.models() {
		a.writeInterface(&b, m.name, m.Description, m.fields(), m.direction)
	}
	for _, c := range a.classes {
		for _, op := range c.operations {
			if len(op.query) > 0 {
				a.writeInterface(&b, queryName(op), "", op.query, request)
			}
		}
	}
	return b.String()
}

func queryName(op operation) string { return strings.ToUpper(op.id[:1]) + op.id[1:] + "Query" }

func (a *api) writeInterface(b *strings.Builder, name, doc string, fields []field, d direction) {
	fmt.Fprintf(b, "\n%sexport interface %s {\n", jsDoc("", doc), name)
	for _, f := range fields {
		mark, kind := "", a.fieldType(typeScript[d], f)
		if !f.Required {
			mark = "?"
			if d == request {
				kind += " | undefined"
			}
		}
		fmt.Fprintf(b, "%s  %s%s: %s;\n", jsDoc("  ", f.Schema.Description), f.Name, mark, kind)
	}
	b.WriteString("}\n")
}

func jsDoc(indent, text string) string {
	if text == "" {
		return ""
	}
	return indent + "/** " + strings.ReplaceAll(oneLine(text), "*/", `*\/`) + " */\n"
}

func (a *api) typeScriptOperations() string {
	var b strings.Builder
	fmt.Fprintf(&b, `// %s

import { route } from "../call.js";
import { Pages } from "../pages.js";
import type { CallOptions, IdempotentCallOptions, Transport } from "../transport.js";
import type * as m from "./models.js";
`, banner)
	for _, c := range a.classes {
		fmt.Fprintf(&b, "\nexport class %s {\n  readonly #transport: Transport;\n\n", c.name)
		b.WriteString("  constructor(transport: Transport) {\n    this.#transport = transport;\n  }\n")
		for _, op := range c.operations {
			a.writeTypeScriptMethod(&b, op)
		}
		b.WriteString("}\n")
	}
	return b.String()
}

func (a *api) writeTypeScriptMethod(b *strings.Builder, op operation) {
	var parameters []string
	for _, name := range op.pathNames {
		parameters = append(parameters, name+": string")
	}
	call := []string{fmt.Sprintf("method: %q", op.method), "path: route`" + placeholders.ReplaceAllString(op.path, "$${$1}") + "`"}
	add := func(name, kind string, required bool) {
		if !required {
			kind += " = {}"
		}
		parameters, call = append(parameters, name+": "+kind), append(call, name)
	}
	if op.body != nil {
		add("body", a.typeOf(typeScript[request].inOtherFile(), op.body), op.bodyRequired)
	}
	if len(op.query) > 0 {
		add("query", "m."+queryName(op), slices.ContainsFunc(op.query, func(f field) bool { return f.Required }))
	}
	options := "options?: CallOptions"
	if op.idempotent {
		options, call = "options?: IdempotentCallOptions", append(call, "idempotent: true")
	} else if op.repeatable {
		call = append(call, "repeatable: true")
	}

	received := typeScript[response].inOtherFile()
	result, send := "Promise<void>", "this.#transport.send("
	if op.item != nil {
		result, send = fmt.Sprintf("Pages<%s, %s>", a.typeOf(received, op.item), a.typeOf(received, op.result)), "new Pages(this.#transport, "
	} else if op.result != nil {
		result = "Promise<" + a.typeOf(received, op.result) + ">"
	} else {
		call = append(call, "empty: true")
	}
	fmt.Fprintf(b, "\n%s  %s(%s): %s {\n    return %s{ %s }, options);\n  }\n",
		jsDoc("  ", op.doc), op.id, strings.Join(append(parameters, options), ", "), result, send, strings.Join(call, ", "))
}
