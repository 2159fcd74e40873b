package eventrule

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A scoped id ends like a fitted one, in 16 hex digits. The first few depend on the original id alone, so all its
// scoped forms lie together in an index. The others keep the scopes apart.
const (
	originalDigits = 4
	scopeDigits    = 2*fitHashBytes - originalDigits
)

// ScopeID returns the id that receivers get for one that is unique only within scope, such as a CloudEvent's source.
// Without a scope, or if the id is unique by itself, it is FitID.
func ScopeID(id, scope string) string {
	if id == "" || scope == "" || isUniqueByItself(id) {
		return FitID(id)
	}
	sum := sha256.Sum256([]byte(scope + "\x00" + id))
	return ConvertedPrefix(id) + hex.EncodeToString(sum[:scopeDigits/2])
}

// CheckOriginalID returns a *FieldError for field unless id is text that can be looked up as an id, or as the original of one.
func CheckOriginalID(field, id string) error {
	const maxBytes = 2048
	if id == "" || len(id) > maxBytes || !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl) {
		return &FieldError{Field: field, Cause: fmt.Sprintf("must be 1-%d bytes of text, without control characters", maxBytes)}
	}
	return nil
}

// ConvertedIDs returns the inclusive range in which FitID and ScopeID put an id that they change.
func ConvertedIDs(original string) (first, last string) {
	prefix := ConvertedPrefix(original)
	return prefix + strings.Repeat("0", scopeDigits), prefix + strings.Repeat("f", scopeDigits)
}

// ConvertedPrefix is how all of ConvertedIDs begin.
func ConvertedPrefix(id string) string {
	converted := idRule.convert(id)
	return converted[:len(converted)-scopeDigits]
}

// PrefixesOfOriginals lists the ConvertedPrefix of each id that a valid id may have been published as: itself, or one that was converted.
func PrefixesOfOriginals(id string) []string {
	prefixes := []string{ConvertedPrefix(id)}
	if dash := len(id) - 2*fitHashBytes - 1; dash >= 0 && id[dash] == '-' {
		prefixes = append(prefixes, id[:len(id)-scopeDigits])
	}
	return prefixes
}

const (
	decimalDigits = "0123456789"
	hexDigits     = decimalDigits + "abcdefABCDEF"
	// ulidDigits is Crockford's base 32, in either case.
	ulidDigits = hexDigits + "ghjkmnpqrstvwxyzGHJKMNPQRSTVWXYZ"
	// A counter that is padded to the length of a generated id has this in it, and so does the nil UUID.
	padding = "00000000"
)

var (
	startsWithDate = regexp.MustCompile(`^20\d\d(0[1-9]|1[0-2])[0-3]\d`)
	// longNumber is all but impossible in base 62.
	longNumber = regexp.MustCompile(`\d{9}`)
)

// isUniqueByItself recognises generated ids, with or without a prefix such as "evt_". In doubt it says no: a needless
// suffix does no harm, but a missing one makes a receiver drop an event.
func isUniqueByItself(id string) bool {
	if endsInUUID(id) {
		return true
	}
	const objectIDLength, ulidLength, ksuidLength = 24, 26, 27
	last := id[len(strings.TrimRightFunc(id, isLetterOrDigit)):]
	// A ULID and a KSUID begin with their time, which starts with a digit for centuries to come.
	switch {
	case len(last) < objectIDLength, consistsOf(last, decimalDigits), strings.Contains(last, padding), startsWithDate.MatchString(last):
		return false
	case consistsOf(last, hexDigits):
		return true
	case len(last) == ulidLength:
		return last[0] == '0' && consistsOf(last, ulidDigits)
	}
	hasBothCases := last != strings.ToLower(last) && last != strings.ToUpper(last)
	return len(last) == ksuidLength && last[0] <= '9' && hasBothCases && !longNumber.MatchString(last)
}

func endsInUUID(id string) bool {
	const length = 36
	if len(id) < length {
		return false
	}
	u := id[len(id)-length:]
	for i, c := range []byte(u) {
		isHex := '0' <= c && c <= '9' || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F'
		if wantsDash := i == 8 || i == 13 || i == 18 || i == 23; wantsDash && c != '-' || !wantsDash && !isHex {
			return false
		}
	}
	return !strings.HasPrefix(u, padding)
}

func consistsOf(text, characters string) bool { return strings.TrimLeft(text, characters) == "" }
