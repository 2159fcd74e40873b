package avrojson

import (
	"encoding/json"
	"slices"

	"github.com/twmb/avro"

	"github.com/hookferry/hookferry/services/internal/ingest/debezium"
)

// defaultBytes is what a default takes beside its text.
const defaultBytes = 100

// Defaults returns the columns' defaults if the schema is that of Debezium's change events or rows, and otherwise nil.
func (s *Schema) Defaults() debezium.Defaults { return s.defaults }

// findDefaults reads what Kafka Connect's converter notes in the type of each column.
func (s *Schema) findDefaults(root *avro.SchemaNode) {
	row := rowOf(notNull(root))
	if row == nil || row.Props["connect.name"] == nil {
		return
	}
	s.defaults = debezium.Defaults{}
	for i := range row.Fields {
		name, column := row.Fields[i].Name, notNull(&row.Fields[i].Type)
		value, hasDefault := column.Props["connect.default"]
		if !hasDefault {
			continue
		}
		var plain []byte
		if kind := kinds[column.Type]; column.Props["connect.name"] == nil && (kind == kindString || kind == kindInt || kind == kindLong) {
			plain, _ = json.Marshal(value) // It was parsed from JSON.
		}
		s.defaults[name] = plain
		s.memory += defaultBytes + len(name) + len(plain)
	}
}

func rowOf(root *avro.SchemaNode) *avro.SchemaNode {
	if slices.ContainsFunc(root.Fields, func(f avro.SchemaField) bool { return f.Name == debezium.DeletedField }) {
		return root
	}
	if len(root.Fields) > 0 && root.Fields[0].Name == "before" {
		return notNull(&root.Fields[0].Type)
	}
	return nil
}

func notNull(n *avro.SchemaNode) *avro.SchemaNode {
	for i := range n.Branches {
		if n.Branches[i].Type != "null" {
			return &n.Branches[i]
		}
	}
	return n
}
