package consumer

import (
	"context"
	"maps"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"
)

// applyStarts moves the newly assigned partitions that have no commit to their start.
func (l *loop) applyStarts(ctx context.Context, assigned map[string]map[int32]kgo.Offset) (map[string]map[int32]kgo.Offset, error) {
	uncommitted := map[string][]int32{}
	for topic, offsets := range assigned {
		for index, offset := range offsets {
			if offset.EpochOffset().Offset < 0 {
				uncommitted[topic] = append(uncommitted[topic], index)
			}
		}
	}
	starts, err := l.Starts(ctx, slices.Collect(maps.Keys(uncommitted)))
	if err != nil {
		return nil, err
	}
	for topic, indexes := range uncommitted {
		for _, index := range indexes {
			if start, has := starts[topic][index]; has {
				assigned[topic][index] = kgo.NewOffset().At(start).WithEpoch(-1)
				l.startAt(partitionKey{topic, index}, start)
			}
		}
	}
	return assigned, nil
}

// startAt sets the position for the next commit, so that the records before start do not count as lag.
func (l *loop) startAt(key partitionKey, start int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if p := l.partitions[key]; p != nil && p.next.Offset < 0 {
		p.next = kgo.EpochOffset{Epoch: -1, Offset: start}
		p.changes++
	}
}
