package topics

import (
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"
)

// Header returns the last header of that name, in any case, or empty.
func Header(headers []kgo.RecordHeader, name string) string {
	for _, header := range slices.Backward(headers) {
		if strings.EqualFold(header.Key, name) {
			return string(header.Value)
		}
	}
	return ""
}

func without(headers []kgo.RecordHeader, name string) []kgo.RecordHeader {
	return slices.DeleteFunc(slices.Clone(headers), func(h kgo.RecordHeader) bool { return strings.EqualFold(h.Key, name) })
}

// watchedHeader asks the consumer to commit promptly, once when it reads the record and once when it finishes it. The header
// has no value.
const watchedHeader = "hookferry-watched"

// Watch marks a record whose producer tracks it through the consumer's commits.
func Watch(record *kgo.Record) *kgo.Record {
	record.Headers = append(record.Headers, kgo.RecordHeader{Key: watchedHeader})
	return record
}

// IsWatched reports whether Watch has marked the record.
func IsWatched(record *kgo.Record) bool {
	return slices.ContainsFunc(record.Headers, func(h kgo.RecordHeader) bool { return h.Key == watchedHeader })
}

const fillerHeader = "hookferry-filler"

// Filler is a record that says nothing. The embedded broker cannot empty a partition, so it leaves one of these in place of a payload.
func Filler(topic string, partition int32) *kgo.Record {
	return &kgo.Record{Topic: topic, Partition: partition, Headers: []kgo.RecordHeader{{Key: fillerHeader}}}
}

// IsFiller reports whether Filler made the record. A dead letter of one would have more headers.
func IsFiller(record *kgo.Record) bool {
	return len(record.Value) == 0 && len(record.Headers) == 1 && record.Headers[0].Key == fillerHeader
}
