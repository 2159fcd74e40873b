package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"

	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const logPollInterval = 500 * time.Millisecond

// AwaitLog waits until the projector has written to SQL all that the log topic held at the call. It calls waiting, if not
// nil, between polls.
func (w *Writer) AwaitLog(ctx context.Context, waiting func() error) error {
	return w.AwaitRead(ctx, w.Prefix.Log(), waiting)
}

// AwaitRead is AwaitLog for any of Hookferry's own topics, and the service that reads it.
func (w *Writer) AwaitRead(ctx context.Context, topic string, waiting func() error) error {
	group, _ := w.Prefix.Reader(topic)
	ends, err := w.nonEmptyEnds(ctx, topic)
	if err != nil {
		return err
	}
	for {
		if committed, err := w.isCommitted(ctx, group, ends); err != nil || committed {
			return err
		}
		if !background.Sleep(ctx, logPollInterval) {
			return ctx.Err()
		}
		if waiting == nil {
			continue
		}
		if err := waiting(); err != nil {
			return err
		}
	}
}

// nonEmptyEnds returns the end offsets of the topic's partitions that have records.
func (w *Writer) nonEmptyEnds(ctx context.Context, topic string) (kadm.ListedOffsets, error) {
	starts, startsErr := w.Admin().ListStartOffsets(ctx, topic)
	ends, endsErr := w.Admin().ListEndOffsets(ctx, topic)
	if err := cmp.Or(startsErr, endsErr, starts.Error(), ends.Error()); err != nil {
		return nil, fmt.Errorf("list the offsets of %s: %w", topic, err)
	}
	// No commit will ever come for an empty partition.
	for partition, end := range ends[topic] {
		if start, _ := starts.Lookup(end.Topic, partition); start.Offset >= end.Offset {
			delete(ends[end.Topic], partition)
		}
	}
	return ends, nil
}

// isCommitted reports whether the group has finished all that came before ends.
func (w *Writer) isCommitted(ctx context.Context, group string, ends kadm.ListedOffsets) (bool, error) {
	commits, err := w.Admin().FetchOffsets(ctx, group)
	if err != nil && !errors.Is(err, kerr.GroupIDNotFound) {
		return false, fmt.Errorf("read the offsets of %s: %w", group, err)
	}
	done := true
	ends.Each(func(end kadm.ListedOffset) {
		commit, _ := commits.Lookup(end.Topic, end.Partition)
		done = done && commit.At >= end.Offset
	})
	return done, nil
}
