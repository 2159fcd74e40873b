// Package source turns Kafka records into events. It reads the events topic, and sources: existing topics that
// the config file maps to events with CEL expressions. format.go lists the formats that a source can have.
package source

// Source is an existing topic, and the mapping from its records to events. It is safe for concurrent use.
type Source struct {
	Topic string
	Start Start

	mapping
}
