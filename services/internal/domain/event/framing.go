package event

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

const (
	// confluentPrefix is the length of Confluent's framing: a zero byte and a schema id. JSON never starts with a zero byte.
	confluentPrefix = 5
	avroFileMagic   = "Obj\x01"
)

// Unframe removes the prefix that Confluent's serializers write, if there is one.
func Unframe(value []byte) ([]byte, error) {
	if bytes.HasPrefix(value, []byte(avroFileMagic)) {
		return nil, &FieldError{Cause: "the value is an Avro container; only JSON is read"}
	}
	if len(value) < confluentPrefix || value[0] != 0 {
		return value, nil
	}
	// A short Avro record can pass for a JSON number.
	body := jsontext.Value(value[confluentPrefix:])
	if kind := body.Kind(); (kind == '{' || kind == '[') && body.IsValid(eventrule.JSONOptions...) {
		return body, nil
	}
	return nil, &FieldError{Cause: fmt.Sprintf(
		"the value has Confluent's framing (schema id %d) around what is not JSON; Avro and Protobuf are not read",
		binary.BigEndian.Uint32(value[1:]))}
}
