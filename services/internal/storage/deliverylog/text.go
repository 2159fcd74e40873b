package deliverylog

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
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
	// required has, for the first few characters that may be escaped, their forms in a lowered payload. Every match has one form of
	// each. Looking for them is many times quicker than the pattern.
	required [][][]byte
	lowered  *[]byte
}

// neverEscaped leaves out what JSON must escape, and what encoders escape to be safe in HTML: PHP the slash, Gson = and ', .NET + and `.
func neverEscaped(r rune) bool {
	return r >= ' ' && r <= '~' && !strings.ContainsRune("\"\\/<>&='+`", r)
}

var shortEscapes = map[rune]string{'"': `\"`, '\\': `\\`, '/': `\/`, '\b': `\b`, '\f': `\f`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

// maxRequired bounds the passes over a payload.
const maxRequired = 4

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
	for _, r := range text {
		// The pattern takes any invalid byte for RuneError.
		if !neverEscaped(r) && r != utf8.RuneError && len(t.required) < maxRequired {
			t.required = append(t.required, loweredForms(r))
		}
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
	for _, escape := range escapes(r) {
		all = append(all, regexp.QuoteMeta(escape))
	}
	return all
}

// escapes lists, in lower case, the escape sequences for r in any case.
func escapes(r rune) (all []string) {
	if short, ok := shortEscapes[r]; ok {
		all = append(all, short)
	}
	for _, each := range cases(r) {
		var escaped strings.Builder
		for _, unit := range utf16.AppendRune(nil, each) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
		all = append(all, escaped.String())
	}
	return all
}

// cases lists r in every case.
func cases(r rune) []rune {
	all := []rune{r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		all = append(all, other)
	}
	return all
}

func loweredForms(r rune) (forms [][]byte) {
	for _, each := range cases(r) {
		forms = append(forms, utf8.AppendRune(nil, each))
	}
	for _, escape := range escapes(r) {
		forms = append(forms, []byte(escape))
	}
	return forms
}

// In reports whether a payload has the text.
func (t Text) In(payload []byte) bool {
	lowered := lowerASCII(*t.lowered, payload)
	*t.lowered = lowered
	has := func(part []byte) bool { return bytes.Contains(lowered, part) }
	lacks := func(forms [][]byte) bool { return !slices.ContainsFunc(forms, has) }
	return has([]byte(t.Anchor)) && !slices.ContainsFunc(t.required, lacks) && (t.pattern == nil || t.pattern.Match(payload))
}

// Clone returns a copy for another goroutine.
func (t Text) Clone() Text {
	t.lowered = new([]byte)
	return t
}

// lowerASCII copies text into buffer with A-Z in lower case, eight bytes at a time.
func lowerASCII(buffer, text []byte) []byte {
	const each, wordBytes = 0x0101010101010101, 8
	buffer = append(append(buffer[:0], text...), make([]byte, wordBytes)...)
	for rest := buffer; len(rest) >= wordBytes; rest = rest[wordBytes:] {
		word := binary.LittleEndian.Uint64(rest)
		// Adding to a byte's low seven bits sets its top bit if they reach a bound, and carries no further.
		low := word & (0x7f * each)
		isUpper := (low + (0x80-'A')*each) &^ (low + (0x7f-'Z')*each) &^ word & (0x80 * each)
		binary.LittleEndian.PutUint64(rest, word|isUpper>>2)
	}
	return buffer[:len(text)]
}
