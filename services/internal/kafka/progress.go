package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
)

const logPollInterval = 500 * time.Millisecond

// AwaitLog waits until the projector has written to SQL all that the log topic held at the call. It calls waiting, if not
// nil, between polls.
func (w *Writer) AwaitLog(ctx context.Context, waiting func() error) error {
	mark, err := w.markLog(ctx)
	if err != nil {
		return err
	}
	for {
		if projected, err := mark.projected(ctx); err != nil || projected {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(logPollInterval):
		}
		if waiting == nil {
			continue
		}
		if err := waiting(); err != nil {
			return err
		}
	}
}

// logMark is where the log topic ended at one moment.
type logMark struct {
	writer *Writer
	ends   kadm.ListedOffsets
}

// markLog notes the end of the log topic.
func (w *Writer) markLog(ctx context.Context) (logMark, error) {
	starts, startsErr := w.Admin().ListStartOffsets(ctx, w.Prefix.Log())
	ends, endsErr := w.Admin().ListEndOffsets(ctx, w.Prefix.Log())
	if err := cmp.Or(startsErr, endsErr, starts.Error(), ends.Error()); err != nil {
		return logMark{}, fmt.Errorf("list the log topic's offsets: %w", err)
	}
	// No commit will ever come for an empty partition.
	for partition, end := range ends[w.Prefix.Log()] {
		if start, _ := starts.Lookup(end.Topic, partition); start.Offset >= end.Offset {
			delete(ends[end.Topic], partition)
		}
	}
	return logMark{w, ends}, nil
}

// projected reports whether all that came before the mark is in SQL.
func (m logMark) projected(ctx context.Context) (bool, error) {
	group, _ := m.writer.Prefix.Reader(m.writer.Prefix.Log())
	commits, err := m.writer.Admin().FetchOffsets(ctx, group)
	if err != nil && !errors.Is(err, kerr.GroupIDNotFound) {
		return false, fmt.Errorf("read the projector's offsets: %w", err)
	}
	done := true
	m.ends.Each(func(end kadm.ListedOffset) {
		commit, _ := commits.Lookup(end.Topic, end.Partition)
		done = done && commit.At >= end.Offset
	})
	return done, nil
}
