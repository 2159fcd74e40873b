package kafka

import (
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// Fits reports whether a record is small enough for its topic.
func (w *Writer) Fits(record *kgo.Record) bool {
	const batchFraming = 1 << 10
	return topics.RecordBytes(record) <= w.MaxBatchBytes(record.Topic)-batchFraming
}
