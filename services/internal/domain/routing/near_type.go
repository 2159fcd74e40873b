package routing

import (
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
)

// maxTypingError is in adjacent characters. Three would take user.updated for user.created.
const maxTypingError = 2

// NearMiss returns the entry of a subscription that looks like a misspelling of the type, or "". No entry may match the type.
func NearMiss(subscription endpoint.Subscription, eventType string) string {
	// A pattern is compared with the patterns that would match, such as order.* for order.paid.
	matching := []string{eventType}
	for i, c := range eventType {
		if isSeparator(c) {
			matching = append(matching, eventType[:i+1]+"*", "*"+eventType[i:])
		}
	}
	loose := loosen(eventType)
	for _, pattern := range subscription {
		if (endpoint.Subscription{loosen(pattern)}).Matches(loose) || eventtype.Closest(pattern, matching, maxTypingError) != "" {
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
