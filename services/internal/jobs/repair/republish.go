package repair

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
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
	page, err := r.DeadLetters.List(ctx, r.state.DeadLetters(), storage.Page{Before: cursor, Limit: 100})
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
		if record := r.Kafka.Prefix.RepublishRecord(letter.ID, letter.DeadLetter, gone); control.WhyNotRepublishable(r.Kafka, letter, record) == "" {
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
