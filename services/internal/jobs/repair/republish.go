package repair

import (
	"cmp"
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
	batch, next, err := r.claimBatch(ctx)
	if err != nil {
		return false, err
	}
	// Kafka takes the records even if ctx ends, and the next run would publish them again unless they are marked.
	ctx, cancel := background.WithGrace(ctx, leaseDuration/2)
	defer cancel()
	published, skipped, err := r.publish(ctx, batch)
	if err != nil {
		return false, err
	}
	if err := cmp.Or(r.DeadLetters.MarkRepublished(ctx, published, time.Now()), r.DeadLetters.Release(ctx, skipped...)); err != nil {
		return false, err
	}
	r.state.Done, r.state.Skipped, r.state.Cursor = r.state.Done+int64(len(published)), r.state.Skipped+int64(len(skipped)), next
	return next != "", nil
}

// claimBatch keeps anyone from republishing or correcting one of the next letters at the same time. The claims end about when the job
// would get another worker.
func (r *republishRepair) claimBatch(ctx context.Context) (batch []controldb.DeadLetter, next string, _ error) {
	err := r.waitWhileBlocked(ctx, func() (_ string, err error) {
		if batch, next, err = r.read(ctx, r.state.Cursor); err != nil {
			return "", err
		}
		letterIDs := make([]string, len(batch))
		for i, letter := range batch {
			letterIDs[i] = letter.ID
		}
		if claimed, err := r.DeadLetters.Claim(ctx, time.Now(), time.Now().Add(leaseDuration), letterIDs...); claimed || err != nil {
			return "", err
		}
		return "a dead letter that is being published", nil
	})
	return batch, next, err
}

// publish returns the ids of the letters that Kafka has taken, and of those that cannot go back.
func (r *republishRepair) publish(ctx context.Context, batch []controldb.DeadLetter) (published, skipped []string, _ error) {
	erased, err := r.DeadLetters.Erased(ctx)
	if err != nil {
		return nil, nil, err
	}
	records := r.Kafka.NewBatch(ctx)
	for _, letter := range batch {
		// A list has only the start of a large record.
		if letter.Truncated {
			if letter, err = r.DeadLetters.Get(ctx, letter.ID); err != nil {
				return nil, nil, err
			}
		}
		gone, err := r.DeadLetters.GoneTenants(ctx, letter)
		if err != nil {
			return nil, nil, err
		}
		record := r.Kafka.Prefix.RepublishRecord(letter.ID, letter.DeadLetter, gone)
		if erased.CoversLetter(letter) || control.WhyNotRepublishable(r.Kafka, letter, record) != "" {
			skipped = append(skipped, letter.ID)
			continue
		}
		records.Add(record)
		published = append(published, letter.ID)
		if topics.Header(record.Headers, topics.SourceTopicHeader) != "" {
			r.aheadBytes += topics.RepublishedBytes(record)
		}
	}
	return published, skipped, records.Wait()
}
