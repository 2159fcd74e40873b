package consumer

import (
	"context"
	"errors"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

var errAssignmentEnded = errors.New("a partition was lost while the commit waited")

// checkpoint is a partition's position at one moment.
type checkpoint struct {
	partition *partition
	offset    kgo.EpochOffset
	hint      string
	changes   int
}

type checkpoints map[partitionKey]checkpoint

func (l *loop) commitAll(ctx context.Context) { l.commit(ctx, l.owned()) }

// commit saves the positions that have moved. A failure costs only repeated
// work, and the next commit makes up for it.
func (l *loop) commit(ctx context.Context, partitions []*partition) {
	l.commitMu.Lock()
	defer l.commitMu.Unlock()

	moved := checkpoints{}
	l.each(partitions, func(p *partition) {
		if p.changes != p.committed && p.ctx.Err() == nil {
			offset, finished := p.position()
			moved[p.partitionKey] = checkpoint{p, offset, encodeHint(offset.Offset, finished), p.changes}
		}
	})
	if len(moved) == 0 {
		return
	}
	if err := l.send(ctx, moved); err != nil {
		if ctx.Err() == nil && !errors.Is(err, kerr.RebalanceInProgress) {
			l.log.Warn("cannot commit offsets", "error", err)
		}
		return
	}
	for _, saved := range moved {
		saved.partition.committed = saved.changes
	}
}

func (l *loop) send(ctx context.Context, moved checkpoints) (err error) {
	ctx, cancel := context.WithTimeout(ctx, brokerPatience)
	defer cancel()
	l.client.CommitOffsetsSync(kgo.PreCommitFnContext(ctx, moved.addHints), moved.offsets(),
		func(_ *kgo.Client, _ *kmsg.OffsetCommitRequest, response *kmsg.OffsetCommitResponse, requestErr error) {
			if err = requestErr; err == nil {
				err = firstRefusal(response)
			}
		})
	return err
}

func (c checkpoints) offsets() map[string]map[int32]kgo.EpochOffset {
	offsets := map[string]map[int32]kgo.EpochOffset{}
	for key, saved := range c {
		if offsets[key.topic] == nil {
			offsets[key.topic] = map[int32]kgo.EpochOffset{}
		}
		offsets[key.topic][key.index] = saved.offset
	}
	return offsets
}

func (c checkpoints) addHints(request *kmsg.OffsetCommitRequest) error {
	for _, topic := range request.Topics {
		for i := range topic.Partitions {
			saved := c[partitionKey{topic.Topic, topic.Partitions[i].Partition}]
			if saved.partition.ctx.Err() != nil {
				return errAssignmentEnded
			}
			topic.Partitions[i].Metadata = &saved.hint
		}
	}
	return nil
}

func firstRefusal(response *kmsg.OffsetCommitResponse) error {
	for _, topic := range response.Topics {
		for _, partition := range topic.Partitions {
			if err := kerr.ErrorForCode(partition.ErrorCode); err != nil {
				return err
			}
		}
	}
	return nil
}
