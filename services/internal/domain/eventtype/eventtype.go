// Package eventtype holds the operator's catalogue of event types.
package eventtype

import (
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// Catalog is empty if it is nil. It never changes. A type need not be in it to be published and delivered.
type Catalog struct {
	// types is sorted by name.
	types  []*Type
	byName map[string]*Type
	// families are the entries with a * in their names, which only keep types from tenants.
	families []*Type
}

// Type is one entry. Schema and Example are JSON as the operator wrote it, or nil.
type Type struct {
	Name, Description string
	Schema, Example   []byte
	// Validated says that an event which departs from the schema is a dead letter.
	Validated bool

	audience Audience
	compiled *jsonschema.Schema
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

// For lists the types that a tenant may see, by name.
func (c *Catalog) For(tenant string) []*Type {
	return slices.DeleteFunc(slices.Clone(c.All()), func(t *Type) bool { return !c.Allows(tenant, t.Name) })
}

// Find returns nil for a type that is unknown or is kept from the tenant.
func (c *Catalog) Find(tenant, name string) *Type {
	if c == nil || !c.Allows(tenant, name) {
		return nil
	}
	return c.byName[name]
}

// Allows reports whether the tenant may get events of a type. Every entry that matches must agree.
func (c *Catalog) Allows(tenant, name string) bool {
	if c == nil {
		return true
	}
	if t := c.byName[name]; t != nil && !t.audience.has(tenant) {
		return false
	}
	return !slices.ContainsFunc(c.families, func(family *Type) bool { return family.covers(name) && !family.audience.has(tenant) })
}

// AudienceOf takes the families into account.
func (c *Catalog) AudienceOf(t *Type) (audience Audience) {
	for _, entry := range append([]*Type{t}, c.families...) {
		if entry.audience.Limited && entry.covers(t.Name) {
			allowed := slices.DeleteFunc(slices.Clone(entry.audience.Tenants), func(tenant string) bool { return !c.Allows(tenant, t.Name) })
			return Audience{Limited: true, Tenants: allowed}
		}
	}
	return audience
}

func (t *Type) covers(name string) bool { return endpoint.Subscription{t.Name}.Matches(name) }

// Validate says where an event departs from its type's schema, if the type asks for that.
func (c *Catalog) Validate(e *hookferryv1.Event) error {
	if c == nil {
		return nil
	}
	if t := c.byName[e.GetType()]; t != nil && t.Validated {
		if err := conforms(t.compiled, e.GetData()); err != nil {
			return fmt.Errorf("%w (by the schema of %s)", err, t.Name)
		}
	}
	return nil
}
