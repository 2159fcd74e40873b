package topics

import (
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"
)

// watchedHeader asks a record's reader to commit soon after it has read it, and after it has finished it. It has no value.
const watchedHeader = "hookferry-watched"

// Watch marks a record whose producer follows the reader's commits.
func Watch(record *kgo.Record) *kgo.Record {
	record.Headers = append(record.Headers, kgo.RecordHeader{Key: watchedHeader})
	return record
}

// IsWatched reports whether Watch has marked the record.
func IsWatched(record *kgo.Record) bool {
	return slices.ContainsFunc(record.Headers, func(h kgo.RecordHeader) bool { return h.Key == watchedHeader })
}
