package fanout

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// bookmarkInterval bounds what is repeated if Kafka forgets the commits after a crash.
const bookmarkInterval = 10 * time.Second

// starts says where a source's partitions are read from if they have no commit.
func (f *fanout) starts(ctx context.Context, topic string) (offsets map[int32]int64, err error) {
	if topic == f.reader.Events || topic == f.Kafka.Prefix.Overflow() {
		return nil, nil
	}
	err = f.insist(ctx, "read a source's bookmark", func(ctx context.Context) error {
		mark, err := f.bookmark(ctx, topic)
		offsets = mark.Offsets
		return err
	})
	return offsets, err
}

// bookmark drops the offsets of a topic that has been made again: they would skip its records.
func (f *fanout) bookmark(ctx context.Context, topic string) (controldb.SourcePosition, error) {
	mark, err := f.Positions.Position(ctx, topic)
	if err != nil {
		return mark, err
	}
	topicID, err := f.topicID(ctx, topic)
	if topicID != "" && topicID != mark.TopicID {
		mark = controldb.SourcePosition{TopicID: topicID}
	}
	return mark, err
}

// keepBookmarks copies the sources' commits to SQL, because Kafka expires those of a group that is away.
func (f *fanout) keepBookmarks(ctx context.Context) {
	if len(f.Sources) == 0 {
		return
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	commits, err := f.Kafka.Admin().FetchOffsets(limited, f.Kafka.Prefix.Group(topics.Fanout))
	if errors.Is(err, kerr.GroupIDNotFound) {
		return
	}
	for _, s := range f.Sources {
		err = errors.Join(err, f.moveBookmark(limited, s.Topic, commits[s.Topic]))
	}
	if err = errors.Join(err, f.Positions.ExpireFirstReads(limited, time.Now().Add(-readingMemory))); err != nil && ctx.Err() == nil {
		f.Log.Warn("cannot save how far the sources are read", "error", err)
	}
}

func (f *fanout) moveBookmark(ctx context.Context, topic string, commits map[int32]kadm.OffsetResponse) error {
	if len(commits) == 0 {
		return nil
	}
	mark, err := f.bookmark(ctx, topic)
	if err != nil {
		return err
	}
	offsets := map[int32]int64{}
	maps.Copy(offsets, mark.Offsets)
	for index, commit := range commits {
		if commit.Err == nil && commit.At >= 0 {
			offsets[index] = commit.At
		}
	}
	if maps.Equal(offsets, mark.Offsets) {
		return nil
	}
	return f.Positions.SetPosition(ctx, topic, controldb.SourcePosition{TopicID: mark.TopicID, Offsets: offsets})
}
