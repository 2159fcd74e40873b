package repair

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

const (
	rebuildBatch = 5000
	// rebuildPollTimeout is how long a rebuild waits for records before it asks whether Kafka still has them.
	rebuildPollTimeout = 5 * time.Second
)

// rebuildRepair projects the log and dead topics once more, beside the projector. It joins no
// group and deletes nothing, so the portal stays whole and up to date meanwhile.
type rebuildRepair struct {
	*job
	// left has the offsets that remain to be read. Its JSON is the job's cursor.
	left   map[string]map[int32]*offsets
	client *kgo.Client
}

type offsets struct {
	Next int64 `json:"next"`
	End  int64 `json:"end"`
}

func (r *rebuildRepair) prepare(ctx context.Context) (err error) {
	if r.state.Cursor != "" {
		err = json.Unmarshal([]byte(r.state.Cursor), &r.left)
	} else {
		err = r.listOffsets(ctx)
	}
	if err != nil || r.state.DryRun || r.remaining() == 0 {
		return err
	}
	starts := kadm.Offsets{}
	for topic, partitions := range r.left {
		for index, left := range partitions {
			starts.AddOffset(topic, index, left.Next, -1)
		}
	}
	r.client, err = r.Kafka.NewClient(kgo.ConsumePartitions(starts.KOffsets()), kgo.KeepControlRecords(), kgo.FetchMaxBytes(2<<20))
	if err == nil {
		context.AfterFunc(ctx, r.client.Close)
	}
	return err
}

func (r *rebuildRepair) listOffsets(ctx context.Context) error {
	names := r.Kafka.Prefix.PayloadTopics()
	starts, startsErr := r.Kafka.Admin().ListOffsetsAfterMilli(ctx, max(r.state.Since.UnixMilli(), 0), names...)
	ends, endsErr := r.Kafka.Admin().ListEndOffsets(ctx, names...)
	if err := cmp.Or(startsErr, endsErr, starts.Error(), ends.Error()); err != nil {
		return fmt.Errorf("list the log's offsets: %w", err)
	}
	r.left = map[string]map[int32]*offsets{names[0]: {}, names[1]: {}}
	starts.Each(func(start kadm.ListedOffset) {
		if end, _ := ends.Lookup(start.Topic, start.Partition); start.Offset < end.Offset {
			r.left[start.Topic][start.Partition] = &offsets{Next: start.Offset, End: end.Offset}
		}
	})
	return nil
}

func (r *rebuildRepair) count(context.Context) (int64, error) { return r.remaining(), nil }

func (r *rebuildRepair) remaining() (count int64) {
	for _, partitions := range r.left {
		for _, left := range partitions {
			count += left.End - left.Next
		}
	}
	return count
}

func (r *rebuildRepair) runBatch(ctx context.Context) (bool, error) {
	before := r.remaining()
	if before == 0 {
		return false, nil
	}
	polling, cancel := context.WithTimeout(ctx, rebuildPollTimeout)
	defer cancel()
	fetches := r.client.PollRecords(polling, rebuildBatch)
	if err := fetches.Err(); errors.Is(err, context.DeadlineExceeded) {
		return true, r.skipDeleted(ctx)
	} else if err != nil {
		return false, fmt.Errorf("read the log: %w", err)
	}
	var entries []*hookferryv1.LogEntry
	var letters []topics.DeadLetter
	expired := ids.Delivery.Floor(time.Now().Add(-r.Retention))
	for record := range fetches.RecordsAll() {
		if !r.markRead(record) || record.Attrs.IsControl() || topics.IsFiller(record) {
			continue
		}
		if record.Topic == r.Kafka.Prefix.Dead() {
			letters = append(letters, topics.DecodeDeadLetter(record))
		} else if entry, err := topics.DecodeLogEntry(record.Value); err == nil {
			// One that cannot be read is a dead letter already.
			entries = append(entries, withoutAttemptsBefore(expired, entry))
		}
	}
	if err := cmp.Or(r.DeadLetters.Add(ctx, letters), r.DeliveryLog.Project(ctx, entries)); err != nil {
		return false, err
	}
	cursor, err := json.Marshal(r.left)
	r.state.Done, r.state.Cursor = r.state.Done+before-r.remaining(), string(cursor)
	return r.remaining() > 0, err
}

// skipDeleted gives up the partitions whose remaining records have expired since the job began. A quiet one would never end.
func (r *rebuildRepair) skipDeleted(ctx context.Context) error {
	starts, err := r.Kafka.Admin().ListStartOffsets(ctx, r.Kafka.Prefix.PayloadTopics()...)
	if err := cmp.Or(err, starts.Error()); err != nil {
		return fmt.Errorf("list the log's offsets: %w", err)
	}
	starts.Each(func(start kadm.ListedOffset) {
		if left := r.left[start.Topic][start.Partition]; left != nil && start.Offset >= left.End {
			r.state.Skipped += left.End - left.Next
			delete(r.left[start.Topic], start.Partition)
		}
	})
	cursor, err := json.Marshal(r.left)
	r.state.Cursor = string(cursor)
	return err
}

// markRead advances the offsets past a record, and reports whether the record is in the job's range.
func (r *rebuildRepair) markRead(record *kgo.Record) bool {
	left := r.left[record.Topic][record.Partition]
	if left == nil {
		return false
	}
	if left.Next = record.Offset + 1; left.Next >= left.End {
		delete(r.left[record.Topic], record.Partition)
		r.client.RemoveConsumePartitions(map[string][]int32{record.Topic: {record.Partition}})
	}
	return record.Offset < left.End
}

// withoutAttemptsBefore drops expired attempts, which the rollups outlive and would count again. The states stay, because they may end a
// delivery that the database has as pending.
func withoutAttemptsBefore(deliveryID string, entry *hookferryv1.LogEntry) *hookferryv1.LogEntry {
	for _, state := range entry.GetDeliveries() {
		if state.GetId() < deliveryID {
			state.Attempt = nil
		}
	}
	return entry
}
