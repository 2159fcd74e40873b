package event

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// Normalize undoes what a serializer has done to an event. It returns nil unless value has one of these forms: a JSON
// string that holds the event, Kafka Connect's envelope, and .NET's capitalised names. The data keeps its bytes.
func Normalize(value []byte) []byte {
	var normalized []byte
	value = bytes.Trim(bytes.TrimPrefix(value, []byte(byteOrderMark)), jsonWhitespace)
	if payload := connectPayload(value); payload != nil {
		value, normalized = payload, payload
	}
	if text := objectInString(value); text != nil {
		value, normalized = text, text
	}
	if jsontext.Value(value).Kind() != '{' {
		return nil
	}
	if renamed := withOurNames(value); renamed != nil {
		return renamed
	}
	return normalized
}

// objectInString returns the JSON object that a JSON string holds, or else nil. Jackson writes it in base64 if it is given bytes.
func objectInString(value []byte) []byte {
	text, err := jsontext.AppendUnquote(nil, value)
	if err != nil {
		return nil
	}
	if jsontext.Value(text).Kind() == '{' {
		return text
	}
	// Many words that start with "ex" decode to a brace and junk.
	if text, err = base64.StdEncoding.AppendDecode(nil, text); err != nil || !isObject(text) {
		return nil
	}
	return text
}

func isObject(value jsontext.Value) bool {
	return value.Kind() == '{' && value.IsValid(eventrule.JSONOptions...)
}

// IsEncodedTwice reports whether value is a JSON string that holds an object, alone or in Kafka Connect's envelope.
func IsEncodedTwice(value []byte) bool {
	if payload := connectPayload(value); payload != nil {
		value = payload
	}
	return isObject(objectInString(bytes.Trim(value, jsonWhitespace)))
}

// capitalised has the names that .NET's serializers, and Go's without tags, give to an event's fields.
var capitalised = map[string]string{
	"Tenant": "tenant", "Type": "type", "Id": "id", "ID": "id", "Data": "data", "OccurredAt": "occurred_at", "SearchKeys": searchKeysField,
	"PayloadVersion": payloadVersionField, "OrderingKey": orderingKeyCamel,
}

// withOurNames returns nil unless the object names its tenant as Tenant. It keeps a field that is given twice, for ParseJSON to refuse.
func withOurNames(object []byte) []byte {
	var members map[string]json.RawMessage
	if !bytes.Contains(object, []byte(`"Tenant"`)) || json.Unmarshal(object, &members) != nil || members["Tenant"] == nil || members["tenant"] != nil {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(object), eventrule.JSONOptions...)
	_, _ = decoder.ReadToken() // Unmarshal has checked the syntax.
	var renamed [][]byte
	for decoder.PeekKind() == '"' {
		name, _ := decoder.ReadValue()
		if ours, ok := capitalised[string(unquote(name))]; ok {
			name = Quote(ours)
		}
		value, _ := decoder.ReadValue()
		renamed = append(renamed, slices.Concat(name, []byte(":"), value))
	}
	return slices.Concat([]byte("{"), bytes.Join(renamed, []byte(",")), []byte("}"))
}
