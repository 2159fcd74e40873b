package embedded

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// ExpirePayloadsRegularly deletes, until ctx ends, the projected records of the log and dead topics that are older than the cluster's
// PayloadRetention.
func (b *Broker) ExpirePayloadsRegularly(ctx context.Context, cluster kafka.Cluster) error {
	if cluster.PayloadRetention == 0 {
		return nil
	}
	client, err := cluster.NewClient(kgo.RecordPartitioner(kgo.ManualPartitioner()))
	if err != nil {
		return err
	}
	defer client.Close()
	expiry := payloadExpiry{broker: b, layout: cluster.Layout, client: client, fillers: kadm.Offsets{}}
	background.Every(ctx, min(cluster.LogTopicRetention(), trimInterval), func(ctx context.Context) {
		if err := expiry.run(ctx); err != nil && ctx.Err() == nil {
			cluster.Log.Warn("cannot delete old payloads from the embedded broker; trying again later", "error", err)
		}
	})
	return nil
}

type payloadExpiry struct {
	broker *Broker
	layout topics.Layout
	client *kgo.Client
	// fillers has each partition's latest filler, which needs no other after it.
	fillers kadm.Offsets
}

func (e payloadExpiry) run(ctx context.Context) (err error) {
	cutoff := time.Now().Add(-e.layout.PayloadRetention)
	kept, err := kadm.NewClient(e.client).ListOffsetsAfterMilli(ctx, cutoff.UnixMilli(), e.layout.Prefix.PayloadTopics()...)
	projector := e.broker.cluster.GroupInfo(e.layout.Prefix.Group(topics.Projector))
	if err := cmp.Or(err, kept.Error()); err != nil || projector == nil {
		return err
	}
	kept.Each(func(first kadm.ListedOffset) {
		projected := projector.Commits[first.Topic][first.Partition].Offset
		if failure := e.deleteBefore(ctx, first.Topic, first.Partition, min(first.Offset, projected)); failure != nil {
			err = fmt.Errorf("trim %s: %w", first.Topic, failure)
		}
	})
	return err
}

func (e payloadExpiry) deleteBefore(ctx context.Context, topic string, partition int32, offset int64) error {
	info := e.broker.cluster.PartitionInfo(topic, partition)
	// An empty partition would start again at offset 0 after a restart.
	if offset > info.LogStartOffset && offset == info.HighWatermark {
		if last, known := e.fillers.Lookup(topic, partition); known && last.At == offset-1 {
			offset--
		} else {
			filler, err := e.client.ProduceSync(ctx, topics.Filler(topic, partition)).First()
			if err != nil {
				return err
			}
			e.fillers.AddOffset(topic, partition, filler.Offset, -1)
		}
	}
	if offset <= info.LogStartOffset {
		return nil
	}
	return e.broker.cluster.DeleteRecords(topic, partition, offset)
}
