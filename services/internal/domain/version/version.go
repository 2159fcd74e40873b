// Package version holds the operator's payload versions, and converts an event's data from one down to another.
package version

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// ErrUnknown is in every error about a name that the config file does not list.
var ErrUnknown = errors.New("is not a payload version")

// List is the immutable list of versions. A nil List has none.
type List struct {
	// versions is oldest first, and never empty.
	versions []*Version
}

// Version is one shape of the events' data.
type Version struct {
	Name string
	// Description tells partners what is new in it. It may be empty.
	Description string
	// Conversions make this version's data from the next one's. They are in the config file's order.
	Conversions []*Conversion

	byType map[string]*Conversion
	// patterns has the longest prefix first.
	patterns []*Conversion
}

// All lists the versions, oldest first.
func (l *List) All() []*Version {
	if l == nil {
		return nil
	}
	return l.versions
}

// Names lists the versions' names, oldest first.
func (l *List) Names() (names []string) {
	for _, v := range l.All() {
		names = append(names, v.Name)
	}
	return names
}

// Oldest is empty if there are no versions.
func (l *List) Oldest() string {
	if l == nil {
		return ""
	}
	return l.versions[0].Name
}

// Newest is empty if there are no versions.
func (l *List) Newest() string {
	if l == nil {
		return ""
	}
	return l.versions[len(l.versions)-1].Name
}

// Resolve gives the oldest version for an empty name, and refuses a name that is not listed.
func (l *List) Resolve(name string) (string, error) {
	if name == "" {
		return l.Oldest(), nil
	}
	if _, err := l.position(name); err != nil {
		return "", err
	}
	return name, nil
}

// Accept returns a *eventrule.FieldError if a published event names a version that is not listed. Without versions it clears
// the field, because producers may have one of that name for their own use.
func (l *List) Accept(e *hookferryv1.Event) error {
	if l == nil {
		e.PayloadVersion = ""
	} else if _, err := l.position(e.GetPayloadVersion()); err != nil {
		return &eventrule.FieldError{Field: "payload_version", Cause: err.Error()}
	}
	return nil
}

func (l *List) position(name string) (int, error) {
	if name == "" {
		return 0, nil
	}
	if l == nil {
		return 0, fmt.Errorf("%.64q %w; there are none", name, ErrUnknown)
	}
	if i := slices.IndexFunc(l.versions, func(v *Version) bool { return v.Name == name }); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("%.64q %w; the versions are %s", name, ErrUnknown, strings.Join(l.Names(), ", "))
}

// ConversionOf returns what makes this version's data of a type, or nil if that is the next version's data unchanged.
func (v *Version) ConversionOf(eventType string) *Conversion {
	if c := v.byType[eventType]; c != nil {
		return c
	}
	for _, c := range v.patterns {
		if strings.HasPrefix(eventType, strings.TrimSuffix(c.Type, "*")) {
			return c
		}
	}
	return nil
}

// Converts reports whether this version's data of a type differs from the next one's.
func (v *Version) Converts(eventType string) bool {
	c := v.ConversionOf(eventType)
	return c != nil && !c.KeepsData()
}

// Between lists the versions whose conversions lead from the newer of two listed versions to the older.
func (l *List) Between(a, b string) []*Version {
	i, _ := l.position(a)
	j, _ := l.position(b)
	return l.All()[min(i, j):max(i, j)]
}
