package source

import (
	"slices"

	"cel.dev/cel-go/common/types"

	"github.com/hookferry/hookferry/services/internal/domain/celjson"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/ingest/debezium"
	"github.com/hookferry/hookferry/services/internal/ingest/omit"
)

// replicaIdentity is what the config file says that PostgreSQL logs of a deleted row.
type replicaIdentity string

const (
	defaultIdentity replicaIdentity = "default"
	fullIdentity    replicaIdentity = "full"
	indexIdentity   replicaIdentity = "index"
)

// checkDelete fails if the tenants come from a column of a deleted row that Debezium may have made up. A column's default is
// some other tenant.
func (all tenantExpressions) checkDelete(in *input, names []string) error {
	if in.mapping.identity == indexIdentity || in.root == nil || in.err != nil {
		return nil
	}
	row, prefix := all.deletedRow(in)
	columns, cause := in.doubtfulColumns(row)
	if len(columns) == 0 {
		return nil
	}
	paths := make([]omit.Path, len(columns))
	for i, column := range columns {
		paths[i], _ = omit.ParsePath(prefix + "[" + string(event.Quote(column)) + "]") // Any name in quotes is a step.
	}
	without := &input{record: in.record, mapping: in.mapping, key: in.key}
	rest, _, _ := omit.Apply(in.root.Raw(), paths) // What is not JSON fails below.
	without.root, without.err = celjson.Parse(rest, jsonOptions)
	if others, _, err := all.evaluateParts(without); err != nil || !slices.Equal(names, others) {
		return &event.FieldError{Field: "tenant", Cause: cause}
	}
	return nil
}

// deletedRow also returns the row's path in the value.
func (all tenantExpressions) deletedRow(in *input) (row debezium.DeletedRow, path string) {
	if !all.readsBefore {
		if format := in.mapping.format.name; format == debeziumFormat || format == registryFormat {
			row = debezium.ExtractedRowOf(in.root.Raw())
		}
		return row, ""
	}
	change, path := in.root, "before"
	if payload, err := change.Member("payload"); err == nil {
		change, path = payload, "payload.before"
	}
	if changeOf(change) == "d" {
		row = debezium.DeletedRowOf(change.Raw())
	}
	return row, path
}

// doubtfulColumns returns the columns that may not be the row's own, and why.
func (in *input) doubtfulColumns(row debezium.DeletedRow) (columns []string, cause string) {
	// A table without a key cannot have the default identity.
	if row == nil || len(in.record.Key) == 0 {
		return nil, ""
	}
	s := in.mapping
	columns, defaults := row.Beside(in.keyJSON()), debezium.DefaultsIn(in.record.Value)
	if s.format.name == registryFormat {
		defaults = s.registry.Defaults(in.record)
	}
	switch {
	case !row.IsLogged(columns, defaults):
		return columns, "the deleted row has only blanks and defaults beside its key, so its tenant is not known. Give the table " +
			"REPLICA IDENTITY FULL. If its identity has the tenant's column already, set replica_identity to index"
	// format: json takes a record at its word.
	case (defaults == nil || len(columns) == len(row)) && s.identity != fullIdentity && s.format.name != jsonFormat:
		return columns, "without the schema and the key's columns, a deleted row's tenant cannot be told from a default. Give the table " +
			"REPLICA IDENTITY FULL, and then set replica_identity to full"
	}
	return nil, ""
}

// keyJSON reads a key that is text as JSON too, because it names the key's columns.
func (in *input) keyJSON() []byte {
	key := in.decodedKey()
	if in.mapping.keys == textKeys {
		key, _ = jsonKey(in.record.Key) // It is nil then.
	}
	if key == nil {
		return nil
	}
	if text, ok := key.ConvertToType(types.StringType).(types.String); ok {
		return event.Quote(string(text))
	}
	return celjson.Raw(key)
}
