package pbjson

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hookferry/hookferry/services/internal/ingest/registry/decoding"
	"github.com/hookferry/hookferry/services/internal/ingest/scalar"
)

// usualFields is how many occurrences of a message fit on the stack.
const usualFields = 16

// JSON converts one record. A field that cannot be told from its default is written with it, so 0 and false are there.
func (m Message) JSON(body []byte) ([]byte, error) {
	d := decoder{files: m.files, limit: decoding.LimitFor(body), out: make([]byte, 0, 3*len(body))}
	if err := d.message(m.descriptor, body, 0); err != nil {
		return nil, err
	}
	if len(body) > 0 && !m.hasKnownField(body) {
		return nil, fmt.Errorf("none of its fields is in %s", m.descriptor.FullName())
	}
	return d.out, nil
}

// hasKnownField tells a newer producer's message, which has more fields, from another type of message.
func (m Message) hasKnownField(body []byte) bool {
	for len(body) > 0 {
		number, _, size := protowire.ConsumeField(body)
		if size < 0 || m.descriptor.Fields().ByNumber(number) != nil {
			return size > 0
		}
		body = body[size:]
	}
	return false
}

type decoder struct {
	files fileSet
	out   []byte
	limit decoding.Limit
}

func (d *decoder) message(message protoreflect.MessageDescriptor, data []byte, depth int) error {
	if err := d.limit.Check(d.out, depth); err != nil {
		return err
	}
	if form := formOf(message); form != ordinary {
		return d.special(form, message, data, depth+1)
	}
	d.out = append(d.out, '{')
	return d.members(message, data, depth+1)
}

// members writes the fields, and closes the object.
func (d *decoder) members(message protoreflect.MessageDescriptor, data []byte, depth int) error {
	found, err := scan(make([]occurrence, 0, usualFields), message, data)
	if err != nil {
		return err
	}
	fields := message.Fields()
	for i := range fields.Len() {
		var own []occurrence
		field := fields.Get(i)
		switch own, found = cutOccurrences(found, i); {
		case len(own) == 0 && field.Cardinality() == protoreflect.Required:
			err = errors.New("it is required, but missing")
		case len(own) > 0 || !field.HasPresence():
			d.separate('{')
			d.out = append(append(append(d.out, '"'), field.Name()...), '"', ':')
			err = d.field(field, own, data, depth)
		}
		if err != nil {
			return decoding.In(string(field.Name()), err)
		}
	}
	d.out = append(d.out, '}')
	return nil
}

// separate writes a comma, unless the object or array has just been opened.
func (d *decoder) separate(opening byte) {
	if d.out[len(d.out)-1] != opening {
		d.out = append(d.out, ',')
	}
}

func (d *decoder) field(field protoreflect.FieldDescriptor, own []occurrence, data []byte, depth int) error {
	switch {
	case field.IsMap():
		return d.entries(field, own, data, depth)
	case field.IsList():
		return d.list(field, own, data, depth)
	}
	return d.value(field, d.single(field, own, data), depth)
}

// single returns the value of a field that is not repeated: the last one, or for a message all of them merged.
func (d *decoder) single(field protoreflect.FieldDescriptor, own []occurrence, data []byte) (value []byte) {
	switch {
	case len(own) == 0:
		return nil
	case len(own) == 1 || field.Message() == nil:
		return own[len(own)-1].in(data)
	}
	for _, o := range own {
		value = append(value, o.in(data)...)
	}
	// Each level of a recursive message could otherwise hold its own copy of the record.
	d.limit -= decoding.Limit(len(value))
	return value
}

func (d *decoder) list(field protoreflect.FieldDescriptor, own []occurrence, data []byte, depth int) error {
	d.out = append(d.out, '[')
	wire := wireTypeOf(field.Kind())
	for _, o := range own {
		// A string or a message is one item, even if it is empty. Anything else is any number of numbers.
		for rest, whole := o.in(data), wire == protowire.BytesType; whole || len(rest) > 0; whole = false {
			size := len(rest)
			if !whole {
				if size = protowire.ConsumeFieldValue(field.Number(), wire, rest); size < 0 {
					return wireError(size)
				}
			}
			d.separate('[')
			if err := d.value(field, rest[:size], depth); err != nil {
				return err
			}
			rest = rest[size:]
		}
	}
	d.out = append(d.out, ']')
	return nil
}

// entries sorts a map by its keys, because serializers write it in any order.
func (d *decoder) entries(field protoreflect.FieldDescriptor, own []occurrence, data []byte, depth int) error {
	values := map[string][]byte{}
	for _, o := range own {
		entry, err := d.singles(field.Message(), o.in(data))
		if err != nil {
			return err
		}
		start := len(d.out)
		if err := d.value(field.MapKey(), entry[1], depth); err != nil {
			return err
		}
		key := string(d.out[start:])
		if key[0] != '"' {
			key = `"` + key + `"`
		}
		values[key], d.out = entry[2], d.out[:start]
	}
	d.out = append(d.out, '{')
	for _, key := range slices.Sorted(maps.Keys(values)) {
		d.separate('{')
		d.out = append(append(d.out, key...), ':')
		if err := d.value(field.MapValue(), values[key], depth); err != nil {
			return err
		}
	}
	d.out = append(d.out, '}')
	return nil
}

// singles returns the values of the fields with the numbers 1 to 3, which is all that entries and the special types have.
func (d *decoder) singles(message protoreflect.MessageDescriptor, data []byte) (byNumber [4][]byte, err error) {
	found, err := scan(make([]occurrence, 0, len(byNumber)), message, data)
	for len(found) > 0 {
		var own []occurrence
		field := message.Fields().Get(int(found[0].field))
		if own, found = cutOccurrences(found, field.Index()); int(field.Number()) < len(byNumber) {
			byNumber[field.Number()] = d.single(field, own, data)
		}
	}
	return byNumber, err
}

func (d *decoder) value(field protoreflect.FieldDescriptor, value []byte, depth int) (err error) {
	switch kind := field.Kind(); kind {
	case protoreflect.MessageKind, protoreflect.GroupKind:
		return d.message(field.Message(), value, depth)
	case protoreflect.StringKind:
		if d.out, err = scalar.String(d.out, value); err != nil {
			return err
		}
	case protoreflect.BytesKind:
		d.out = scalar.Bytes(d.out, value)
	case protoreflect.EnumKind:
		d.out = appendEnum(d.out, field.Enum(), protoreflect.EnumNumber(numberIn(value, protowire.VarintType)))
	default:
		d.out = appendNumber(d.out, kind, numberIn(value, wireTypeOf(kind)))
	}
	return d.limit.Check(d.out, depth)
}

// appendEnum writes a value that the schema does not have as a number.
func appendEnum(out []byte, enum protoreflect.EnumDescriptor, number protoreflect.EnumNumber) []byte {
	if enum.FullName() == "google.protobuf.NullValue" {
		return append(out, "null"...)
	}
	if known := enum.Values().ByNumber(number); known != nil {
		return append(append(append(out, '"'), known.Name()...), '"')
	}
	return strconv.AppendInt(out, int64(number), 10)
}

// appendNumber writes integers of 64 bits as strings, as the canonical mapping does.
func appendNumber(out []byte, kind protoreflect.Kind, n uint64) []byte {
	switch kind {
	case protoreflect.BoolKind:
		return strconv.AppendBool(out, n != 0)
	case protoreflect.Int32Kind, protoreflect.Sfixed32Kind:
		return strconv.AppendInt(out, int64(int32(n)), 10)
	case protoreflect.Sint32Kind:
		return strconv.AppendInt(out, protowire.DecodeZigZag(n&math.MaxUint32), 10)
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return strconv.AppendUint(out, n&math.MaxUint32, 10)
	case protoreflect.FloatKind:
		return scalar.Float(out, float64(math.Float32frombits(uint32(n))), 32)
	case protoreflect.DoubleKind:
		return scalar.Float(out, math.Float64frombits(n), 64)
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return append(strconv.AppendUint(append(out, '"'), n, 10), '"')
	case protoreflect.Sint64Kind:
		n = uint64(protowire.DecodeZigZag(n))
	}
	return append(strconv.AppendInt(append(out, '"'), int64(n), 10), '"')
}
