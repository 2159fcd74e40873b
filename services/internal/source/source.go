// Package source reads events from topics that were not made for Hookferry.
package source

import "github.com/hookferry/hookferry/services/internal/setting"

// Source is one such topic.
type Source struct{ Topic string }

// Read takes the config file's sources section.
func Read(section setting.Value) ([]*Source, error) { return nil, section.Errorf("is not supported") }
