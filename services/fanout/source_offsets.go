package fanout

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// offsets are a place in each partition of a topic. A partition that is left out is at its beginning.
type offsets = map[int32]int64

// offsetsFrom returns each partition's first offset at or after the time, or its end if it has none. It reads the ends first:
// the client would read them afterwards, and so skip records that arrive in between.
func (f *fanout) offsetsFrom(ctx context.Context, topic string, at time.Time) (offsets, error) {
	listed, err := f.Kafka.Admin().ListEndOffsets(ctx, topic)
	found, err := offsetsOf(topic, listed, err)
	if err != nil {
		return nil, err
	}
	listed, err = f.Kafka.Admin().ListOffsetsAfterMilli(ctx, at.UnixMilli(), topic)
	if _, err := offsetsOf(topic, listed, err); err != nil {
		return nil, err
	}
	for index, first := range listed[topic] {
		if first.Timestamp >= 0 {
			found[index] = first.Offset
		}
	}
	return found, nil
}

// offsetsOf takes one topic's offsets from the result of a listing. It fails unless it has them all.
func offsetsOf(topic string, listed kadm.ListedOffsets, err error) (offsets, error) {
	found := offsets{}
	for index, offset := range listed[topic] {
		found[index], err = offset.Offset, errors.Join(err, offset.Err)
	}
	if err == nil && len(found) == 0 {
		err = errNoTopic
	}
	if err != nil {
		return nil, fmt.Errorf("list its offsets: %w", err)
	}
	return found, nil
}

// offsetsIn returns a position's offsets, or none if the topic was recreated since, because they would skip new records.
func offsetsIn(position controldb.SourcePosition, topicID string) offsets {
	if topicID != "" && topicID != position.TopicID {
		return nil
	}
	return position.Offsets
}

// withCommits returns a copy of stored in which the partitions that have a commit are at that.
func withCommits(stored offsets, commits map[int32]kadm.OffsetResponse) offsets {
	merged := offsets{}
	maps.Copy(merged, stored)
	for index, commit := range commits {
		if commit.Err == nil && commit.At >= 0 {
			merged[index] = commit.At
		}
	}
	return merged
}

// earliest returns the lowest offset of each partition.
func earliest(all []offsets) offsets {
	lowest := maps.Clone(all[0])
	for index := range lowest {
		for _, other := range all {
			lowest[index] = min(lowest[index], other[index])
		}
	}
	// Offset 0 may have been removed by retention, and would count as lost.
	maps.DeleteFunc(lowest, func(_ int32, offset int64) bool { return offset == 0 })
	return lowest
}
