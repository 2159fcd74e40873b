package eventrule

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// fitHashBytes of the SHA-256 keep apart names that differ only in what is replaced or cut off.
const fitHashBytes = 8

// FitID returns a valid id as it is, and always the same valid id for any other. An empty id stays absent.
func FitID(id string) string { return idRule.fit(id) }

// FitType is FitID for a type.
func FitType(eventType string) string { return typeRule.fit(eventType) }

// fit keeps the start readable, so that a pattern such as order.* still matches.
func (r nameRule) fit(name string) string {
	if name == "" || r.check(name) == nil {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	suffix := "-" + hex.EncodeToString(sum[:fitHashBytes])
	readable := strings.Map(func(c rune) rune {
		if r.allows(c) {
			return c
		}
		return '_'
	}, name)
	return readable[:min(len(readable), r.maxLength-len(suffix))] + suffix
}
