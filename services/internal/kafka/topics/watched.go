package topics

import (
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"
)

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
