package fanout

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// positionSaveInterval bounds how much is read again if Kafka expires the commits after a crash.
const positionSaveInterval = 10 * time.Second

// startOffsets returns where to read the partitions of sources' topics from if they have no commit.
func (f *fanout) startOffsets(ctx context.Context, names []string) (map[string]offsets, error) {
	starts := map[string]offsets{}
	if names = slices.DeleteFunc(names, f.isOurs); len(names) == 0 {
		return starts, nil
	}
	err := f.retryUntilDone(ctx, "read the sources' positions", func(ctx context.Context) error {
		positions, err := f.Positions.Positions(ctx)
		if err != nil {
			return err
		}
		topicIDs, err := f.topicIDs(ctx, names)
		for _, name := range names {
			starts[name] = offsetsIn(positions[name], topicIDs[name])
		}
		return err
	})
	return starts, err
}

func (f *fanout) isOurs(topic string) bool {
	_, ours := f.Kafka.Prefix.Reader(topic)
	return ours
}

// topicIDs leaves out the topics that do not exist, or may not be seen.
func (f *fanout) topicIDs(ctx context.Context, names []string) (map[string]string, error) {
	listed, err := f.Kafka.Admin().ListTopics(ctx, names...)
	if errors.Is(err, kerr.TopicAuthorizationFailed) {
		// One such topic fails the whole request, but the list of all topics just leaves it out.
		listed, err = f.Kafka.Admin().ListTopics(ctx)
	}
	topicIDs := map[string]string{}
	for name, detail := range listed {
		if topicIDs[name] = idOf(detail); !errors.Is(detail.Err, kerr.UnknownTopicOrPartition) {
			err = errors.Join(err, detail.Err)
		}
	}
	return topicIDs, err
}

// commits returns fan-out's committed offsets.
func (f *fanout) commits(ctx context.Context) (kadm.OffsetResponses, error) {
	commits, err := f.Kafka.Admin().FetchOffsets(ctx, f.Kafka.Prefix.Group(topics.Fanout))
	if errors.Is(err, kerr.GroupIDNotFound) {
		return nil, nil
	}
	return commits, err
}

// savePositions copies the sources' commits to SQL, because Kafka expires the commits of an inactive group.
func (f *fanout) savePositions(ctx context.Context) {
	if len(f.Sources) == 0 && !f.hasFirstReads.Load() {
		return
	}
	limited, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	err := errors.Join(f.saveCommits(limited), f.Positions.ExpireFirstReads(limited, time.Now().Add(-firstReadRetention)))
	if err != nil && ctx.Err() == nil {
		f.Log.Warn("cannot save how far the sources are read", "error", err)
	}
}

// saveCommits takes the same few requests for any number of topics, and writes only the positions that have moved.
func (f *fanout) saveCommits(ctx context.Context) error {
	commits, err := f.commits(ctx)
	maps.DeleteFunc(commits, func(topic string, _ map[int32]kadm.OffsetResponse) bool {
		return f.isOurs(topic) || len(f.reader.OriginsOf(topic)) == 0
	})
	if err != nil || len(commits) == 0 {
		return err
	}
	stored, err := f.Positions.Positions(ctx)
	if err != nil {
		return err
	}
	topicIDs, err := f.topicIDs(ctx, slices.Collect(maps.Keys(commits)))
	if err != nil {
		return err
	}
	moved := map[string]controldb.SourcePosition{}
	for topic, committed := range commits {
		before := offsetsIn(stored[topic], topicIDs[topic])
		if now := withCommits(before, committed); topicIDs[topic] != "" && !maps.Equal(now, before) {
			moved[topic] = controldb.SourcePosition{TopicID: topicIDs[topic], Offsets: now}
		}
	}
	return f.Positions.SetPositions(ctx, moved)
}
