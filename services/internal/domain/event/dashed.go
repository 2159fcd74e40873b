package event

import (
	"errors"
	"maps"
)

// withDashed decides what a Kafka record's ce- headers are. Spring may write a CloudEvent's attributes with that prefix, which is
// HTTP's. But it also copies the headers of the request that caused an event, and those can name another tenant.
func (m Message) withDashed() Message {
	dashed := m.dashed
	m.dashed = nil
	switch {
	case dashed == nil, dashed["specversion"] != "" && m.attributes["specversion"] != "":
	case m.attributes["specversion"] == "" && (m.IsProtobuf() || hasEventFields(m.value)):
		m.dashedIgnored = dashed["specversion"] != ""
	case m.attributes == nil:
		m.attributes = dashed
	default:
		dashed = maps.Clone(dashed)
		maps.Copy(dashed, m.attributes)
		m.attributes = dashed
	}
	return m
}

// explainDashed adds to the value's error why the headers were not read instead.
func (m Message) explainDashed(err error) error {
	if invalid, ok := errors.AsType[*FieldError](err); ok && m.dashedIgnored {
		return &FieldError{Field: invalid.Field, Cause: invalid.Cause +
			". The value has an event's fields, so the ce- headers are ignored; if it is a CloudEvent's data, write them as ce_"}
	}
	return err
}

// hasEventFields reports whether value is meant as a whole event, even if it is a faulty one.
func hasEventFields(value []byte) bool {
	value, _ = Unframe(value)
	if normalized := Normalize(value); normalized != nil {
		value = normalized
	}
	fields, err := splitFields(value, false)
	if invalid, ok := errors.AsType[*FieldError](err); ok {
		return invalid.Field != ""
	}
	tenant, eventType, data := fields.tenant != nil, fields.eventType != nil, fields.data != nil
	return fields.specVersion != nil || tenant && (eventType || data) || eventType && data
}
