package fanout

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// maxSetAsideBytes bounds the republished dead letters that wait outside the window. The repair never writes nearly as many
// ahead of fan-out.
const maxSetAsideBytes = 4 * topics.RepublishAheadBytes

// republished is the state of a source's dead letter that has come back on the events topic.
type republished struct {
	// setAsideBytes is what it counts against maxSetAsideBytes.
	setAsideBytes int64
	// place is set if the letter has no value. It says where to read original, and originalErr why that is gone.
	place       *topics.RecordPlace
	original    *kgo.Record
	originalErr error
}

func (r *republished) needsOriginal() bool {
	return r.place != nil && r.original == nil && r.originalErr == nil
}

// setAside takes a republished record out of the window of the events topic, which it would fill while it waits for the registry.
func (f *fanout) setAside(r *sourceRecord) {
	if place, ok := topics.OriginalPlace(r.record.Headers, r.origins[0].Topic); ok && len(r.record.Value) == 0 {
		r.place = &place
	}
	size := topics.RepublishedBytes(r.record)
	if f.setAsideBytes.Load()+size > maxSetAsideBytes {
		return
	}
	f.setAsideBytes.Add(size)
	// A copy, or it would keep its whole fetch in memory.
	copied := *r.record
	copied.Key, copied.Value, copied.Headers = bytes.Clone(copied.Key), bytes.Clone(copied.Value), slices.Clone(copied.Headers)
	for i, header := range copied.Headers {
		copied.Headers[i] = kgo.RecordHeader{Key: strings.Clone(header.Key), Value: bytes.Clone(header.Value)}
	}
	r.record, r.setAsideBytes = &copied, size
	r.task.SetAside()
}

// readOriginal returns false if ctx ends first.
func (f *fanout) readOriginal(ctx context.Context, r *sourceRecord) bool {
	err := f.retryUntilDone(ctx, "read a dead letter's record from its source", func(ctx context.Context) (err error) {
		if r.original, err = f.Kafka.ReadRecord(ctx, *r.place); errors.Is(err, kafka.ErrRecordGone) {
			r.originalErr, err = err, nil
		}
		return err
	})
	return err == nil
}
