// Package deadcause finds what the reasons of dead letters have in common. It works on the text, because that is all
// that the dead topic has. Nothing is decided by a cause: it only groups dead letters for people.
package deadcause

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

const (
	// blank stands for what differs from one record to the next.
	blank = "…"
	// maxReasonBytes bounds the work. Anyone who may write to the dead topic can give a reason of any length.
	maxReasonBytes = 4 << 10
	maxCauseRunes  = 400
)

var (
	// A quotation that was cut short runs to the end. A single quote after a letter is an apostrophe.
	quotation = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.?)*(?:"|$)|` + "`[^`]*(?:`|$)|" + `\B'(?:[^'\\]|\\.?)*(?:'|$)`)
	// position is where a JSON parser stopped. It leaves out either part when that is the start.
	position = regexp.MustCompile(`(?: within …)?(?: after offset \d+)|(?: within …)`)
	// word matches the phrases whose digits are part of the message, and then any word, number or id.
	word = regexp.MustCompile(`(RFC 3339|UTF-\d+|0-9|0001 to 9999|such as [\w:.+-]+|must be 1(?:\.0|-\d+)?|limit is \d+|` +
		`\b(?:\w*base64|v\d{1,2}|int32|int64|float64)\b)|[+-]?[\pL\pN_]+(?:(?:[-+]|[.,:]\pN)[\pL\pN_]*)*`)
	blanks       = regexp.MustCompile(`…(?:,? ?…)+`)
	moreProblems = regexp.MustCompile(`; and … more`)
)

// Of returns a reason without its offsets, ids, numbers and quoted values.
func Of(reason string) string {
	cause := strings.ToValidUTF8(reason[:min(len(reason), maxReasonBytes)], "\uFFFD")
	cause = strings.ReplaceAll(quotation.ReplaceAllString(cause, blank), credentials.Mask, blank)
	cause = withoutNumbers(position.ReplaceAllString(cause, ""))
	cause = withoutRepeats(moreProblems.ReplaceAllString(blanks.ReplaceAllString(cause, blank), ""))
	if utf8.RuneCountInString(cause) > maxCauseRunes {
		return string([]rune(cause)[:maxCauseRunes]) + blank
	}
	return cause
}

func withoutNumbers(text string) string {
	var out strings.Builder
	copied := 0
	for _, at := range word.FindAllStringSubmatchIndex(text, -1) {
		if isPhrase := at[2] >= 0; !isPhrase && strings.ContainsAny(text[at[0]:at[1]], "0123456789") {
			out.WriteString(text[copied:at[0]] + blank)
			copied = at[1]
		}
	}
	return out.String() + text[copied:]
}

// withoutRepeats keeps one of the problems that a schema finds in each item of a list.
func withoutRepeats(cause string) string {
	const bySchema = " (by the schema of "
	problems, schema, hasSchema := strings.Cut(cause, bySchema)
	cause = strings.Join(slices.Compact(strings.Split(problems, "; ")), "; ")
	if hasSchema {
		return cause + bySchema + schema
	}
	return cause
}
