// Package eventtype holds the operator's catalogue of event types.
package eventtype

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// Catalog is the immutable list of event types. A nil Catalog is empty. Types that are not listed can still be published and delivered.
type Catalog struct {
	// types is sorted by name.
	types  []*Type
	byName map[string]*Type
	// patterns are the entries with a * in their names. They only restrict which tenants get the matching types.
	patterns []*Type
	// oldest is the payload version of an event that names none.
	oldest string
}

// Type is one entry, in the newest payload version unless In returned it. Schema and Example are JSON, or nil.
type Type struct {
	Name, Description string
	Schema, Example   []byte
	// Validated is true if an event that does not match the schema becomes a dead letter.
	Validated bool
	// Retention is how long its payloads are kept, or 0 for the default.
	Retention time.Duration

	audience Audience
	compiled *jsonschema.Schema
	version  string
	// older has the entry in each earlier version, by that version's name.
	older map[string]*Type
}

// Audience is who may see and receive a type.
type Audience struct {
	// Limited is false if every tenant may.
	Limited bool
	Tenants []string
}

func (a Audience) has(tenant string) bool {
	_, named := slices.BinarySearch(a.Tenants, tenant)
	return named || !a.Limited
}

// All lists every type, by name.
func (c *Catalog) All() []*Type {
	if c == nil {
		return nil
	}
	return c.types
}

// Retentions has each type that says how long its payloads are kept, by name.
func (c *Catalog) Retentions() map[string]time.Duration {
	byName := map[string]time.Duration{}
	for _, t := range c.All() {
		if t.Retention > 0 {
			byName[t.Name] = t.Retention
		}
	}
	return byName
}

// For lists the types that a tenant may see, by name.
func (c *Catalog) For(tenant string) []*Type {
	return slices.DeleteFunc(slices.Clone(c.All()), func(t *Type) bool { return !c.Allows(tenant, t.Name) })
}

// Find returns nil for a type that is unknown or is hidden from the tenant.
func (c *Catalog) Find(tenant, name string) *Type {
	if c == nil || !c.Allows(tenant, name) {
		return nil
	}
	return c.byName[name]
}

// Lists reports whether the catalogue has a type of that name, or one that a pattern matches.
func (c *Catalog) Lists(pattern string) bool {
	return slices.ContainsFunc(c.All(), func(t *Type) bool { return endpoint.Subscription{pattern}.Matches(t.Name) })
}

// Allows reports whether the tenant may get events of a type. Every entry that matches must agree.
func (c *Catalog) Allows(tenant, name string) bool {
	if c == nil {
		return true
	}
	if t := c.byName[name]; t != nil && !t.audience.has(tenant) {
		return false
	}
	return !slices.ContainsFunc(c.patterns, func(pattern *Type) bool { return pattern.covers(name) && !pattern.audience.has(tenant) })
}

// AudienceOf returns who may receive a type, after applying the patterns that match it.
func (c *Catalog) AudienceOf(t *Type) (audience Audience) {
	for _, entry := range append([]*Type{t}, c.patterns...) {
		if entry.audience.Limited && entry.covers(t.Name) {
			allowed := slices.DeleteFunc(slices.Clone(entry.audience.Tenants), func(tenant string) bool { return !c.Allows(tenant, t.Name) })
			return Audience{Limited: true, Tenants: allowed}
		}
	}
	return audience
}

func (t *Type) covers(name string) bool { return endpoint.Subscription{t.Name}.Matches(name) }

// Validate checks an event's data against its type's schema in the event's payload version, if the type has validation turned on.
func (c *Catalog) Validate(e *hookferryv1.Event) error {
	if c == nil {
		return nil
	}
	t := c.byName[e.GetType()]
	if t == nil || !t.Validated {
		return nil
	}
	if t = t.In(cmp.Or(e.GetPayloadVersion(), c.oldest)); t.compiled == nil {
		return nil
	}
	switch err := validate(t.compiled, e.GetData()); {
	case err == nil:
		return nil
	case t.version == "":
		return fmt.Errorf("%w (by the schema of %s)", err, t.Name)
	case t.version == c.oldest:
		return fmt.Errorf("%w (by the schema of %s in %s, which is the version of an event that names no payload_version)", err, t.Name, t.version)
	default:
		return fmt.Errorf("%w (by the schema of %s in %s)", err, t.Name, t.version)
	}
}
