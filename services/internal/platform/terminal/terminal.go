// Package terminal helps commands write to a terminal: it escapes untrusted text, and draws progress bars.
package terminal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Harmless escapes everything that a terminal would act on instead of showing: control characters,
// marks that reverse the text's direction, and invalid UTF-8, which some terminals read as controls.
func Harmless(text string) string {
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
