package sqldb

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/jackc/pgx/v5/pgtype"
)

// arrayCodec encodes a slice of Values in one allocation. The driver allocates for each element, and grows its buffer on demand, which
// costs five times the array's size in copies and garbage.
type arrayCodec[V Value] struct {
	pgtype.Codec
	elementOID uint32
}

func registerArrays(types *pgtype.Map) {
	registerArray[string](types, pgtype.TextArrayOID, pgtype.TextOID)
	registerArray[int16](types, pgtype.Int2ArrayOID, pgtype.Int2OID)
	registerArray[int32](types, pgtype.Int4ArrayOID, pgtype.Int4OID)
	registerArray[int64](types, pgtype.Int8ArrayOID, pgtype.Int8OID)
	registerArray[[]byte](types, pgtype.ByteaArrayOID, pgtype.ByteaOID)
}

func registerArray[V Value](types *pgtype.Map, oid, elementOID uint32) {
	if array, ok := types.TypeForOID(oid); ok {
		types.RegisterType(&pgtype.Type{Name: array.Name, OID: oid, Codec: arrayCodec[V]{array.Codec, elementOID}})
	}
}

// PreferredFormat is binary for text too, where the driver would quote each element.
func (arrayCodec[V]) PreferredFormat() int16 { return pgtype.BinaryFormatCode }

func (c arrayCodec[V]) PlanEncode(types *pgtype.Map, oid uint32, format int16, value any) pgtype.EncodePlan {
	if _, ok := value.([]V); ok && format == pgtype.BinaryFormatCode {
		return c
	}
	return c.Codec.PlanEncode(types, oid, format, value)
}

func (c arrayCodec[V]) Encode(value any, buffer []byte) ([]byte, error) {
	const headerBytes, fieldBytes = 20, 12
	values, _ := value.([]V)
	size := headerBytes + fieldBytes*len(values)
	for _, each := range values {
		switch v := any(each).(type) {
		case string:
			size += len(v)
		case []byte:
			size += len(v)
		}
	}
	buffer = slices.Grow(buffer, size)
	// One dimension, which may have nulls, and whose first index is 1.
	for _, word := range []uint32{1, 1, c.elementOID, uint32(len(values)), 1} {
		buffer = binary.BigEndian.AppendUint32(buffer, word)
	}
	for _, each := range values {
		buffer = appendField(buffer, each)
	}
	return buffer, nil
}

// appendField appends a value in the binary format of arrays and of COPY: its length, and then its bytes.
func appendField[V Value](dst []byte, value V) []byte {
	big := binary.BigEndian
	switch v := any(value).(type) {
	case string:
		return append(big.AppendUint32(dst, uint32(len(v))), v...)
	case int16:
		return big.AppendUint16(big.AppendUint32(dst, 2), uint16(v))
	case int32:
		return big.AppendUint32(big.AppendUint32(dst, 4), uint32(v))
	case int64:
		return big.AppendUint64(big.AppendUint32(dst, 8), uint64(v))
	case []byte:
		if v != nil {
			return append(big.AppendUint32(dst, uint32(len(v))), v...)
		}
	}
	return big.AppendUint32(dst, math.MaxUint32) // A length of -1 is NULL.
}
