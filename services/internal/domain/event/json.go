package event

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// ParseJSON reads an event in its JSON form, or a structured CloudEvent. The
// event's Data is a part of value, not a copy.
func ParseJSON(value []byte) (*hookferryv1.Event, error) {
	fields, err := splitFields(value, false)
	if err != nil {
		return nil, err
	}
	// Recognise a CloudEvent by its specversion, because files and most tools give no content type.
	if fields.specVersion.Kind() == '"' && isKnownVersion(string(unquote(fields.specVersion))) {
		return validateCloudEvent(readStructured(value))
	}
	e := &hookferryv1.Event{Data: slices.Clip(fields.data), PayloadVersion: readPayloadVersion(fields.payloadVersion)}
	if err := fields.readNames(e); err != nil {
		return nil, err
	}
	if e.OccurredAt, err = fields.readOccurredAt(); err != nil {
		return nil, err
	}
	if e.SearchKeys, err = readSearchKeys(fields.searchKeys); err != nil {
		return nil, err
	}
	if e.OrderingKey, err = fields.readOrderingKey(); err != nil {
		return nil, err
	}
	// splitFields has checked the data's syntax.
	if err := eventrule.CheckEncoding(e.GetData()); err != nil {
		return nil, err
	}
	return e, nil
}

func (f *rawFields) readNames(e *hookferryv1.Event) error {
	if f.hasTenants && isAbsent(f.tenant) {
		return &FieldError{Field: "tenant", Cause: `is required; in JSON, a list of tenants goes in "tenant" too, not in "tenants"`}
	}
	err := readTenant(e, f.tenant)
	if err != nil {
		return err
	}
	if e.Type, err = readText("type", f.eventType); err != nil {
		return err
	}
	if e.Id, err = readIdentifier("id", f.id); err != nil {
		return err
	}
	return eventrule.CheckNames(e)
}

func readText(field string, value jsontext.Value) (string, error) {
	switch {
	case isAbsent(value):
		return "", nil
	case value.Kind() == '"':
		return string(unquote(value)), nil
	}
	return "", wrongKind(field, "a string", value)
}

// readIdentifier accepts a string or an integer. An integer is kept as its digits, so it cannot overflow.
func readIdentifier(field string, value jsontext.Value) (string, error) {
	switch {
	case isAbsent(value), value.Kind() == '"':
		return readText(field, value)
	case value.Kind() != '0':
		return "", wrongKind(field, "a string or an integer", value)
	case bytes.ContainsAny(value, ".eE"):
		return "", &FieldError{Field: field, Cause: fmt.Sprintf("must be a string or an integer in plain digits, not %.40s", value)}
	}
	return string(value), nil
}

func isAbsent(value jsontext.Value) bool {
	return len(value) == 0 || string(value) == "null" || string(value) == `""`
}

// unquote returns the text of a JSON string that a decoder has accepted.
func unquote(quoted jsontext.Value) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	// It can only fail on invalid Unicode, which it turns into U+FFFD, and no field allows that.
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return text
}

func wrongKind(field, wanted string, value jsontext.Value) error {
	return &FieldError{Field: field, Cause: "must be " + wanted + ", not " + describe(value.Kind())}
}

func describe(kind jsontext.Kind) string {
	switch kind {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "a string"
	case '0':
		return "a number"
	default:
		return kind.String()
	}
}
