package demo

import (
	_ "embed"

	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

//go:embed event_types.yaml
var eventTypes []byte

// Catalog describes the demo's events, for when the config file has no catalogue.
func Catalog() (*eventtype.Catalog, error) {
	section, err := setting.Parse("event_types.yaml", eventTypes)
	if err != nil {
		return nil, err
	}
	return eventtype.Read(section)
}
