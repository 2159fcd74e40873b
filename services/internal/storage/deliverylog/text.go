package deliverylog

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Text is something to look for in JSON payloads, in any case, and however the producer's encoder escaped it. It is not safe for concurrent use.
type Text struct {
	// Anchor is the longest part that no encoder escapes: ASCII, in lower case, and perhaps empty. Every match has it, in some case.
	Anchor string
	// Pattern is an RE2 expression for the whole text. It is empty if Anchor is the whole text.
	Pattern string

	pattern *regexp.Regexp
	lowered *[]byte
}

// neverEscaped leaves out what JSON must escape, and what encoders escape to be safe in HTML: PHP the slash, Gson = and ', .NET + and `.
func neverEscaped(r rune) bool {
	return r >= ' ' && r <= '~' && !strings.ContainsRune("\"\\/<>&='+`", r)
}

var shortEscapes = map[rune]string{'"': `\"`, '\\': `\\`, '/': `\/`, '\b': `\b`, '\f': `\f`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

// NewText prepares text, which must not be empty.
func NewText(text string) Text {
	t := Text{lowered: new([]byte)}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return !neverEscaped(r) }) {
		if len(part) > len(t.Anchor) {
			t.Anchor = strings.ToLower(part)
		}
	}
	if len(t.Anchor) == len(text) {
		return t
	}
	return t.matching(expression(text))
}

func (t Text) matching(pattern string) Text {
	t.Pattern = "(?i)" + pattern
	t.pattern = regexp.MustCompile(t.Pattern)
	return t
}

// expression matches text in any of its spellings.
func expression(text string) string {
	var pattern strings.Builder
	for _, r := range text {
		pattern.WriteString("(?:" + strings.Join(spellings(r), "|") + ")")
	}
	return pattern.String()
}

// spellings has an expression for each way to write r in JSON.
func spellings(r rune) []string {
	all := []string{fmt.Sprintf(`\x{%x}`, r)}
	if neverEscaped(r) {
		return all
	}
	if short, ok := shortEscapes[r]; ok {
		all = append(all, regexp.QuoteMeta(short))
	}
	for each := unicode.SimpleFold(r); ; each = unicode.SimpleFold(each) {
		var escaped strings.Builder
		for _, unit := range utf16.AppendRune(nil, each) {
			fmt.Fprintf(&escaped, `\\u%04x`, unit)
		}
		if all = append(all, escaped.String()); each == r {
			return all
		}
	}
}

// In reports whether a payload has the text.
func (t Text) In(payload []byte) bool {
	if t.Anchor != "" {
		lowered := append((*t.lowered)[:0], payload...)
		for i, c := range lowered {
			lowered[i] = asciiLower[c]
		}
		if *t.lowered = lowered; !bytes.Contains(lowered, []byte(t.Anchor)) {
			return false
		}
	}
	return t.pattern == nil || t.pattern.Match(payload)
}

var asciiLower = func() (table [256]byte) {
	for c := range table {
		if table[c] = byte(c); c < utf8.RuneSelf {
			table[c] = byte(unicode.ToLower(rune(c)))
		}
	}
	return table
}()
