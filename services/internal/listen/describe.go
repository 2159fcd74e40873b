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
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// maxIndent is the deepest JSON that is indented: indentation multiplies a body's size by its depth.
const maxIndent = 20

// describe indents all but its first line, so that nothing in a request can pass for another request.
func describe(at time.Time, request *http.Request, body []byte, result outcome) string {
	var text strings.Builder
	line := func(format string, values ...any) { fmt.Fprintln(&text, harmless(fmt.Sprintf(format, values...))) }
	line("%s %s %s -> %d, %s", at.Format(time.TimeOnly), request.Method, request.RequestURI, result.status, result.note)
	for _, name := range slices.Sorted(maps.Keys(request.Header)) {
		for _, value := range request.Header[name] {
			line("  %s: %s", name, value)
		}
	}
	if len(body) > 0 {
		line("")
		for part := range strings.Lines(readable(body)) {
			line("  %s", strings.TrimSuffix(part, "\n"))
		}
	}
	line("")
	return text.String()
}

// readable changes only the white space of JSON, so numbers and the order of keys are as they were sent.
func readable(body []byte) string {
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

// harmless spells out all that a terminal would obey instead of show: controls,
// marks that reverse the text, and stray bytes, which some take for controls.
func harmless(text string) string {
	var shown strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&shown, `\x%02x`, text[0])
		case r == '\t' || unicode.IsGraphic(r):
			shown.WriteRune(r)
		default:
			shown.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		}
		text = text[size:]
	}
	return shown.String()
}
