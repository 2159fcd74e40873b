package debezium

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/services/internal/ingest/scalar"
)

// The names of the logical types other than dates and times.
const (
	DecimalType         = "org.apache.kafka.connect.data.Decimal"
	VariableDecimalType = "io.debezium.data.VariableScaleDecimal"
	JSONType            = "io.debezium.data.Json"
)

// conversion rewrites a value of a logical type. The value is not null.
type conversion func(s *schema, value jsontext.Value) (jsontext.Value, error)

// conversionOf returns nil unless the type's JSON says nothing without the schema.
func conversionOf(name string) conversion {
	switch {
	case name == DecimalType:
		return fixedDecimal
	case name == VariableDecimalType:
		return variableDecimal
	case name == JSONType:
		return embeddedJSON
	case scalar.ConnectTimes[name] != nil:
		return dateOrTime
	}
	return nil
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

func dateOrTime(s *schema, value jsontext.Value) (jsontext.Value, error) {
	n, err := strconv.ParseInt(string(value), 10, 64)
	if err != nil {
		return nil, fmt.Errorf("a value of the type %s must be an integer", s.Name)
	}
	return scalar.ConnectTimes[s.Name](nil, n), nil
}
