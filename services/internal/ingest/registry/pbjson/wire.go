package pbjson

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hookferry/hookferry/services/internal/ingest/registry/decoding"
)

// occurrence is one appearance of a field on the wire. It is small, because a record may have a million.
type occurrence struct {
	// field is the index in the message's descriptor.
	field int32
	// start and end are where the value is, without its tag and length.
	start, end uint32
	wire       protowire.Type
}

func (o occurrence) in(data []byte) []byte { return data[o.start:o.end] }

// scan lists the fields that count, in the schema's order. It passes over those that the schema does not have.
func scan(found []occurrence, message protoreflect.MessageDescriptor, data []byte) ([]occurrence, error) {
	fields, hasOneof := message.Fields(), false
	for at := 0; at < len(data); {
		number, o, next, err := cutField(data, at)
		if err != nil {
			return nil, err
		}
		at = next
		field := fields.ByNumber(number)
		if field == nil {
			continue
		}
		if !accepts(field, o.wire) {
			return nil, decoding.In(string(field.Name()), fmt.Errorf("what was written is not of the type %s", field.Kind()))
		}
		o.field, hasOneof = int32(field.Index()), hasOneof || field.ContainingOneof() != nil
		found = append(found, o)
	}
	if hasOneof {
		found = withoutReplacedChoices(found, message)
	}
	byField := func(a, b occurrence) int { return cmp.Or(cmp.Compare(a.field, b.field), cmp.Compare(a.start, b.start)) }
	slices.SortFunc(found, byField)
	return found, nil
}

func cutField(data []byte, at int) (number protowire.Number, o occurrence, next int, err error) {
	number, wire, size := protowire.ConsumeTag(data[at:])
	if size < 0 {
		return 0, o, 0, wireError(size)
	}
	at += size
	if size = protowire.ConsumeFieldValue(number, wire, data[at:]); size < 0 {
		return 0, o, 0, wireError(size)
	}
	start, end := at, at+size
	switch wire {
	case protowire.BytesType:
		_, lengthSize := protowire.ConsumeVarint(data[at:])
		start += lengthSize
	case protowire.StartGroupType:
		group, _ := protowire.ConsumeGroup(number, data[at:])
		end = start + len(group)
	}
	return number, occurrence{start: uint32(start), end: uint32(end), wire: wire}, at + size, nil
}

func wireError(code int) error {
	if errors.Is(protowire.ParseError(code), io.ErrUnexpectedEOF) {
		return decoding.ErrTruncated
	}
	return errors.New("it is not Protobuf")
}

// withoutReplacedChoices keeps, of each oneof, only what came after its last change of field.
func withoutReplacedChoices(found []occurrence, message protoreflect.MessageDescriptor) []occurrence {
	const replaced = -1
	chosen := map[int]int32{}
	for i, o := range slices.Backward(found) {
		if oneof := message.Fields().Get(int(o.field)).ContainingOneof(); oneof != nil {
			if field, ok := chosen[oneof.Index()]; ok && field != o.field {
				found[i].field = replaced
			}
			chosen[oneof.Index()] = found[i].field
		}
	}
	return slices.DeleteFunc(found, func(o occurrence) bool { return o.field == replaced })
}

func accepts(field protoreflect.FieldDescriptor, wire protowire.Type) bool {
	if field.Message() != nil {
		return wire == protowire.BytesType || wire == protowire.StartGroupType
	}
	// A list of numbers may be packed.
	return wire == wireTypeOf(field.Kind()) || wire == protowire.BytesType && field.IsList()
}

func wireTypeOf(kind protoreflect.Kind) protowire.Type {
	switch kind {
	case protoreflect.Fixed32Kind, protoreflect.Sfixed32Kind, protoreflect.FloatKind:
		return protowire.Fixed32Type
	case protoreflect.Fixed64Kind, protoreflect.Sfixed64Kind, protoreflect.DoubleKind:
		return protowire.Fixed64Type
	case protoreflect.StringKind, protoreflect.BytesKind, protoreflect.MessageKind, protoreflect.GroupKind:
		return protowire.BytesType
	}
	return protowire.VarintType
}

// numberIn reads a varint or a fixed number. No bytes are the default, 0.
func numberIn(value []byte, wire protowire.Type) (n uint64) {
	switch wire {
	case protowire.Fixed32Type:
		small, _ := protowire.ConsumeFixed32(value)
		return uint64(small)
	case protowire.Fixed64Type:
		n, _ = protowire.ConsumeFixed64(value)
	default:
		n, _ = protowire.ConsumeVarint(value)
	}
	return n
}

// cutOccurrences splits off those of one field from the front.
func cutOccurrences(found []occurrence, field int) (own, rest []occurrence) {
	count := 0
	for count < len(found) && int(found[count].field) == field {
		count++
	}
	return found[:count], found[count:]
}
