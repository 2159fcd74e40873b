package event

import (
	"bytes"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

const (
	byteOrderMark  = "\uFEFF"
	jsonWhitespace = " \t\r\n"
)

// rawFields are an event's fields as they were written. A missing one is nil.
type rawFields struct {
	tenant, eventType, id, data   jsontext.Value
	occurredAt, occurredAtCamel   jsontext.Value
	specVersion, searchKeys       jsontext.Value
	payloadVersion                jsontext.Value
	orderingKey, orderingKeyCamel jsontext.Value
	// hasTenants says that there is a member by the name that Protobuf has for a list. In JSON it is ignored.
	hasTenants bool
	// cloud is true for a CloudEvent. Only a CloudEvent has the fields below.
	cloud                                            bool
	source, time, partitionKey                       jsontext.Value
	dataContentType, dataContentEncoding, dataBase64 jsontext.Value
}

// slot returns where the named field is kept, or nil for an unknown name.
func (f *rawFields) slot(name []byte) *jsontext.Value {
	switch string(name) {
	case "tenant":
		return &f.tenant
	case "type":
		return &f.eventType
	case "id":
		return &f.id
	case "data":
		return &f.data
	case "occurred_at":
		return &f.occurredAt
	case "occurredAt":
		return &f.occurredAtCamel
	case searchKeysField, "searchKeys":
		return &f.searchKeys
	case payloadVersionField, "payloadVersion":
		return &f.payloadVersion
	case orderingKeyField:
		return &f.orderingKey
	case orderingKeyCamel:
		return &f.orderingKeyCamel
	case "tenants":
		f.hasTenants = true
	case "specversion":
		return &f.specVersion
	}
	if f.cloud {
		return f.cloudSlot(name)
	}
	return nil
}

// splitter reads from a bytes.Buffer because a decoder then works in place: the
// values that it returns are parts of the input, and stay valid.
type splitter struct {
	input   bytes.Buffer
	decoder jsontext.Decoder
}

var splitters = sync.Pool{New: func() any { return new(splitter) }}

// splitFields checks the syntax of a whole event and finds its fields, in one pass.
func splitFields(value []byte, cloud bool) (rawFields, error) {
	value = bytes.TrimPrefix(value, []byte(byteOrderMark))
	if isBlank(value) {
		return rawFields{}, errEmpty()
	}
	s := splitters.Get().(*splitter) //nolint:forcetypeassert // The pool holds nothing else.
	defer splitters.Put(s)
	s.input = *bytes.NewBuffer(value)
	s.decoder.Reset(&s.input, eventrule.JSONOptions...)

	fields := rawFields{cloud: cloud}
	if err := s.readObject(&fields); err != nil {
		return rawFields{}, err
	}
	if !isBlank(value[s.decoder.InputOffset():]) {
		return rawFields{}, &FieldError{Cause: "not valid JSON: more follows the event's closing brace; send one event at a time"}
	}
	return fields, nil
}

func (s *splitter) readObject(fields *rawFields) error {
	opening, err := s.decoder.ReadToken()
	if err != nil {
		return eventrule.SyntaxError("", err)
	}
	if opening.Kind() != '{' {
		return &FieldError{Cause: "the event must be a JSON object, not " + describe(opening.Kind())}
	}
	for s.decoder.PeekKind() != '}' {
		if err := s.readMember(fields); err != nil {
			return err
		}
	}
	if _, err := s.decoder.ReadToken(); err != nil {
		return eventrule.SyntaxError("", err)
	}
	return nil
}

func (s *splitter) readMember(fields *rawFields) error {
	quoted, err := s.decoder.ReadValue()
	if err != nil {
		return eventrule.SyntaxError("", err)
	}
	name := unquote(quoted)
	slot := fields.slot(name)
	value, err := s.decoder.ReadValue()
	switch {
	case err != nil && slot == nil:
		return eventrule.SyntaxError("", err)
	case err != nil:
		return eventrule.SyntaxError(string(name), err)
	case slot == nil:
		return nil
	case *slot != nil && !bytes.Equal(*slot, value):
		// JSON readers disagree on which one counts, and a guess could pick the wrong tenant.
		return &FieldError{Field: string(name), Cause: "is given twice, with different values"}
	}
	*slot = value
	return nil
}

func isBlank(text []byte) bool { return len(bytes.TrimLeft(text, jsonWhitespace)) == 0 }
