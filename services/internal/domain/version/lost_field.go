package version

import (
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/domain/transform"
)

// partnerLanguage can read any filter or transform.
var partnerLanguage = &expr.Language{Variables: expr.EventVariables, MaxLength: transform.MaxLength}

// Reads is the paths, as in a Change, of the fields that an expression names.
type Reads map[string]bool

// ReadsOf takes a filter or a transform.
func ReadsOf(expression string) Reads {
	reads := Reads{}
	for _, keys := range partnerLanguage.Paths(expression, "data") {
		path := "data"
		for _, key := range keys {
			if key == expr.AnyItem {
				path += "[]"
			} else {
				path = memberPath(path, key)
			}
		}
		reads[path] = true
	}
	return reads
}

// LostField returns a field that the expression names and the changes remove, or "". With has() or a default, such an expression
// goes on without an error, but no longer does what it did. One that names an added field too was written for both versions.
func (r Reads) LostField(changes []Change) string {
	find := func(kind ChangeKind) int {
		return slices.IndexFunc(changes, func(c Change) bool { return c.Kind == kind && r[c.Path] })
	}
	if lost := find(Removed); lost >= 0 && find(Added) < 0 {
		return changes[lost].Path
	}
	return ""
}
