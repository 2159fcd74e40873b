package clickhouse

import (
	"encoding/binary"
	"errors"
)

var errMalformed = errors.New("ClickHouse's response ends in the middle of a row")

// Row reads the columns of a result in the RowBinary format, in order. The format has no types, so a query must give each column the
// type that is read. A read past the end returns zero, and fails the query.
type Row struct {
	rest []byte
	err  error
}

func (r *Row) take(size uint64) []byte {
	if size > uint64(len(r.rest)) {
		r.rest, r.err = nil, errMalformed
		return nil
	}
	taken := r.rest[:size:size]
	r.rest = r.rest[size:]
	return taken
}

// Bytes reads a String. The result shares the response's memory.
func (r *Row) Bytes() []byte {
	size, width := binary.Uvarint(r.rest)
	if width <= 0 {
		r.rest, r.err = nil, errMalformed
		return nil
	}
	r.rest = r.rest[width:]
	return r.take(size)
}

// Text reads a String.
func (r *Row) Text() string { return string(r.Bytes()) }

// Int reads an Int64 or a UInt64.
func (r *Row) Int() int64 {
	if taken := r.take(8); taken != nil {
		return int64(binary.LittleEndian.Uint64(taken))
	}
	return 0
}

// Bool reads a Bool or a UInt8.
func (r *Row) Bool() bool {
	taken := r.take(1)
	return taken != nil && taken[0] != 0
}

// Fail makes the query return err, unless that is nil.
func (r *Row) Fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Batch is rows to insert, in the RowBinary format. Each method appends a column's value.
type Batch []byte

// UInt8 also appends an Enum8.
func (b *Batch) UInt8(value uint8) { *b = append(*b, value) }

// UInt16 also appends a Date, in days since 1970.
func (b *Batch) UInt16(value uint16) { *b = binary.LittleEndian.AppendUint16(*b, value) }

func (b *Batch) UInt32(value uint32) { *b = binary.LittleEndian.AppendUint32(*b, value) }

// UInt64 also appends an Int64.
func (b *Batch) UInt64(value uint64) { *b = binary.LittleEndian.AppendUint64(*b, value) }

// Length begins an array.
func (b *Batch) Length(length int) { *b = binary.AppendUvarint(*b, uint64(length)) }

// Text appends a String.
func (b *Batch) Text(value string) {
	b.Length(len(value))
	*b = append(*b, value...)
}

// Bytes appends a String.
func (b *Batch) Bytes(value []byte) {
	b.Length(len(value))
	*b = append(*b, value...)
}
