package topics

import (
	"fmt"

	"github.com/twmb/franz-go/pkg/kgo"
)

const (
	// SourceTopicHeader, on a record of the events topic, names the topic whose source is used to parse the record.
	SourceTopicHeader = "hookferry-source-topic"
	// sourceLabelHeader, on a dead letter and when that is republished, says which of the topic's sources it is.
	sourceLabelHeader = "hookferry-source"
	// originalPlaceHeader, on a dead letter without its value, has the record's partition, offset and timestamp.
	originalPlaceHeader = "hookferry-source-record"
)

// RepublishAheadBytes is how much of sources' dead letters a repair writes before it waits for fan-out, by RepublishedBytes.
const RepublishAheadBytes = 8 << 20

// WithSourceLabel sets a dead letter's source. An empty label removes the header, which the record's producer may have written.
func WithSourceLabel(headers []kgo.RecordHeader, label string) []kgo.RecordHeader {
	if headers = without(headers, sourceLabelHeader); label == "" {
		return headers
	}
	return append(headers, kgo.RecordHeader{Key: sourceLabelHeader, Value: []byte(label)})
}

// SourceLabel returns the label from WithSourceLabel.
func SourceLabel(headers []kgo.RecordHeader) string { return Header(headers, sourceLabelHeader) }

// RecordPlace identifies a record of a source's topic.
type RecordPlace struct {
	Topic     string
	Partition int32
	Offset    int64
	// Millis is the record's timestamp, which tells it from one of a recreated topic.
	Millis int64
}

func (p RecordPlace) String() string { return fmt.Sprintf("%s/%d@%d", p.Topic, p.Partition, p.Offset) }

// WithOriginalPlace marks a dead letter whose value is left out, and says where the record is. With nil, it removes the mark.
func WithOriginalPlace(headers []kgo.RecordHeader, original *kgo.Record) []kgo.RecordHeader {
	if headers = without(headers, originalPlaceHeader); original == nil {
		return headers
	}
	place := fmt.Appendf(nil, "%d %d %d", original.Partition, original.Offset, original.Timestamp.UnixMilli())
	return append(headers, kgo.RecordHeader{Key: originalPlaceHeader, Value: place})
}

// OriginalPlace returns the place from WithOriginalPlace, in the given topic.
func OriginalPlace(headers []kgo.RecordHeader, topic string) (place RecordPlace, marked bool) {
	place.Topic = topic
	_, err := fmt.Sscanf(Header(headers, originalPlaceHeader), "%d %d %d", &place.Partition, &place.Offset, &place.Millis)
	return place, err == nil
}

// ValueOmitted reports whether the letter has its record's place instead of the value.
func (d DeadLetter) ValueOmitted() bool {
	return len(d.Value) == 0 && Header(d.Headers, originalPlaceHeader) != ""
}

// RepublishedBytes is the memory that a republished record takes while it waits in fan-out.
func RepublishedBytes(record *kgo.Record) int64 {
	const bookkeeping = 1 << 10
	return int64(RecordBytes(record) + bookkeeping)
}
