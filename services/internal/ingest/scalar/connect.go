package scalar

import "time"

// Debezium spells out PostgreSQL's infinities for a timestamptz, but gives them as numbers beyond these for a date and a timestamp.
const beyondAnyDate, beyondAnyTime = 1e8, 9.2e18

// ConnectTimes appends the integers of Kafka Connect's and Debezium's dates and times, by the name of their type.
var ConnectTimes = map[string]func(out []byte, n int64) []byte{
	"org.apache.kafka.connect.data.Date":      connectDate,
	"io.debezium.time.Date":                   connectDate,
	"org.apache.kafka.connect.data.Timestamp": connectTimestamp(time.Millisecond),
	"io.debezium.time.Timestamp":              connectTimestamp(time.Millisecond),
	"io.debezium.time.MicroTimestamp":         connectTimestamp(time.Microsecond),
	"io.debezium.time.NanoTimestamp":          connectTimestamp(time.Nanosecond),
	"org.apache.kafka.connect.data.Time":      connectTime(time.Millisecond),
	"io.debezium.time.Time":                   connectTime(time.Millisecond),
	"io.debezium.time.MicroTime":              connectTime(time.Microsecond),
	"io.debezium.time.NanoTime":               connectTime(time.Nanosecond),
}

func connectDate(out []byte, days int64) []byte {
	if days > beyondAnyDate || days < -beyondAnyDate {
		return infinity(out, days)
	}
	return Date(out, int32(days))
}

func connectTimestamp(unit time.Duration) func([]byte, int64) []byte {
	return func(out []byte, n int64) []byte {
		if n > beyondAnyTime || n < -beyondAnyTime {
			return infinity(out, n)
		}
		return Timestamp(out, n, unit)
	}
}

func connectTime(unit time.Duration) func([]byte, int64) []byte {
	return func(out []byte, n int64) []byte { return TimeOfDay(out, n, unit) }
}

func infinity(out []byte, sign int64) []byte {
	if sign < 0 {
		return append(out, `"-infinity"`...)
	}
	return append(out, `"infinity"`...)
}
