package expr

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/services/internal/domain/celjson"
)

// ErrTooLarge is in the error for a result that is over its limit.
var ErrTooLarge = errors.New("its result is too large")

// firstOutputBytes holds most results.
const firstOutputBytes = 1 << 10

// encoder writes a value as JSON. It checks its limits after each part, because a small value can hold one part many times.
type encoder struct {
	meter    *meter
	maxBytes int
	out      []byte
	// charged is how much of out the meter has been charged for.
	charged int
}

func (m *meter) encode(value ref.Val, maxBytes int) ([]byte, error) {
	if m.spent() {
		return nil, ErrTooCostly
	}
	e := &encoder{meter: m, maxBytes: maxBytes, out: make([]byte, 0, min(maxBytes, firstOutputBytes))}
	err := e.write(value)
	return e.out, err
}

func (e *encoder) write(value ref.Val) error {
	if err := e.append(OrNull(value)); err != nil {
		return err
	}
	steps := (len(e.out) - e.charged) / bytesPerStep
	e.charged += steps * bytesPerStep
	switch e.meter.left -= int64(1 + steps); {
	case len(e.out) > e.maxBytes:
		return fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, e.maxBytes)
	case e.meter.spent():
		return ErrTooCostly
	}
	return nil
}

func (e *encoder) append(value ref.Val) error {
	if raw := celjson.Raw(value); raw != nil {
		e.out = append(e.out, raw...)
		return nil
	}
	switch v := value.(type) {
	case *types.Err:
		return v
	case types.Null:
		e.out = append(e.out, "null"...)
	case types.Bool:
		e.out = strconv.AppendBool(e.out, bool(v))
	case types.Int:
		e.out = strconv.AppendInt(e.out, int64(v), 10)
	case types.Uint:
		e.out = strconv.AppendUint(e.out, uint64(v), 10)
	case types.Double:
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return fmt.Errorf("a calculation gave %v, which JSON cannot hold; look for a division by zero", float64(v))
		}
		e.out = append(e.out, jsontext.Float(float64(v)).String()...)
	case types.String:
		return e.appendText(string(v))
	case types.Bytes:
		return e.appendText(base64.StdEncoding.EncodeToString(v))
	case types.Timestamp:
		return e.appendText(v.UTC().Format(time.RFC3339Nano))
	case types.Duration:
		return e.append(v.ConvertToType(types.StringType))
	case traits.Mapper:
		return e.appendObject(v)
	case traits.Lister:
		return e.appendList(v)
	default:
		return fmt.Errorf("JSON cannot hold a value of the kind %q", value.Type().TypeName())
	}
	return nil
}

func (e *encoder) appendText(text string) (err error) {
	if e.out, err = jsontext.AppendQuote(e.out, text); err != nil {
		return fmt.Errorf("the text %.40q is not valid UTF-8", text)
	}
	return nil
}

func (e *encoder) appendObject(object traits.Mapper) error {
	e.out = append(e.out, '{')
	start := len(e.out)
	for name, value := range celjson.Members(object) {
		if len(e.out) > start {
			e.out = append(e.out, ',')
		}
		if err := e.appendText(name); err != nil {
			return err
		}
		e.out = append(e.out, ':')
		if err := e.write(value); err != nil {
			return err
		}
	}
	e.out = append(e.out, '}')
	return nil
}

func (e *encoder) appendList(list traits.Lister) error {
	e.out = append(e.out, '[')
	start := len(e.out)
	for item := range each(list) {
		if len(e.out) > start {
			e.out = append(e.out, ',')
		}
		if err := e.write(item); err != nil {
			return err
		}
	}
	e.out = append(e.out, ']')
	return nil
}
