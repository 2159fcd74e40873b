// Package eventtype holds the operator's catalogue of event types.
package eventtype

import (
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/setting"
)

// Catalog is empty if it is nil.
type Catalog struct{}

// Read takes the config file's event_types section.
func Read(section setting.Value) (*Catalog, error) { return nil, section.Errorf("is not supported") }

// Validate says where an event departs from its type's schema, if the type asks for that.
func (c *Catalog) Validate(*hookferryv1.Event) error { return nil }
