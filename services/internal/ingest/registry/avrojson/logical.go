package avrojson

import (
	"fmt"
	"strconv"
	"time"

	"github.com/twmb/avro"

	"github.com/hookferry/hookferry/services/internal/ingest/debezium"
	"github.com/hookferry/hookferry/services/internal/ingest/scalar"
)

const uuidBytes, durationBytes = 16, 12

// annotation is a logical type, on the type that it is defined for.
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
}

// setLogicalType leaves a type as it is if its annotation is unknown or misplaced, as the specification asks.
func (n *node) setLogicalType(from *avro.SchemaNode) {
	logicalType, _ := from.Props[logicalTypeAttribute].(string)
	connectName, _ := from.Props["connect.name"].(string)
	meaning, isAnnotated := annotations[annotation{logicalType, from.Type}]
	switch {
	case (n.kind == kindInt || n.kind == kindLong) && scalar.ConnectTimes[connectName] != nil:
		n.kind, n.connectTime = kindConnectTime, scalar.ConnectTimes[connectName]
	case isAnnotated:
		n.kind, n.unit = meaning.kind, meaning.unit
	case n.kind == kindString && connectName == debezium.JSONType:
		n.kind = kindJSON
	case n.kind == kindBytes && logicalType == "decimal":
		n.setDecimal(from.Props)
	case n.kind == kindBytes && connectName == debezium.DecimalType:
		parameters, _ := from.Props["connect.parameters"].(map[string]any)
		n.setDecimal(parameters)
	case n.fixed && n.size == uuidBytes && logicalType == "uuid":
		n.kind = kindUUID
	case n.fixed && n.size == durationBytes && logicalType == "duration":
		n.kind = kindDuration
	case n.isScaleAndValue() && (connectName == debezium.VariableDecimalType || fullName(from.Name, from.Namespace) == debezium.VariableDecimalType):
		n.kind = kindVariableScaleDecimal
	}
}

func (n *node) isScaleAndValue() bool {
	return len(n.fields) == 2 && n.fields[0].node.kind == kindInt && n.fields[1].node.kind == kindBytes && !n.fields[1].node.fixed
}

// setDecimal takes a scale that is a number, a number in quotes, or left out for 0. With any other, the value stays bytes.
func (n *node) setDecimal(attributes map[string]any) {
	if scale, err := strconv.ParseInt(fmt.Sprint(attributes["scale"]), 10, 64); err == nil || attributes["scale"] == nil {
		n.kind, n.scale = kindDecimal, scale
	}
}
