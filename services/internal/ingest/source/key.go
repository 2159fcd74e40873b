package source

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"regexp"
	"unicode/utf8"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/celjson"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/ingest/debezium"
)

// keyFormat says how a source's keys are encoded.
type keyFormat string

const (
	textKeys     keyFormat = "text"
	longKeys     keyFormat = "long"
	intKeys      keyFormat = "int"
	jsonKeys     keyFormat = "json"
	registryKeys keyFormat = registryFormat
)

// The lengths of what Kafka's LongSerializer and IntegerSerializer write.
const longBytes, intBytes = 8, 4

// maxSchemaID is above the ids of nearly all registries. Confluent Cloud counts from 100,001.
const maxSchemaID = 1 << 18

var (
	keyOptions = &celjson.Options{Name: "key", RejectDuplicates: true, BigIntegersAsStrings: true}
	// encodedText matches text in UTF-16, and text after its length, as Avro and Protobuf write it, framed or not.
	encodedText = regexp.MustCompile(`^(\x00[\w-])+$|^[\x01-\x1f]{1,2}[\w-]+$|^\x00\x00(?s:.{2,3})\x04[\w-]{2}$`)
)

// decodeKey returns the variable key.
func (s *mapping) decodeKey(record *kgo.Record) (ref.Val, error) {
	switch key := record.Key; {
	case s.keys == textKeys || len(key) == 0:
		return types.String(keyText(key)), nil
	case s.keys == longKeys && len(key) == longBytes:
		return types.Int(binary.BigEndian.Uint64(key)), nil
	case s.keys == intKeys && len(key) == intBytes:
		return types.Int(int32(binary.BigEndian.Uint32(key))), nil
	case s.keys == longKeys || s.keys == intKeys:
		return nil, &event.FieldError{Field: "key", Cause: fmt.Sprintf("has %d bytes, but key_format is %s; a long has 8, and an int has 4", len(key), s.keys)}
	case s.keys == jsonKeys:
		return jsonKey(key)
	}
	decoded, framed, err := s.registry.Key(record)
	switch {
	case err != nil:
		return nil, err
	case framed:
		return parseKey(decoded)
	}
	return jsonKey(record.Key)
}

// keyText undoes a JSON serializer. Any other key keeps all its bytes, because a binary one can serve as an id.
func keyText(key []byte) string {
	if body := event.UnframeKey(key); bytes.HasPrefix(body, []byte(`"`)) || bytes.HasPrefix(body, []byte(`{"schema"`)) {
		if text, err := event.PlainText("key", string(body)); err == nil {
			return text
		}
	}
	return string(key)
}

// jsonKey parses an object, or what Kafka Connect's envelope holds. Any other key is text, because 1042 may be either.
func jsonKey(key []byte) (ref.Val, error) {
	if written := jsontext.Value(key); written.Kind() != '{' || !written.IsValid(jsontext.AllowDuplicateNames(true)) {
		return types.String(keyText(key)), nil
	}
	decoded, err := debezium.ToJSON(key)
	if err != nil {
		return nil, &event.FieldError{Field: "key", Cause: err.Error()}
	}
	return parseKey(decoded)
}

func parseKey(decoded []byte) (ref.Val, error) {
	root, err := celjson.Parse(decoded, keyOptions)
	if err != nil {
		return nil, err
	}
	return root.Value(), nil
}

// integerKey reads a key that is not text as a long or an int, unless something else is written with the same bytes.
func (s *mapping) integerKey(record *kgo.Record) (n uint64, ok bool) {
	key := record.Key
	switch {
	case encodedText.Match(key):
		return 0, false
	case len(key) == intBytes:
		return uint64(binary.BigEndian.Uint32(key)), key[0] == 0
	// A key that starts with a printable character may be padded text.
	case len(key) != longBytes || key[0] >= ' ':
		return 0, false
	}
	n = binary.BigEndian.Uint64(key)
	isLittleEndian := n != 0 && uint32(n) == 0
	// Confluent's framing is a zero byte and a schema's id, which is never 0 and never huge. A registry would have known its own.
	mayBeFramed := s.keys != registryKeys && n >= 1<<24 && n < 1<<48 &&
		(bytes.HasPrefix(record.Value, []byte{0}) || jsontext.Value(key[5:]).IsValid() || n>>24 <= maxSchemaID && isShortKey(key[5:]))
	return n, !isLittleEndian && !mayBeFramed
}

// isShortKey reports whether three bytes are a whole key in Avro or Protobuf: a number or a text, alone, in a union or in a record.
func isShortKey(body []byte) bool {
	isNumber := func(b []byte) bool {
		_, size := binary.Uvarint(b)
		return size == len(b) && b[size-1] != 0
	}
	const secondBranch, textOfTwo, firstField = 2, 4, 8
	return isNumber(body) ||
		(body[0] == 0 || body[0] == secondBranch) && (isNumber(body[1:]) || (body[1] == 2 || body[1] == firstField) && body[2] < 0x80) ||
		body[0] == textOfTwo && utf8.Valid(body[1:])
}
