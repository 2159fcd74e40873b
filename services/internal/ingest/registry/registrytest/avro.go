package registrytest

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/avro"
)

// Frame puts Confluent's prefix before a body.
func Frame(id int, body []byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{0}, uint32(id)), body...)
}

// AvroWriter writes records of one registered schema.
type AvroWriter struct {
	ID     int
	tb     testing.TB
	schema *avro.Schema
}

// Avro registers an Avro schema under a subject, such as orders-value.
func (r *Registry) Avro(subject, schema string) *AvroWriter {
	r.tb.Helper()
	parsed, err := avro.Parse(schema)
	require.NoError(r.tb, err)
	return &AvroWriter{ID: r.Register(subject, Schema{Text: schema}), tb: r.tb, schema: parsed}
}

// Encode returns a framed record. The value is a map, a struct with avro tags or a primitive, as twmb/avro takes them.
func (w *AvroWriter) Encode(value any) []byte {
	w.tb.Helper()
	framed, err := w.schema.AppendEncode(Frame(w.ID, nil), value)
	require.NoError(w.tb, err)
	return framed
}

// FromJSON is Encode for a value that is given as JSON, with unions as plain values.
func (w *AvroWriter) FromJSON(text string) []byte {
	w.tb.Helper()
	var value any
	require.NoError(w.tb, w.schema.DecodeJSON([]byte(text), &value))
	return w.Encode(value)
}
