package eventrule

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxOrderingKeyBytes is the limit on an event's ordering key.
const MaxOrderingKeyBytes = 256

const hashPrefix = "sha256:"

// CheckOrderingKey returns a *FieldError unless key can be an event's ordering key. It never quotes the key.
func CheckOrderingKey(key string) error {
	var cause string
	switch {
	case len(key) > MaxOrderingKeyBytes:
		cause = fmt.Sprintf("has %d bytes; the limit is %d", len(key), MaxOrderingKeyBytes)
	case !utf8.ValidString(key):
		cause = "is not valid UTF-8"
	case strings.ContainsFunc(key, unicode.IsControl):
		cause = "contains a control character"
	default:
		return nil
	}
	return &FieldError{Field: "ordering_key", Cause: cause}
}

// FitOrderingKey makes a valid ordering key of any bytes, always the same for the same input. A valid key is unchanged. A short
// binary one is written in hexadecimal, and a long one is hashed.
func FitOrderingKey(key string) string {
	const hexPrefix = "0x"
	switch {
	case CheckOrderingKey(key) == nil:
		return key
	case len(hexPrefix)+hex.EncodedLen(len(key)) <= MaxOrderingKeyBytes:
		return hexPrefix + hex.EncodeToString([]byte(key))
	}
	return HashOrderingKey(key)
}

// HideOrderingKey returns the hash of a valid key. It leaves one that is empty or a hash already.
func HideOrderingKey(key string) string {
	if key == "" || strings.HasPrefix(key, hashPrefix) {
		return key
	}
	return HashOrderingKey(key)
}

// HashOrderingKey returns a valid ordering key that stands for key without showing it.
func HashOrderingKey(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hashPrefix + hex.EncodeToString(sum[:])
}
