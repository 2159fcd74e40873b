package debezium

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// blank matches what Debezium makes up for a NOT NULL column without a default, as JSON: false, or a zero of any type in any
// of the connector's modes, such as 0.0, "", "AA==", "1970-01-01T00:00:00Z" or "{}".
var blank = regexp.MustCompile(`^(null|false|"?(1970-01-01)?[-+0:.TZPYMDHSA= {}\[\]]*"?)$`)

// DeletedField is "true" in a deleted row that the transformation ExtractNewRecordState has taken out of its change event.
const DeletedField = "__deleted"

// Defaults has the default, as JSON, of each of a table's columns that has one. It is nil for a column whose default cannot be
// compared with a value.
type Defaults map[string]jsontext.Value

// DefaultsIn returns the defaults in the envelope of a change event or a row, or nil if there is none.
func DefaultsIn(written []byte) Defaults {
	described, _, _ := Envelope(written)
	s, _ := schemas.parse(described)
	if s == nil {
		return nil
	}
	return cmp.Or(s.members["before"], s).defaults
}

// DeletedRow is the before of a delete from PostgreSQL. By default PostgreSQL logs only the primary key, and Debezium fills the
// other columns with null, a blank or their default.
type DeletedRow map[string]json.RawMessage

// DeletedRowOf returns nil for any other record.
func DeletedRowOf(change []byte) DeletedRow {
	var parts struct {
		Op     string
		Before DeletedRow
		Source struct{ Connector string }
	}
	if json.Unmarshal(change, &parts) != nil || parts.Op != "d" || parts.Source.Connector != "postgresql" {
		return nil
	}
	return parts.Before
}

// ExtractedRowOf returns a deleted row without the fields that the transformation has added, or nil for any other record.
// Such a row does not say which database it is from.
func ExtractedRowOf(document []byte) (row DeletedRow) {
	if !bytes.Contains(document, []byte(`"`+DeletedField+`"`)) || json.Unmarshal(document, &row) != nil || !isSame(row[DeletedField], []byte("true")) {
		return nil
	}
	maps.DeleteFunc(row, func(name string, _ json.RawMessage) bool { return strings.HasPrefix(name, "__") })
	return row
}

// Beside lists the columns that are not in the key, which is an object or the value of one column. If the key does not tell,
// it lists all.
func (row DeletedRow) Beside(key jsontext.Value) []string {
	var keyColumns map[string]json.RawMessage
	_ = json.Unmarshal(key, &keyColumns) // Any other key has none.
	rest := slices.DeleteFunc(slices.Sorted(maps.Keys(row)), func(column string) bool {
		return keyColumns[column] != nil || isSame(row[column], key)
	})
	if keyColumns == nil && len(rest) != len(row)-1 {
		return slices.Sorted(maps.Keys(row))
	}
	return rest
}

// IsLogged reports whether one of the columns has a value that Debezium cannot have made up.
func (row DeletedRow) IsLogged(columns []string, defaults Defaults) bool {
	return slices.ContainsFunc(columns, func(column string) bool {
		value := jsontext.Value(row[column])
		byDefault, hasDefault := defaults[column]
		return value.Kind() != '{' && value.Kind() != '[' && !blank.Match(value) &&
			(!hasDefault || byDefault != nil && !isSame(value, byDefault))
	})
}

// isSame ignores quotes and escapes, and the padding of a CHAR column.
func isSame(a, b []byte) bool { return bytes.Equal(textOf(a), textOf(b)) }

func textOf(value []byte) []byte {
	if text, err := jsontext.AppendUnquote(nil, value); err == nil {
		value = text
	}
	return bytes.TrimSpace(value)
}
