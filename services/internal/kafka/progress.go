package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
)

// LogMark is where the log topic ended at one moment.
type LogMark struct {
	writer *Writer
	ends   kadm.ListedOffsets
}

// MarkLog notes the end of the log topic.
func (w *Writer) MarkLog(ctx context.Context) (LogMark, error) {
	starts, startsErr := w.Admin().ListStartOffsets(ctx, w.Prefix.Log())
	ends, endsErr := w.Admin().ListEndOffsets(ctx, w.Prefix.Log())
	if err := cmp.Or(startsErr, endsErr, starts.Error(), ends.Error()); err != nil {
		return LogMark{}, fmt.Errorf("list the log topic's offsets: %w", err)
	}
	// No commit will ever come for an empty partition.
	for partition, end := range ends[w.Prefix.Log()] {
		if start, _ := starts.Lookup(end.Topic, partition); start.Offset >= end.Offset {
			delete(ends[end.Topic], partition)
		}
	}
	return LogMark{w, ends}, nil
}

// Projected reports whether all that came before the mark is in SQL.
func (m LogMark) Projected(ctx context.Context) (bool, error) {
	group, _ := m.writer.Prefix.Reader(m.writer.Prefix.Log())
	commits, err := m.writer.Admin().FetchOffsets(ctx, group)
	if err != nil && !errors.Is(err, kerr.GroupIDNotFound) {
		return false, fmt.Errorf("read the projector's offsets: %w", err)
	}
	projected := true
	m.ends.Each(func(end kadm.ListedOffset) {
		commit, _ := commits.Lookup(end.Topic, end.Partition)
		projected = projected && commit.At >= end.Offset
	})
	return projected, nil
}
