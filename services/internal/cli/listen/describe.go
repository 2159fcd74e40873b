package listen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/services/internal/platform/terminal"
)

// maxIndent is the deepest JSON that is indented: indentation multiplies a body's size by its depth.
const maxIndent = 20

// describe formats a request. It indents all but the first line, so that nothing in a request can pass for another request.
func describe(at time.Time, request *http.Request, body []byte, result outcome) string {
	var text strings.Builder
	line := func(format string, values ...any) {
		fmt.Fprintln(&text, terminal.Escape(fmt.Sprintf(format, values...)))
	}
	line("%s %s %s -> %d, %s", at.Format(time.TimeOnly), request.Method, request.RequestURI, result.status, result.note)
	for _, name := range slices.Sorted(maps.Keys(request.Header)) {
		for _, value := range request.Header[name] {
			line("  %s: %s", name, value)
		}
	}
	if len(body) > 0 {
		line("")
		for _, event := range listEvents(request.Header, body) {
			line("  %s", event)
		}
		for part := range strings.Lines(indentJSON(body)) {
			line("  %s", strings.TrimSuffix(part, "\n"))
		}
	}
	line("")
	return text.String()
}

// indentJSON changes only the white space of JSON, so numbers and the order of keys are as they were sent.
func indentJSON(body []byte) string {
	var indented bytes.Buffer
	if tooDeep(body) || json.Indent(&indented, body, "", "  ") != nil {
		return string(body)
	}
	return indented.String()
}

func tooDeep(body []byte) bool {
	decoder := jsontext.NewDecoder(bytes.NewReader(body), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for decoder.StackDepth() <= maxIndent {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}
