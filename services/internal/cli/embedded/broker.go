package embedded

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const (
	trimInterval = 5 * time.Second
	// A partition of up to keptBytes is not trimmed, so that a Kafka client can look at recent records.
	keptBytes = 8 << 20
)

// Broker is one Kafka broker.
type Broker struct{ cluster *kfake.Cluster }

// StartBroker serves the folder's topics on listener. Closing the broker closes the listener. With autoCreate, a producer may create
// a topic by using it.
func (f *Folder) StartBroker(listener net.Listener, autoCreate bool) (*Broker, error) {
	options := []kfake.Opt{
		kfake.NumBrokers(1),
		kfake.DataDir(filepath.Join(f.path, "kafka")),
		kfake.ListenFn(func(_, _ string) (net.Listener, error) { return retryingListener{listener}, nil }),
	}
	if autoCreate {
		options = append(options, kfake.AllowAutoTopicCreation(), kfake.DefaultNumPartitions(1))
	}
	if f.fsync {
		options = append(options, kfake.SyncWrites())
	}
	cluster, err := kfake.NewCluster(options...)
	if err != nil {
		return nil, fmt.Errorf("start the embedded broker: %w", err)
	}
	// Apache Kafka refuses such a batch too. Once stored, it would stop every reader of its partition.
	cluster.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, When: unreadableBatches(), Err: kerr.InvalidRecord, Count: -1})
	return &Broker{cluster: cluster}, nil
}

// unreadableBatches returns a test for produce requests. The broker asks once for each topic and partition of a request, on one
// goroutine, so the last verdict is kept.
func unreadableBatches() func(kmsg.Request) bool {
	checker := kafka.NewBatchChecker()
	var last kmsg.Request
	var unreadable bool
	return func(request kmsg.Request) bool {
		if request != last {
			last, unreadable = request, false
			for _, topic := range request.(*kmsg.ProduceRequest).Topics {
				for _, partition := range topic.Partitions {
					unreadable = unreadable || !checker.Readable(partition.Records)
				}
			}
		}
		return unreadable
	}
}

// Close saves the broker's state and stops it.
func (b *Broker) Close() { b.cluster.Close() }

// TrimRegularly deletes consumed records until ctx ends. It replaces the embedded broker's own retention, which loses records.
func (b *Broker) TrimRegularly(ctx context.Context, admin *kadm.Client, prefix topics.Prefix, log *slog.Logger) {
	background.Every(ctx, trimInterval, func(ctx context.Context) {
		// Ask the broker for the topics, because the delay topics of a removed profile still exist.
		existing, err := admin.ListTopics(ctx)
		for topic := range existing {
			err = errors.Join(err, b.trim(prefix, topic))
		}
		if err != nil && ctx.Err() == nil {
			log.Warn("cannot free the disk of consumed records; trying again later", "error", err)
		}
	})
}

func (b *Broker) trim(prefix topics.Prefix, topic string) error {
	group, isOurs := prefix.Reader(topic)
	if !isOurs {
		return nil
	}
	for _, partition := range b.cluster.PartitionInfos(topic) {
		if partition.NumBytes <= keptBytes {
			continue
		}
		reader := b.cluster.GroupInfo(group)
		if reader == nil {
			return nil
		}
		// Keep the last record: an empty partition would start again at offset 0 after a restart.
		consumed := min(reader.Commits[topic][partition.Partition].Offset, partition.HighWatermark-1)
		if consumed <= partition.LogStartOffset {
			continue
		}
		if err := b.cluster.DeleteRecords(topic, partition.Partition, consumed); err != nil {
			return fmt.Errorf("trim %s: %w", topic, err)
		}
	}
	return nil
}
