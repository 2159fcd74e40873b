package ids

import (
	"slices"
	"strings"
	"unicode"
)

// startLetters is how many letters are tried in both cases. Each doubles the number of prefixes. Six characters narrow an id's time
// down to an eighth of a second.
const startLetters = 6

// PrefixesInAnyCase lists how an id of this kind begins if it equals typed in some case. It returns none if there can be no such id.
// Ids are case-sensitive, but each prefix is a short range of an index on them.
func (k Kind) PrefixesInAnyCase(typed string) []string {
	if len(typed) != len(k)+len(highest) || !strings.EqualFold(typed[:len(k)], string(k)) {
		return nil
	}
	text := []byte(typed[len(k):])
	if slices.ContainsFunc(text, func(c byte) bool { return !isBase62[c] }) {
		return nil
	}
	starts := []string{string(k)}
	for i := 0; i < len(text) && len(starts) < 1<<startLetters; i++ {
		var longer []string
		for _, start := range starts {
			for _, c := range slices.Compact([]rune{unicode.ToUpper(rune(text[i])), unicode.ToLower(rune(text[i]))}) {
				longer = append(longer, start+string(c))
			}
		}
		starts = longer
	}
	return starts
}
