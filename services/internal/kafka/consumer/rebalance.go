package consumer

import (
	"context"
	"maps"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

var offsetsLost = promauto.NewCounterVec(prometheus.CounterOpts{
	Name: "hookferry_offsets_lost_total",
	Help: "Offsets that Kafka's retention removed before the service had read them.",
}, []string{"service"})

// The counters exist from the start, or the first loss would not show as an increase.
func init() {
	for _, service := range []string{topics.Fanout, topics.Sender, topics.Retrier, topics.Projector} {
		offsetsLost.WithLabelValues(service)
	}
}

// unknownOffset is a partition's position before anything is read or committed.
var unknownOffset = kgo.EpochOffset{Epoch: -1, Offset: -1}

func (l *loop) onOffsetsFetched(_ context.Context, _ *kgo.Client, response *kmsg.OffsetFetchResponse) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, group := range response.Groups {
		for _, topic := range group.Topics {
			for _, fetched := range topic.Partitions {
				key := partitionKey{topic.Topic, fetched.Partition}
				if l.partitions[key] != nil || fetched.ErrorCode != 0 {
					continue
				}
				var metadata string
				if fetched.Metadata != nil {
					metadata = *fetched.Metadata
				}
				l.newPartition(key, kgo.EpochOffset{Epoch: fetched.LeaderEpoch, Offset: fetched.Offset}, metadata)
			}
		}
	}
	return nil
}

// partitionOf returns the partition that the fetched records belong to. It starts a new assignment if the offsets went back.
func (l *loop) partitionOf(fetched kgo.FetchTopicPartition) *partition {
	key := partitionKey{fetched.Topic, fetched.Partition}
	p := l.partitions[key]
	switch {
	case p == nil:
		return l.newPartition(key, unknownOffset, "")
	case fetched.Records[0].Offset < p.expected():
		// The broker lost the end of its log, so these offsets now name other records.
		l.log.Error("a partition's offsets went back; reading it again from there",
			"topic", key.topic, "partition", key.index, "from", p.expected(), "to", fetched.Records[0].Offset)
		p.fence()
		return l.newPartition(key, unknownOffset, "")
	}
	if lost := min(fetched.LogStartOffset, fetched.Records[0].Offset) - p.expected(); lost > 0 && p.expected() >= 0 {
		offsetsLost.WithLabelValues(l.Service).Add(float64(lost))
		l.log.Error("records were removed by retention before they were read; lengthen the topic's retention or add consumers",
			"topic", key.topic, "partition", key.index, "offsets", lost)
	}
	return p
}

func (l *loop) onRevoked(ctx context.Context, _ *kgo.Client, revoked map[string][]int32) {
	l.handOver(ctx, l.ownedAmong(revoked))
}

// onLost neither waits nor commits: another member already has the partitions.
func (l *loop) onLost(_ context.Context, _ *kgo.Client, lost map[string][]int32) {
	l.each(l.ownedAmong(lost), (*partition).fence)
}

// handOver lets begun tasks finish, cancels the rest, and commits.
func (l *loop) handOver(ctx context.Context, revoked []*partition) {
	l.each(revoked, (*partition).startDraining)
	grace, cancel := context.WithTimeout(ctx, l.Drain)
	defer cancel()
	for _, p := range revoked {
		select {
		case <-p.drained:
		case <-p.ctx.Done():
		case <-grace.Done():
		}
	}
	l.commitFinal(ctx, grace, revoked)
	l.each(revoked, (*partition).fence)
}

func (l *loop) owned() []*partition {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Values(l.partitions))
}

func (l *loop) ownedAmong(named map[string][]int32) []*partition {
	return slices.DeleteFunc(l.owned(), func(p *partition) bool { return !slices.Contains(named[p.topic], p.index) })
}

func (l *loop) each(partitions []*partition, change func(*partition)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, p := range partitions {
		change(p)
	}
}
