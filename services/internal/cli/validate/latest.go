package validate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka"
)

// offsetsPerRecord leaves room for the markers of transactions, and for some that were aborted.
const offsetsPerRecord = 4

// latest returns a topic's newest records, oldest first. After an error, it has those that it had read by then.
func latest(ctx context.Context, cluster kafka.Cluster, topic string, count int, timeout time.Duration) (records []*kgo.Record, _ error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	client, err := cluster.NewClient(
		// As in fan-out, aborted records are no events.
		kgo.FetchIsolationLevel(kgo.ReadCommitted()),
		// A partition's last offset may be a transaction's marker.
		kgo.KeepControlRecords(),
		kgo.FetchMaxBytes(4<<20), kgo.MaxConcurrentFetches(1),
		// A broker with nothing new would hold up the others.
		kgo.FetchMaxWait(100*time.Millisecond),
	)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	starts, ends, err := tails(ctx, kadm.NewClient(client), topic, int64(count)*offsetsPerRecord)
	if err != nil {
		return nil, err
	}
	client.AddConsumePartitions(map[string]map[int32]kgo.Offset{topic: starts})
	for len(ends) > 0 {
		fetches := client.PollFetches(ctx)
		for record := range fetches.RecordsAll() {
			end := ends[record.Partition]
			if record.Offset < end && !record.Attrs.IsControl() {
				records = append(records, record)
			}
			if record.Offset+1 >= end {
				delete(ends, record.Partition)
			}
		}
		slices.SortFunc(records, func(a, b *kgo.Record) int {
			return cmp.Or(a.Timestamp.Compare(b.Timestamp), cmp.Compare(a.Partition, b.Partition), cmp.Compare(a.Offset, b.Offset))
		})
		records = slices.Delete(records, 0, max(len(records)-count, 0))
		if err := fetches.Err(); errors.Is(err, context.DeadlineExceeded) {
			return records, fmt.Errorf("could not read %d of its partitions to the end within %s (--timeout)", len(ends), timeout)
		} else if err != nil {
			return records, err
		}
	}
	return records, nil
}

// tails returns the last offsets of each partition that has records.
func tails(ctx context.Context, admin *kadm.Client, topic string, length int64) (starts map[int32]kgo.Offset, ends map[int32]int64, _ error) {
	first, err := admin.ListStartOffsets(ctx, topic)
	if err = cmp.Or(err, first.Error()); errors.Is(err, kerr.UnknownTopicOrPartition) {
		return nil, nil, errors.New("the topic does not exist")
	} else if err != nil {
		return nil, nil, err
	}
	last, err := admin.ListCommittedOffsets(ctx, topic)
	if err := cmp.Or(err, last.Error()); err != nil {
		return nil, nil, err
	}
	starts, ends = map[int32]kgo.Offset{}, map[int32]int64{}
	for partition, end := range last[topic] {
		if start := max(first[topic][partition].Offset, end.Offset-length); start < end.Offset {
			starts[partition], ends[partition] = kgo.NewOffset().At(start), end.Offset
		}
	}
	return starts, ends, nil
}
