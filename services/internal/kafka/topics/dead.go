package topics

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

// The headers that a dead letter gains. Its key, value and own headers are unchanged.
const (
	reasonHeader    = "hookferry-dead-reason"
	topicHeader     = "hookferry-dead-topic"
	partitionHeader = "hookferry-dead-partition"
	offsetHeader    = "hookferry-dead-offset"
	timestampHeader = "hookferry-dead-timestamp"
	truncatedHeader = "hookferry-dead-truncated"
)

// firstArrivalHeader, on an old or a republished dead letter, has the time at which it first arrived in Kafka, in milliseconds.
const firstArrivalHeader = "hookferry-first-arrival"

// deadOverhead is the space that a dead letter's batch needs beyond the original record.
const deadOverhead = 64 << 10

// DeadLetter is a record that could not be used, with its original position and the reason.
type DeadLetter struct {
	Reason    string
	Topic     string
	Partition int32
	Offset    int64
	Timestamp time.Time
	Key       []byte
	Value     []byte
	Headers   []kgo.RecordHeader
	// Truncated says that the record was too large even for the dead topic. Only
	// the start of its value is here; the whole of it is still at its offset.
	Truncated bool
}

// DeadRecord copies source to the dead topic with the reason it cannot be used.
func (l Layout) DeadRecord(source *kgo.Record, reason error) *kgo.Record {
	dead := &kgo.Record{Topic: l.Prefix.Dead(), Key: source.Key, Value: source.Value, Headers: slices.Clip(source.Headers)}
	if RecordBytes(source) > l.MaxDeadBytes()-deadOverhead {
		dead.Key, dead.Value = nil, source.Value[:min(len(source.Value), l.MaxEventBytes)]
		dead.Headers = []kgo.RecordHeader{{Key: truncatedHeader, Value: []byte("true")}}
	}
	dead.Headers = append(dead.Headers,
		kgo.RecordHeader{Key: reasonHeader, Value: []byte(strings.ReplaceAll(reason.Error(), "\n", "; "))},
		kgo.RecordHeader{Key: topicHeader, Value: []byte(source.Topic)},
		kgo.RecordHeader{Key: partitionHeader, Value: strconv.AppendInt(nil, int64(source.Partition), 10)},
		kgo.RecordHeader{Key: offsetHeader, Value: strconv.AppendInt(nil, source.Offset, 10)},
		kgo.RecordHeader{Key: timestampHeader, Value: strconv.AppendInt(nil, source.Timestamp.UnixMilli(), 10)},
	)
	return dead
}

// DecodeDeadLetter parses a record of the dead topic. If Hookferry did not write it, its position is that in the dead topic.
func DecodeDeadLetter(record *kgo.Record) DeadLetter {
	letter := DeadLetter{
		Reason: "produced straight to the dead topic",
		Topic:  record.Topic, Partition: record.Partition, Offset: record.Offset, Timestamp: record.Timestamp,
		Key: record.Key, Value: record.Value,
	}
	for _, header := range record.Headers {
		switch text := string(header.Value); header.Key {
		case reasonHeader:
			letter.Reason = text
		case topicHeader:
			letter.Topic = text
		case partitionHeader:
			partition, _ := strconv.ParseInt(text, 10, 32)
			letter.Partition = int32(partition)
		case offsetHeader:
			letter.Offset, _ = strconv.ParseInt(text, 10, 64)
		case timestampHeader:
			millis, _ := strconv.ParseInt(text, 10, 64)
			letter.Timestamp = time.UnixMilli(millis)
		case truncatedHeader:
			letter.Truncated = true
		default:
			letter.Headers = append(letter.Headers, header)
		}
	}
	return letter
}

// WithFirstArrival adds the time of a dead letter's arrival to its headers, unless it has been republished before.
func WithFirstArrival(headers []kgo.RecordHeader, at time.Time) []kgo.RecordHeader {
	if _, known := FirstArrival(headers); known {
		return headers
	}
	return append(headers, kgo.RecordHeader{Key: firstArrivalHeader, Value: strconv.AppendInt(nil, at.UnixMilli(), 10)})
}

// FirstArrival returns the time from WithFirstArrival.
func FirstArrival(headers []kgo.RecordHeader) (at time.Time, known bool) {
	text := Header(headers, firstArrivalHeader)
	if text == "" {
		return at, false
	}
	// 48 bits end in the year 6429, which every timestamp can hold.
	millis, err := strconv.ParseInt(text, 10, 48)
	return time.UnixMilli(millis), err == nil && millis > 0
}

// RepublishHeaders returns those of a record's headers that say whom a republished event for several tenants may reach.
func RepublishHeaders(headers []kgo.RecordHeader) (kept []kgo.RecordHeader) {
	if at, known := FirstArrival(headers); known {
		kept = WithFirstArrival(kept, at)
	}
	return WithSkippedTenants(kept, skippedTenants(headers))
}
