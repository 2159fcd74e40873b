package avrojson

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/ingest/registry/decoding"
	"github.com/hookferry/hookferry/services/internal/ingest/scalar"
)

// maxLabelRoom bounds the room that is set aside for names, since a record may use little of a large schema.
const maxLabelRoom = 2 << 10

// JSON converts one record, which must fill body exactly.
func (s *Schema) JSON(body []byte) ([]byte, error) {
	d := decoder{reader: reader{rest: body}, limit: decoding.LimitFor(body)}
	d.out = make([]byte, 0, 2*len(body)+min(s.labels, maxLabelRoom))
	if s.onlyBytes {
		// Confluent's serializers write such a value without its length.
		d.rest = append(binary.AppendVarint(nil, int64(len(body))), body...)
	}
	d.value(s.root, 0)
	if err := d.end(); err != nil {
		return nil, err
	}
	return d.out, nil
}

type decoder struct {
	reader
	out   []byte
	limit decoding.Limit
}

func (d *decoder) value(n *node, depth int) {
	if d.fail(d.limit.Check(d.out, depth)); d.err != nil {
		return
	}
	switch n.kind {
	case kindNull:
		d.out = append(d.out, "null"...)
	case kindBoolean:
		d.boolean()
	case kindInt:
		d.out = strconv.AppendInt(d.out, int64(d.int()), 10)
	case kindLong:
		d.out = strconv.AppendInt(d.out, d.long(), 10)
	case kindFloat:
		d.out = scalar.Float(d.out, float64(math.Float32frombits(uint32(d.littleEndian(4)))), 32)
	case kindDouble:
		d.out = scalar.Float(d.out, math.Float64frombits(d.littleEndian(8)), 64)
	case kindString:
		d.write(scalar.String(d.out, d.bytes()))
	case kindBytes:
		d.out = scalar.Bytes(d.out, d.bytesOf(n))
	case kindEnum:
		if i, ok := d.choice(len(n.symbols), "an enum"); ok {
			d.out = append(d.out, n.symbols[i]...)
		}
	case kindUnion:
		if i, ok := d.choice(len(n.parts), "a union"); ok {
			d.value(n.parts[i], depth)
		}
	case kindRecord:
		d.record(n, depth+1)
	case kindArray:
		d.blocks(n, '[', ']', depth+1)
	case kindMap:
		d.blocks(n, '{', '}', depth+1)
	default:
		d.logical(n)
	}
}

func (d *decoder) logical(n *node) {
	switch n.kind {
	case kindDate:
		d.out = scalar.Date(d.out, d.int())
	case kindTimeOfDay:
		d.out = scalar.TimeOfDay(d.out, d.long(), n.unit)
	case kindTimestamp:
		d.out = scalar.Timestamp(d.out, d.long(), n.unit)
	case kindLocalTimestamp:
		d.out = scalar.LocalTimestamp(d.out, d.long(), n.unit)
	case kindConnectTime:
		d.out = n.connectTime(d.out, d.long())
	case kindJSON:
		if text := d.bytes(); jsontext.Value(text).IsValid(eventrule.JSONOptions...) {
			d.out = append(d.out, text...)
		} else {
			d.write(scalar.String(d.out, text))
		}
	case kindDecimal:
		d.write(scalar.Decimal(d.out, d.bytesOf(n), n.scale))
	case kindBigDecimal:
		inner := reader{rest: d.bytes()}
		d.write(scalar.Decimal(d.out, inner.bytes(), inner.long()))
		d.fail(inner.end())
	case kindVariableScaleDecimal:
		scale := d.long()
		d.write(scalar.Decimal(d.out, d.bytes(), scale))
	case kindUUID:
		if id := d.take(uuidBytes); id != nil {
			d.out = fmt.Appendf(d.out, `"%x-%x-%x-%x-%x"`, id[:4], id[4:6], id[6:8], id[8:10], id[10:])
		}
	case kindDuration:
		d.out = scalar.Period(d.out, uint32(d.littleEndian(4)), uint32(d.littleEndian(4)), uint32(d.littleEndian(4)))
	}
}

func (d *decoder) write(out []byte, err error) {
	d.out = out
	d.fail(err)
}

func (d *decoder) bytesOf(n *node) []byte {
	if n.fixed {
		return d.take(n.size)
	}
	return d.bytes()
}

func (d *decoder) boolean() {
	b := d.littleEndian(1)
	if b > 1 {
		d.fail(errors.New("a boolean is neither 0 nor 1"))
	}
	d.out = strconv.AppendBool(d.out, b == 1)
}

func (d *decoder) record(n *node, depth int) {
	d.out = append(d.out, '{')
	for i := range n.fields {
		f := &n.fields[i]
		d.out = append(d.out, f.label...)
		if d.value(f.node, depth); d.err != nil {
			d.err = decoding.In(f.name, d.err)
			return
		}
	}
	d.out = append(d.out, '}')
}

// blocks reads an array or a map. Each block starts with its count, and a count of 0 ends them.
func (d *decoder) blocks(n *node, opening, closing byte, depth int) {
	d.out = append(d.out, opening)
	start := len(d.out)
	for count := d.long(); count != 0; count = d.long() {
		// A negative count is followed by the block's size in bytes.
		sized, restAfter := count < 0, int64(0)
		if sized {
			size := d.long()
			count, restAfter = -count, int64(len(d.rest))-size
		}
		if count < 0 || count > int64(d.limit) {
			d.fail(fmt.Errorf("it claims %d items, which is more than its JSON may hold", uint64(count)))
		}
		for ; count > 0 && d.err == nil; count-- {
			if len(d.out) > start {
				d.out = append(d.out, ',')
			}
			if n.kind == kindMap {
				d.write(scalar.String(d.out, d.bytes()))
				d.out = append(d.out, ':')
			}
			d.value(n.parts[0], depth)
		}
		if sized && int64(len(d.rest)) != restAfter {
			d.fail(errors.New("a block of items does not have the size that it claims"))
		}
	}
	d.out = append(d.out, closing)
}
