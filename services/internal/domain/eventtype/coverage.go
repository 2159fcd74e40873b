package eventtype

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/version"
)

// CheckCoverage refuses a conversion whose type looks misspelt, which would leave the real type unconverted. It returns a warning for
// each conversion that no example has tried, and for each version in which validation has no schema.
func (c *Catalog) CheckCoverage(versions *version.List) (warnings []string, _ error) {
	for i, v := range versions.All() {
		for _, conversion := range v.Conversions {
			if meant := c.meantBy(conversion, v); meant != "" {
				return nil, conversion.Key.Errorf("matches no type in event_types; did you mean %s? If not, list its type there too", meant)
			}
			next := versions.All()[i+1].Name
			isTried := func(t *Type) bool { return v.ConversionOf(t.Name) == conversion && t.In(next).Example != nil }
			if !conversion.KeepsData() && !slices.ContainsFunc(c.All(), isTried) {
				warnings = append(warnings, conversion.Key.Errorf("is not checked, because event_types has no example for it").Error())
			}
		}
		for _, t := range c.All() {
			if t.Validated && t.In(v.Name).Schema == nil {
				warnings = append(warnings, fmt.Sprintf(
					"events of %s in %s are not validated, because event_types.%[1]s.versions.%[2]s has no schema; the type's own is that of %s",
					t.Name, v.Name, versions.Newest()))
			}
		}
	}
	return warnings, nil
}

// meantBy returns the name that a conversion may have been meant to have, or "" if it matches a listed type or resembles none.
func (c *Catalog) meantBy(conversion *version.Conversion, v *version.Version) string {
	if c.Lists(conversion.Type) {
		return ""
	}
	var candidates []string
	for _, t := range c.All() {
		switch other := v.ConversionOf(t.Name); {
		case conversion.IsPattern() && other == nil:
			for i, character := range t.Name {
				if strings.HasSuffix(conversion.Type, string(character)+"*") {
					candidates = append(candidates, t.Name[:i+1]+"*")
				}
			}
		case !conversion.IsPattern() && (other == nil || other.IsPattern()):
			candidates = append(candidates, t.Name)
		}
	}
	return Closest(conversion.Type, candidates, maxTypingError)
}

// maxTypingError is in adjacent characters. Three would take user.updated for user.created.
const maxTypingError = 2
