package consumer

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"
)

func (l *loop) addTopics(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case topic := <-l.MoreTopics:
			l.client.AddConsumeTopics(topic)
		}
	}
}

// applyStarts moves the newly assigned partitions that have no commit to their start.
func (l *loop) applyStarts(ctx context.Context, assigned map[string]map[int32]kgo.Offset) (map[string]map[int32]kgo.Offset, error) {
	for topic, offsets := range assigned {
		starts, err := l.Starts(ctx, topic)
		if err != nil {
			return nil, err
		}
		for index, offset := range offsets {
			if start, has := starts[index]; has && offset.EpochOffset().Offset < 0 {
				offsets[index] = kgo.NewOffset().At(start).WithEpoch(-1)
				l.startAt(partitionKey{topic, index}, start)
			}
		}
	}
	return assigned, nil
}

// startAt has the start committed, so that the records before it do not count as lag.
func (l *loop) startAt(key partitionKey, start int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if p := l.partitions[key]; p != nil && p.next.Offset < 0 {
		p.next = kgo.EpochOffset{Epoch: -1, Offset: start}
		p.changes++
	}
}
