package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Set is the profiles of one installation. It is safe for concurrent use.
type Set struct {
	byName   map[string]*Profile
	fallback *Profile
}

// Lookup finds a profile by its exact name.
func (s *Set) Lookup(name string) (*Profile, bool) {
	p, ok := s.byName[name]
	return p, ok
}

// Resolve is Lookup for a name that an endpoint already has. If that profile
// has left the configuration, deliveries go on under the default.
func (s *Set) Resolve(name string) *Profile { return cmp.Or(s.byName[name], s.fallback) }

// Only returns a set with just the named profiles, or the whole set if there are no names.
func (s *Set) Only(names ...string) (*Set, error) {
	if len(names) == 0 {
		return s, nil
	}
	chosen := &Set{byName: map[string]*Profile{}, fallback: s.fallback}
	for _, name := range names {
		p, ok := s.byName[strings.TrimSpace(name)]
		if !ok {
			return nil, fmt.Errorf("there is no profile %q; the profiles are %s", name, strings.Join(s.Names(), ", "))
		}
		chosen.byName[p.Name] = p
	}
	if _, ok := chosen.byName[s.fallback.Name]; !ok {
		return nil, fmt.Errorf("the default profile, %s, must be among them; add it, or set default_profile in the config file", s.fallback.Name)
	}
	return chosen, nil
}

// Default is the profile of an endpoint that names none.
func (s *Set) Default() *Profile { return s.fallback }

// Names lists the profiles' names, sorted.
func (s *Set) Names() []string { return slices.Sorted(maps.Keys(s.byName)) }

// All lists the profiles, sorted by name.
func (s *Set) All() []*Profile {
	all := make([]*Profile, 0, len(s.byName))
	for _, name := range s.Names() {
		all = append(all, s.byName[name])
	}
	return all
}
