package avrojson

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/hookferry/hookferry/services/internal/ingest/registry/decoding"
)

// reader takes Avro's primitives from the front of a record. After an error it returns zeros.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.err == nil && err != nil {
		r.rest, r.err = nil, err
	}
}

func (r *reader) long() int64 {
	n, size := binary.Varint(r.rest)
	switch {
	case size == 0:
		r.fail(decoding.ErrTruncated)
	case size < 0:
		r.fail(errors.New("a number has more than 64 bits"))
	default:
		r.rest = r.rest[size:]
	}
	return n
}

func (r *reader) int() int32 {
	n := r.long()
	if int64(int32(n)) != n {
		r.fail(errors.New("an int has more than 32 bits"))
	}
	return int32(n)
}

// choice reads which of count branches or symbols follows.
func (r *reader) choice(count int, of string) (index int64, ok bool) {
	if index = r.long(); index < 0 || index >= int64(count) {
		r.fail(fmt.Errorf("%s of %d has no choice number %d", of, count, index))
	}
	return index, r.err == nil
}

func (r *reader) take(size int64) (taken []byte) {
	switch {
	case size < 0:
		r.fail(errors.New("a length is negative"))
	case size > int64(len(r.rest)):
		r.fail(decoding.ErrTruncated)
	default:
		taken, r.rest = r.rest[:size], r.rest[size:]
	}
	return taken
}

func (r *reader) bytes() []byte { return r.take(r.long()) }

// littleEndian reads a number of up to 8 bytes.
func (r *reader) littleEndian(size int64) uint64 {
	var padded [8]byte
	copy(padded[:], r.take(size))
	return binary.LittleEndian.Uint64(padded[:])
}

// end fails if bytes are left, which is the usual sign of the wrong schema.
func (r *reader) end() error {
	if len(r.rest) > 0 {
		r.fail(fmt.Errorf("%d bytes are left after its end", len(r.rest)))
	}
	return r.err
}
