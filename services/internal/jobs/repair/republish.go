package repair

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// republishRepair publishes dead letters again, unchanged. One that is still unusable becomes a new dead letter.
type republishRepair struct {
	*job
	// aheadBytes counts the letters of sources that fan-out may not have finished.
	aheadBytes int64
}

func (r *republishRepair) prepare(context.Context) error { return nil }

func (r *republishRepair) count(ctx context.Context) (int64, error) { return countAll(ctx, r.read) }

func (r *republishRepair) read(ctx context.Context, cursor string) ([]controldb.DeadLetter, string, error) {
	filter := controldb.DeadLetterFilter{
		ID: r.state.DeadLetterID, Tenant: r.state.Tenant, Reason: r.state.Reason, Since: r.state.Since, Until: r.state.Until, NotRepublished: true,
	}
	page, err := r.DeadLetters.List(ctx, filter, storage.Page{Before: cursor, Limit: 100})
	return page.Items, page.Next, err
}

func (r *republishRepair) runBatch(ctx context.Context) (bool, error) {
	// A source's letters wait in fan-out's memory while the schema registry is down. Too many would hold up the events topic.
	if r.aheadBytes > topics.RepublishAheadBytes {
		waiting := func() error { return r.saveWithNote(ctx, "waiting for the fanout to read what has been republished") }
		if err := r.Kafka.AwaitRead(ctx, r.Kafka.Prefix.Events(), waiting); err != nil {
			return false, err
		}
		r.aheadBytes = 0
	}
	batch, next, err := r.read(ctx, r.state.Cursor)
	if err != nil {
		return false, err
	}
	// Kafka takes the records even if ctx ends, and the next run would publish them again unless they are marked.
	ctx, cancel := background.WithGrace(ctx, leaseDuration/2)
	defer cancel()
	var published []string
	records := r.Kafka.NewBatch(ctx)
	for _, letter := range batch {
		// A list has only the start of a large record.
		if letter.Truncated {
			if letter, err = r.DeadLetters.Get(ctx, letter.ID); err != nil {
				return false, err
			}
		}
		gone, err := r.DeadLetters.GoneTenants(ctx, letter)
		if err != nil {
			return false, err
		}
		letter.Headers = topics.WithSkippedTenants(letter.Headers, gone)
		if record := r.recordOf(letter); record != nil {
			records.Add(record)
			published = append(published, letter.ID)
			if topics.Header(record.Headers, topics.SourceTopicHeader) != "" {
				r.aheadBytes += topics.RepublishedBytes(record)
			}
		}
	}
	if err := records.Wait(); err != nil {
		return false, err
	}
	if err := r.DeadLetters.MarkRepublished(ctx, published, time.Now()); err != nil {
		return false, err
	}
	r.state.Done += int64(len(published))
	r.state.Skipped += int64(len(batch) - len(published))
	r.state.Cursor = next
	return next != "", nil
}

// recordOf returns nil for a letter that has lost its payload, is truncated or too large for its topic, or has no topic to go back to.
func (r *republishRepair) recordOf(letter controldb.DeadLetter) *kgo.Record {
	const batchFraming = 1 << 10
	record := &kgo.Record{Topic: letter.Topic, Key: letter.Key, Value: letter.Value, Headers: letter.Headers}
	if _, isOurs := r.Kafka.Prefix.Reader(letter.Topic); !isOurs {
		// We may not write to others' topics.
		record.Topic = r.Kafka.Prefix.Events()
		record.Headers = append(record.Headers, kgo.RecordHeader{Key: topics.SourceTopicHeader, Value: []byte(letter.Topic)})
	}
	if record.Value == nil && topics.Header(record.Headers, topics.SourceTopicHeader) != "" {
		// The database does not tell an empty value from a tombstone, which a source would have skipped.
		record.Value = []byte{}
	}
	if record.Topic == r.Kafka.Prefix.Events() {
		record.Headers = topics.WithFirstArrival(record.Headers, letter.Timestamp)
	}
	if letter.PayloadRemoved || letter.Truncated || letter.Topic == r.Kafka.Prefix.Dead() ||
		topics.RecordBytes(record) > r.Kafka.MaxBatchBytes(record.Topic)-batchFraming {
		return nil
	}
	return record
}
