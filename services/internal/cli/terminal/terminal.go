// Package terminal keeps what partners and producers wrote from steering a terminal.
package terminal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Harmless spells out all that a terminal would obey instead of show: controls,
// marks that reverse the text, and stray bytes, which some take for controls.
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
