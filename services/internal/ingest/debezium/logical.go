package debezium

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/services/internal/ingest/registry/scalar"
)

// Debezium spells out PostgreSQL's infinities for a timestamptz, but gives them as numbers beyond these for a date and a timestamp.
const beyondAnyDate, beyondAnyTime = 1e8, 9.2e18

// conversion rewrites a value of a logical type. The value is not null.
type conversion func(s *schema, value jsontext.Value) (jsontext.Value, error)

// conversions has the logical types whose JSON says nothing without the schema.
var conversions = map[string]conversion{
	"org.apache.kafka.connect.data.Decimal":   fixedDecimal,
	"io.debezium.data.VariableScaleDecimal":   variableDecimal,
	"io.debezium.data.Json":                   embeddedJSON,
	"org.apache.kafka.connect.data.Date":      fromInteger(date, 24*time.Hour),
	"io.debezium.time.Date":                   fromInteger(date, 24*time.Hour),
	"org.apache.kafka.connect.data.Timestamp": fromInteger(timestamp, time.Millisecond),
	"io.debezium.time.Timestamp":              fromInteger(timestamp, time.Millisecond),
	"io.debezium.time.MicroTimestamp":         fromInteger(timestamp, time.Microsecond),
	"io.debezium.time.NanoTimestamp":          fromInteger(timestamp, time.Nanosecond),
	"org.apache.kafka.connect.data.Time":      fromInteger(timeOfDay, time.Millisecond),
	"io.debezium.time.Time":                   fromInteger(timeOfDay, time.Millisecond),
	"io.debezium.time.MicroTime":              fromInteger(timeOfDay, time.Microsecond),
	"io.debezium.time.NanoTime":               fromInteger(timeOfDay, time.Nanosecond),
}

func fixedDecimal(s *schema, value jsontext.Value) (jsontext.Value, error) {
	// The converter's decimal.format=numeric.
	if value.Kind() == '0' {
		return strconv.AppendQuote(nil, string(value)), nil
	}
	var unscaled []byte
	scale, err := s.Parameters.Scale.Int64()
	if err != nil || json.Unmarshal(value, &unscaled) != nil || len(unscaled) == 0 {
		return nil, errors.New("a decimal must be base64, with a scale in its schema")
	}
	return scalar.Decimal(nil, unscaled, scale)
}

func variableDecimal(_ *schema, value jsontext.Value) (jsontext.Value, error) {
	var parts struct {
		Scale *int64
		Value []byte
	}
	if json.Unmarshal(value, &parts) != nil || parts.Scale == nil || len(parts.Value) == 0 {
		return nil, errors.New("a decimal must have a scale, and a value in base64")
	}
	return scalar.Decimal(nil, parts.Value, *parts.Scale)
}

// embeddedJSON gives a json or jsonb column's own bytes.
func embeddedJSON(_ *schema, value jsontext.Value) (jsontext.Value, error) {
	if held, err := jsontext.AppendUnquote(nil, value); err == nil && isValid(held) {
		return held, nil
	}
	return value, nil
}

func fromInteger(format func(n int64, unit time.Duration) []byte, unit time.Duration) conversion {
	return func(s *schema, value jsontext.Value) (jsontext.Value, error) {
		n, err := strconv.ParseInt(string(value), 10, 64)
		if err != nil {
			return nil, fmt.Errorf("a value of the type %s must be an integer", s.Name)
		}
		return format(n, unit), nil
	}
}

func date(days int64, _ time.Duration) []byte {
	if days > beyondAnyDate || days < -beyondAnyDate {
		return infinity(days)
	}
	return scalar.Date(nil, int32(days))
}

func timestamp(n int64, unit time.Duration) []byte {
	if n > beyondAnyTime || n < -beyondAnyTime {
		return infinity(n)
	}
	return scalar.Timestamp(nil, n, unit)
}

func timeOfDay(n int64, unit time.Duration) []byte { return scalar.TimeOfDay(nil, n, unit) }

func infinity(sign int64) []byte {
	if sign < 0 {
		return []byte(`"-infinity"`)
	}
	return []byte(`"infinity"`)
}
