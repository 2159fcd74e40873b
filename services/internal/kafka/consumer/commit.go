package consumer

import (
	"context"
	"errors"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// reportDelay gathers the watched records that come or finish together into one commit.
const reportDelay = 15 * time.Millisecond

var errAssignmentEnded = errors.New("a partition was lost while the commit waited")

// checkpoint is a partition's position at one moment.
type checkpoint struct {
	partition *partition
	offset    kgo.EpochOffset
	hint      string
	changes   int
}

type checkpoints map[partitionKey]checkpoint

// commitRegularly commits at each interval, and sooner for a producer that watches.
func (l *loop) commitRegularly(ctx context.Context) {
	ticker := time.NewTicker(commitInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-l.reportDue:
			time.Sleep(reportDelay)
		}
		_ = l.commit(ctx, l.owned()) // It has logged the failure.
	}
}

func (l *loop) reportSoon() {
	select {
	case l.reportDue <- struct{}{}:
	default:
	}
}

// commitLast is for partitions that are going, so no later commit makes up for it. A
// rebalance blocks commits for as long as another member drains, so it goes on
// trying until grace ends, unless the brokers are out of reach.
func (l *loop) commitLast(ctx, grace context.Context, going []*partition) {
	for mayPass(l.commit(ctx, going)) && l.reachable(grace) {
		select {
		case <-grace.Done():
			return
		case <-time.After(commitInterval):
		}
	}
}

// mayPass leaves out the refusals that say that the partitions have a new owner.
func mayPass(err error) bool {
	return err != nil && !errors.Is(err, kerr.UnknownMemberID) && !errors.Is(err, kerr.IllegalGeneration)
}

func (l *loop) reachable(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, brokerPatience)
	defer cancel()
	return ctx.Err() == nil && l.client.Ping(ctx) == nil
}

// commit saves the positions that have moved. A failure costs only repeated
// work, and the next commit makes up for it.
func (l *loop) commit(ctx context.Context, partitions []*partition) error {
	l.commitMu.Lock()
	defer l.commitMu.Unlock()

	moved := checkpoints{}
	l.each(partitions, func(p *partition) {
		if (p.changes != p.committed || p.saidBehind) && p.ctx.Err() == nil {
			offset, finished := p.position()
			moved[p.partitionKey] = checkpoint{p, offset, p.metadata(offset.Offset, finished), p.changes}
		}
	})
	if len(moved) == 0 {
		return nil
	}
	if err := l.send(ctx, moved); err != nil {
		if ctx.Err() == nil && !errors.Is(err, kerr.RebalanceInProgress) {
			l.log.Warn("cannot commit offsets", "error", err)
		}
		return err
	}
	for _, saved := range moved {
		saved.partition.committed = saved.changes
	}
	return nil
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
