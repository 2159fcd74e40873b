package routing

import (
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
)

// maxTypingError is in adjacent characters. Three would take user.updated for user.created.
const maxTypingError = 2

// maxComparedPatterns bounds the work for one event, whose tenant may have a million different patterns.
const maxComparedPatterns = 10_000

// typos finds the entries of subscriptions that look like a misspelling of one type.
type typos struct {
	loose string
	// matching has the type and the patterns that would match it, such as order.* for order.paid.
	matching []string
	compared map[string]bool
}

func newTypos(eventType string) typos {
	t := typos{loose: loosen(eventType), matching: []string{eventType}, compared: map[string]bool{}}
	for i, c := range eventType {
		if isSeparator(c) {
			t.matching = append(t.matching, eventType[:i+1]+"*", "*"+eventType[i:])
		}
	}
	return t
}

// firstIn is for a subscription that does not match the type.
func (t typos) firstIn(subscription endpoint.Subscription) string {
	for _, pattern := range subscription {
		isTypo, known := t.compared[pattern]
		if !known && len(t.compared) < maxComparedPatterns {
			isTypo = endpoint.Subscription{loosen(pattern)}.Matches(t.loose) || eventtype.Closest(pattern, t.matching, maxTypingError) != ""
			t.compared[pattern] = isTypo
		}
		if isTypo {
			return pattern
		}
	}
	return ""
}

func isSeparator(c rune) bool { return strings.ContainsRune("_-.:/@", c) }

// loosen makes names equal that differ only in case or in their choice of separators.
func loosen(name string) string {
	return strings.Map(func(c rune) rune {
		if isSeparator(c) {
			return '.'
		}
		return c
	}, strings.ToLower(name))
}
