package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const logPollInterval = 500 * time.Millisecond

// AwaitLog waits until the projector has written to SQL all that the log topic held at the call. It calls waiting, if not
// nil, between polls.
func (w *Writer) AwaitLog(ctx context.Context, waiting func() error) error {
	ends, err := w.logEnds(ctx)
	if err != nil {
		return err
	}
	for {
		if projected, err := w.isProjected(ctx, ends); err != nil || projected {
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

// logEnds returns the end offsets of the log topic's partitions that have records.
func (w *Writer) logEnds(ctx context.Context) (kadm.ListedOffsets, error) {
	starts, startsErr := w.Admin().ListStartOffsets(ctx, w.Prefix.Log())
	ends, endsErr := w.Admin().ListEndOffsets(ctx, w.Prefix.Log())
	if err := cmp.Or(startsErr, endsErr, starts.Error(), ends.Error()); err != nil {
		return nil, fmt.Errorf("list the log topic's offsets: %w", err)
	}
	// No commit will ever come for an empty partition.
	for partition, end := range ends[w.Prefix.Log()] {
		if start, _ := starts.Lookup(end.Topic, partition); start.Offset >= end.Offset {
			delete(ends[end.Topic], partition)
		}
	}
	return ends, nil
}

// isProjected reports whether all that came before ends is in SQL.
func (w *Writer) isProjected(ctx context.Context, ends kadm.ListedOffsets) (bool, error) {
	commits, err := w.Admin().FetchOffsets(ctx, w.Prefix.Group(topics.Projector))
	if err != nil && !errors.Is(err, kerr.GroupIDNotFound) {
		return false, fmt.Errorf("read the projector's offsets: %w", err)
	}
	done := true
	ends.Each(func(end kadm.ListedOffset) {
		commit, _ := commits.Lookup(end.Topic, end.Partition)
		done = done && commit.At >= end.Offset
	})
	return done, nil
}
