package version

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ChangeKind says what became of a field.
type ChangeKind string

// The kinds, as the API shows them.
const (
	Added   ChangeKind = "added"
	Removed ChangeKind = "removed"
	Retyped ChangeKind = "retyped"
	// Changed is a field that keeps its type but has another value, such as an amount that is now in cents.
	Changed ChangeKind = "changed"
)

// Change is one difference between two examples of an event's data.
type Change struct {
	// Path is the field, with [] for the items of a list: data.lines[].sku.
	Path string
	Kind ChangeKind
	// From and To are the field's types: text, number, boolean, list, object or null. An added field has no From, and a removed one no To.
	From, To string
}

func (c Change) String() string {
	switch c.Kind {
	case Retyped:
		return fmt.Sprintf("%s goes from %s to %s", c.Path, c.From, c.To)
	case Changed:
		return c.Path + " has another value"
	}
	return fmt.Sprintf("%s is %s", c.Path, c.Kind)
}

// Compare lists how one valid JSON value differs from another, by path. The order of keys and the spelling of numbers do not count.
func Compare(before, after []byte) []Change {
	changes := appendChanges(nil, "data", decode(before), decode(after))
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(changes)
}

func decode(text []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // The catalogue has checked the syntax.
	return value
}

func appendChanges(changes []Change, path string, before, after any) []Change {
	from, to := typeOf(before), typeOf(after)
	if from != to {
		return append(changes, Change{path, Retyped, from, to})
	}
	isSame := false
	switch before := before.(type) {
	case map[string]any:
		return appendMemberChanges(changes, path, before, after.(map[string]any))
	case []any:
		items := after.([]any)
		for i := range min(len(before), len(items)) {
			changes = appendChanges(changes, path+"[]", before[i], items[i])
		}
		isSame = len(before) == len(items)
	case json.Number:
		isSame = sameNumber(before, after.(json.Number))
	default:
		isSame = before == after
	}
	if isSame {
		return changes
	}
	return append(changes, Change{path, Changed, from, to})
}

func appendMemberChanges(changes []Change, path string, before, after map[string]any) []Change {
	for name, value := range before {
		if other, isKept := after[name]; isKept {
			changes = appendChanges(changes, memberPath(path, name), value, other)
		} else {
			changes = append(changes, Change{Path: memberPath(path, name), Kind: Removed, From: typeOf(value)})
		}
	}
	for name, value := range after {
		if _, wasThere := before[name]; !wasThere {
			changes = append(changes, Change{Path: memberPath(path, name), Kind: Added, To: typeOf(value)})
		}
	}
	return changes
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func memberPath(path, name string) string {
	if identifier.MatchString(name) {
		return path + "." + name
	}
	return path + "[" + strconv.Quote(name) + "]"
}

func sameNumber(a, b json.Number) bool {
	x, isExact := new(big.Rat).SetString(string(a))
	y, isOtherExact := new(big.Rat).SetString(string(b))
	return a == b || isExact && isOtherExact && x.Cmp(y) == 0
}

func typeOf(value any) string {
	switch value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "list"
	case string:
		return "text"
	case json.Number:
		return "number"
	case bool:
		return "boolean"
	}
	return "null"
}
