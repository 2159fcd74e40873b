package eventrule

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// The limits on an event's search keys. The length is in characters.
const (
	MaxSearchKeys      = 10
	MaxSearchKeyLength = 128
)

// WithoutBlankKeys returns the search keys that have some text. An optional field that is empty should not cost the event.
func WithoutBlankKeys(keys []string) []string {
	isBlank := func(key string) bool { return strings.TrimSpace(key) == "" }
	if !slices.ContainsFunc(keys, isBlank) {
		return keys
	}
	return slices.DeleteFunc(slices.Clone(keys), isBlank)
}

// CheckSearchKeys returns a *FieldError unless keys can be an event's search keys. It never quotes one.
func CheckSearchKeys(keys []string) error {
	refuse := func(format string, args ...any) error {
		return &FieldError{Field: "search_keys", Cause: fmt.Sprintf(format, args...)}
	}
	if len(keys) > MaxSearchKeys {
		return refuse("has %d keys; the limit is %d", len(keys), MaxSearchKeys)
	}
	for i, key := range keys {
		switch length := utf8.RuneCountInString(key); {
		case strings.TrimSpace(key) == "":
			return refuse("key %d is blank", i+1)
		case !utf8.ValidString(key):
			return refuse("key %d is not valid UTF-8", i+1)
		case strings.Contains(key, "\x00"):
			return refuse("key %d contains a NUL character", i+1)
		case length > MaxSearchKeyLength:
			return refuse("key %d has %d characters; the limit is %d", i+1, length, MaxSearchKeyLength)
		}
	}
	return nil
}
