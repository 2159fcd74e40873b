package sdkgen

import (
	"fmt"
	"slices"
	"strings"
)

// spelling is how a language writes the types that go in one direction. A %s stands for the inner type.
type spelling struct {
	direction direction
	// scalars are by their names in JSON Schema.
	scalars               map[string]string
	anything, time, model string
	// stringList is apart from list because a Python Sequence of strings would admit a single string.
	list, stringList, dictionary string
	enum, enumSeparator          string
}

// inOtherFile returns the spelling for a file that imports the models as m.
func (l spelling) inOtherFile() spelling {
	l.model = "m.%s"
	return l
}

func (a *api) fieldType(l spelling, f field) string {
	// The API reads many forms of an event's time, so the document gives it no format.
	if l.direction == request && f.Name == "occurred_at" {
		return union(l.time, a.typeOf(l, f.Schema))
	}
	return a.typeOf(l, f.Schema)
}

func (a *api) typeOf(l spelling, s *schema) string {
	if s == nil {
		return l.anything
	}
	if s.Ref != "" {
		return fmt.Sprintf(l.model, a.modelName(s.name(), l.direction))
	}
	var choices []string
	for _, choice := range slices.Concat(s.OneOf, s.AnyOf) {
		choices = append(choices, a.typeOf(l, choice))
	}
	for _, name := range s.Type {
		choices = append(choices, a.namedType(l, s, name))
	}
	if len(choices) == 0 {
		return l.anything
	}
	return union(choices...)
}

func (a *api) namedType(l spelling, s *schema, name string) string {
	switch {
	case name == "array":
		item := a.typeOf(l, s.Items)
		if item == l.scalars["string"] {
			return l.stringList
		}
		return fmt.Sprintf(l.list, item)
	case name == "object":
		return fmt.Sprintf(l.dictionary, a.typeOf(l, s.Values.schema))
	case name == "string" && s.Format == "date-time":
		return l.time
	case name == "string" && len(s.Enum) > 0:
		var values []string
		for _, value := range s.Enum {
			if string(value) != "null" {
				values = append(values, string(value))
			}
		}
		return fmt.Sprintf(l.enum, strings.Join(values, l.enumSeparator))
	}
	return l.scalars[name]
}

// union joins types, of which some may be unions themselves. Each comes once, and null comes last.
func union(types ...string) string {
	var members, null []string
	for _, member := range unionMembers(strings.Join(types, " | ")) {
		if member == "null" || member == "None" {
			null = []string{member}
		} else if !slices.Contains(members, member) {
			members = append(members, member)
		}
	}
	return strings.Join(append(members, null...), " | ")
}

// unionMembers splits at each bar that is outside brackets.
func unionMembers(text string) (members []string) {
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case c == '[' || c == '<':
			depth++
		case c == ']' || c == '>':
			depth--
		case c == '|' && depth == 0:
			members, start = append(members, text[start:i-1]), i+2
		}
	}
	return append(members, text[start:])
}

// oneLine makes a description fit in a comment.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
