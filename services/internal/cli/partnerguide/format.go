package partnerguide

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

// formatDuration uses the largest unit that divides d: "80 seconds", "5 minutes", "0.25 seconds".
func formatDuration(d time.Duration) string {
	count, unit := d.Seconds(), "second"
	switch {
	case d%(24*time.Hour) == 0 && d > 24*time.Hour:
		count, unit = d.Hours()/24, "day"
	case d%time.Hour == 0:
		count, unit = d.Hours(), "hour"
	case d%time.Minute == 0:
		count, unit = d.Minutes(), "minute"
	}
	if count != 1 {
		unit += "s"
	}
	return strconv.FormatFloat(count, 'g', 12, 64) + " " + unit
}

func formatDurations(all []time.Duration) string {
	words := make([]string, len(all))
	for i, d := range all {
		words[i] = formatDuration(d)
	}
	return joinWords(words, "and")
}

func formatStatuses(set profile.StatusSet) string {
	return joinWords(strings.Fields(set.String()), "or")
}

// joinWords writes "a, b and c".
func joinWords(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>#&|~$:@]")

// escapeText puts the operator's text on one line, and keeps Markdown from reading it as markup.
func escapeText(text string) string {
	return markup.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
}

// codeSpan falls back to plain text for a header name with a backtick, which would end the span.
func codeSpan(text string) string {
	if strings.Contains(text, "`") {
		return escapeText(text)
	}
	return "`" + text + "`"
}

// autolink encodes the characters that a parsed URL's query can keep, and that would end the link.
func autolink(url string) string {
	return "<" + strings.NewReplacer(" ", "%20", "<", "%3C", ">", "%3E").Replace(url) + ">"
}
