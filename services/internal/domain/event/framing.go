package event

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// Framing is a prefix in which a serializer names the schema, as errors call it. JSON starts with none of them.
type Framing string

// The framings that are recognised.
const (
	// ConfluentFraming is a zero byte and an id of 4 bytes.
	ConfluentFraming Framing = "Confluent's framing"
	// apicurioFraming is a zero byte and an id of 8 bytes, of which the first 4 are zero.
	apicurioFraming Framing = "Apicurio's framing with an id of 8 bytes"
	// glueFraming is a version, a codec and a schema's UUID.
	glueFraming Framing = "AWS Glue's framing"
	// singleObjectFraming is a marker and a schema's fingerprint.
	singleObjectFraming Framing = "Avro's single-object encoding"
)

const (
	confluentPrefix, apicurioPrefix, gluePrefix, singleObjectPrefix = 5, 9, 18, 10

	gluePlain, glueCompressed        = "\x03\x00", "\x03\x05"
	avroFileMagic, singleObjectMagic = "Obj\x01", "\xc3\x01"
	// springMagic is followed by the number of headers, and the length and name of the first.
	springMagic = 0xff

	useRegistry = "Avro and Protobuf are read in Confluent's framing, by a source with format: schema_registry"
)

var springHeaders = regexp.MustCompile(`^[\x01-\x7f]{2}\w{2}`)

// Unframe removes the prefix that a schema registry's serializer writes before JSON, if there is one.
func Unframe(value []byte) ([]byte, error) {
	framing, body := FramingOf(value)
	switch {
	case framing != "" && isDocument(body):
		return body, nil
	case framing == ConfluentFraming:
		return nil, &FieldError{Cause: fmt.Sprintf(
			"the value has %s (schema id %d) around what is not JSON; Avro and Protobuf need a source with format: schema_registry",
			framing, binary.BigEndian.Uint32(value[1:]))}
	case framing != "":
		return nil, &FieldError{Cause: fmt.Sprintf("the value has %s around what is not JSON; %s", framing, useRegistry)}
	case bytes.HasPrefix(value, []byte(avroFileMagic)):
		return nil, &FieldError{Cause: "the value is an Avro container; " + useRegistry}
	case len(value) < confluentPrefix:
	case bytes.HasPrefix(value, []byte(glueCompressed)):
		return nil, &FieldError{Cause: "the value was compressed by AWS Glue's serializer; turn that off, and use Kafka's compression"}
	case value[0] == springMagic && springHeaders.Match(value[1:]):
		return nil, &FieldError{Cause: "the value starts with Spring Cloud Stream's embedded headers; set the producer's headerMode to headers or none"}
	}
	return value, nil
}

// UnframeKey removes such a prefix only from a JSON string, because a framed number looks like a binary key.
// So does a string of one character, which is as long as an int64.
func UnframeKey(key []byte) []byte {
	const int64Bytes = 8
	if _, body := FramingOf(key); len(key) != int64Bytes && body.Kind() == '"' && body.IsValid() {
		return body
	}
	return key
}

// FramingOf returns the framing and what follows it, or nothing if there is none.
func FramingOf(value []byte) (Framing, jsontext.Value) {
	switch {
	case len(value) < confluentPrefix:
		return "", nil
	case bytes.HasPrefix(value, []byte(gluePlain)):
		return glueFraming, value[min(gluePrefix, len(value)):]
	case len(value) >= singleObjectPrefix && bytes.HasPrefix(value, []byte(singleObjectMagic)):
		return singleObjectFraming, nil
	case value[0] != 0:
		return "", nil
	case len(value) >= apicurioPrefix && binary.BigEndian.Uint32(value[1:]) == 0 && value[confluentPrefix] == 0:
		return apicurioFraming, value[apicurioPrefix:]
	}
	return ConfluentFraming, value[confluentPrefix:]
}

// isDocument takes no JSON number, because a short Avro record can pass for one.
func isDocument(body jsontext.Value) bool {
	kind := body.Kind()
	return (kind == '{' || kind == '[' || bytes.HasPrefix(body, []byte(`"{`))) && body.IsValid(eventrule.JSONOptions...)
}
