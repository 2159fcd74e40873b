package avrojson

import (
	"strconv"
	"time"

	"github.com/twmb/avro"
)

const (
	connectDecimal       = "org.apache.kafka.connect.data.Decimal"
	variableScaleDecimal = "io.debezium.data.VariableScaleDecimal"
	uuidBytes            = 16
	durationBytes        = 12
)

// annotation is a logical type, or Kafka Connect's name for one, on the type that it is defined for.
type annotation struct{ name, on string }

var annotations = map[annotation]struct {
	kind kind
	unit time.Duration
}{
	{"date", "int"}:                    {kind: kindDate},
	{"time-millis", "int"}:             {kindTimeOfDay, time.Millisecond},
	{"time-micros", "long"}:            {kindTimeOfDay, time.Microsecond},
	{"timestamp-millis", "long"}:       {kindTimestamp, time.Millisecond},
	{"timestamp-micros", "long"}:       {kindTimestamp, time.Microsecond},
	{"timestamp-nanos", "long"}:        {kindTimestamp, time.Nanosecond},
	{"local-timestamp-millis", "long"}: {kindLocalTimestamp, time.Millisecond},
	{"local-timestamp-micros", "long"}: {kindLocalTimestamp, time.Microsecond},
	{"local-timestamp-nanos", "long"}:  {kindLocalTimestamp, time.Nanosecond},
	{"big-decimal", "bytes"}:           {kind: kindBigDecimal},

	{"org.apache.kafka.connect.data.Date", "int"}:       {kind: kindDate},
	{"org.apache.kafka.connect.data.Time", "int"}:       {kindTimeOfDay, time.Millisecond},
	{"org.apache.kafka.connect.data.Timestamp", "long"}: {kindTimestamp, time.Millisecond},

	{"io.debezium.time.Date", "int"}:            {kind: kindDate},
	{"io.debezium.time.Time", "int"}:            {kindTimeOfDay, time.Millisecond},
	{"io.debezium.time.MicroTime", "long"}:      {kindTimeOfDay, time.Microsecond},
	{"io.debezium.time.NanoTime", "long"}:       {kindTimeOfDay, time.Nanosecond},
	{"io.debezium.time.Timestamp", "long"}:      {kindTimestamp, time.Millisecond},
	{"io.debezium.time.MicroTimestamp", "long"}: {kindTimestamp, time.Microsecond},
	{"io.debezium.time.NanoTimestamp", "long"}:  {kindTimestamp, time.Nanosecond},
}

// setLogicalType leaves a type as it is if its annotation is unknown or misplaced, as the specification asks.
func (n *node) setLogicalType(from *avro.SchemaNode) {
	connectName, _ := from.Props["connect.name"].(string)
	for _, name := range []string{from.LogicalType, connectName} {
		if meaning, ok := annotations[annotation{name, from.Type}]; ok {
			n.kind, n.unit = meaning.kind, meaning.unit
			return
		}
	}
	switch {
	case n.kind == kindBytes && from.LogicalType == "decimal":
		n.kind, n.scale = kindDecimal, integer(from.Props["scale"], int64(from.Scale))
	case n.kind == kindBytes && connectName == connectDecimal:
		parameters, _ := from.Props["connect.parameters"].(map[string]any)
		n.kind, n.scale = kindDecimal, integer(parameters["scale"], 0)
	case n.fixed && n.size == uuidBytes && from.LogicalType == "uuid":
		n.kind = kindUUID
	case n.fixed && n.size == durationBytes && from.LogicalType == "duration":
		n.kind = kindDuration
	case n.isScaleAndValue() && (connectName == variableScaleDecimal || fullName(from.Name, from.Namespace) == variableScaleDecimal):
		n.kind = kindVariableScaleDecimal
	}
}

func (n *node) isScaleAndValue() bool {
	return len(n.fields) == 2 && n.fields[0].node.kind == kindInt && n.fields[1].node.kind == kindBytes && !n.fields[1].node.fixed
}

// integer reads an attribute that is a number, or a number in quotes.
func integer(attribute any, otherwise int64) int64 {
	switch value := attribute.(type) {
	case int64:
		return value
	case string:
		if n, err := strconv.ParseInt(value, 10, 64); err == nil {
			return n
		}
	}
	return otherwise
}
