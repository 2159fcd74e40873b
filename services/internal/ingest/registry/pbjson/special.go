package pbjson

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/services/internal/ingest/registry/decoding"
	"github.com/hookferry/hookferry/services/internal/ingest/scalar"
)

// form is how a type of message is written.
type form uint8

const (
	ordinary form = iota
	wrapper
	timestamp
	decimal
	anyMessage
	// byLibrary is for the rare types with rules of their own, which protojson has.
	byLibrary
)

var forms = map[protoreflect.FullName]form{
	"google.protobuf.BoolValue": wrapper, "google.protobuf.StringValue": wrapper, "google.protobuf.BytesValue": wrapper,
	"google.protobuf.Int32Value": wrapper, "google.protobuf.Int64Value": wrapper, "google.protobuf.FloatValue": wrapper,
	"google.protobuf.UInt32Value": wrapper, "google.protobuf.UInt64Value": wrapper, "google.protobuf.DoubleValue": wrapper,
	"google.protobuf.Timestamp": timestamp, "confluent.type.Decimal": decimal, "google.protobuf.Any": anyMessage,
	"google.protobuf.Duration": byLibrary, "google.protobuf.FieldMask": byLibrary,
	"google.protobuf.Struct": byLibrary, "google.protobuf.Value": byLibrary, "google.protobuf.ListValue": byLibrary,
}

func formOf(message protoreflect.MessageDescriptor) form {
	form := forms[message.FullName()]
	// A schema may define a type of that name itself.
	if form != ordinary && message.Fields().ByNumber(1) == nil {
		return ordinary
	}
	return form
}

func (d *decoder) special(form form, message protoreflect.MessageDescriptor, data []byte, depth int) error {
	if form == byLibrary {
		return d.byLibrary(message, data)
	}
	fields, err := d.singles(message, data)
	if err != nil {
		return err
	}
	switch form {
	case wrapper:
		return d.value(message.Fields().ByNumber(1), fields[1], depth)
	case anyMessage:
		return d.anyMessage(fields[1], fields[2], depth)
	case decimal:
		d.out, err = scalar.Decimal(d.out, fields[1], int64(int32(numberIn(fields[3], protowire.VarintType))))
		return err
	}
	at := timestamppb.Timestamp{Seconds: int64(numberIn(fields[1], protowire.VarintType)), Nanos: int32(numberIn(fields[2], protowire.VarintType))}
	if !at.IsValid() {
		return errors.New("a timestamp is not within the years 1 to 9999, or has invalid nanos")
	}
	d.out = scalar.Time(d.out, at.AsTime())
	return nil
}

// anyMessage gives a type that the schema does not import as base64, because a record names no schema for it.
func (d *decoder) anyMessage(typeURL, value []byte, depth int) (err error) {
	if len(typeURL)+len(value) == 0 {
		d.out = append(d.out, "{}"...)
		return nil
	}
	if d.out, err = scalar.String(append(d.out, `{"@type":`...), typeURL); err != nil {
		return err
	}
	name := string(typeURL)
	inner, known := d.files.message(name[strings.LastIndexByte(name, '/')+1:])
	if known && formOf(inner) == ordinary {
		if err := d.limit.Check(d.out, depth); err != nil {
			return err
		}
		return d.members(inner, value, depth)
	}
	if d.out = append(d.out, `,"value":`...); known {
		err = d.message(inner, value, depth)
	} else {
		d.out = scalar.Bytes(d.out, value)
	}
	d.out = append(d.out, '}')
	return err
}

func (d *decoder) byLibrary(message protoreflect.MessageDescriptor, data []byte) error {
	generated, err := protoregistry.GlobalTypes.FindMessageByName(message.FullName())
	if err != nil {
		return err
	}
	decoded := generated.New().Interface()
	if err := (proto.UnmarshalOptions{RecursionLimit: decoding.MaxDepth}).Unmarshal(data, decoded); err != nil {
		return err
	}
	json, err := protojson.Marshal(decoded)
	if err != nil {
		return err
	}
	// protojson adds spaces at random.
	compact := jsontext.Value(json)
	err = compact.Compact()
	d.out = append(d.out, compact...)
	return err
}
