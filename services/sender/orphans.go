package sender

import (
	"context"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

const (
	orphanCheckInterval = 5 * time.Second
	orphansAtOnce       = 500
)

// orphanFinder puts parked deliveries back on the deliveries topic if their partition does not exist, as after a move to a cluster
// whose topic has fewer. No sender would ever own them.
type orphanFinder struct {
	*backlogWorker
	// candidates were orphans at the last check. One check is not enough, because a broker may not yet know of a partition
	// that was just added.
	candidates      map[backlog.Key]bool
	candidateQueues map[string]bool
}

func (o *orphanFinder) check(ctx context.Context) {
	o.moveKeyQueues(ctx)
	orphans, err := o.find(ctx)
	candidates := o.candidates
	if o.candidates = orphans; err != nil {
		return // Others report that Kafka or the database is down.
	}
	for key := range orphans {
		if !candidates[key] {
			continue
		}
		if err := o.requeue(ctx, key); err != nil {
			o.Log.Warn("cannot requeue the parked deliveries of a missing partition; trying again", "partition", key.Partition, "error", err)
			return
		}
	}
}

// find returns nothing unless this sender owns the first partition, so that only one does the work.
func (o *orphanFinder) find(ctx context.Context) (map[backlog.Key]bool, error) {
	if !o.owns(0) {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, backlogTimeout)
	defer cancel()
	sizes, err := o.Backlog.Sizes(ctx)
	if sizes = slices.DeleteFunc(sizes, func(size backlog.KeySize) bool { return o.owns(size.Partition) }); err != nil || len(sizes) == 0 {
		return nil, err
	}
	partitions, err := o.Kafka.DeliveryPartitions(ctx)
	if err != nil {
		return nil, err
	}
	orphans := map[backlog.Key]bool{}
	for _, size := range sizes {
		if int(size.Partition) >= partitions {
			orphans[size.Key] = true
		}
	}
	return orphans, nil
}

// moveKeyQueues gives each key queue of a missing partition to the one that its endpoint's deliveries now go to.
func (o *orphanFinder) moveKeyQueues(ctx context.Context) {
	candidates := o.candidateQueues
	if o.candidateQueues = nil; !o.owns(0) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, backlogTimeout)
	defer cancel()
	queues, _ := o.KeyQueue.ReadBySenders(ctx)
	if queues = slices.DeleteFunc(queues, func(queue keyqueue.Queue) bool { return o.owns(queue.Partition) }); len(queues) == 0 {
		return
	}
	partitions, err := o.Kafka.DeliveryPartitions(ctx)
	if err != nil {
		return
	}
	moves := map[string]int32{}
	o.candidateQueues = map[string]bool{}
	for _, queue := range queues {
		if int(queue.Partition) >= partitions {
			if o.candidateQueues[queue.EndpointID] = true; candidates[queue.EndpointID] {
				moves[queue.EndpointID] = queue.Partition % int32(partitions)
			}
		}
	}
	if len(moves) == 0 {
		return
	}
	if _, err := o.KeyQueue.Apply(ctx, keyqueue.Changes{Partitions: moves}); err != nil {
		o.Log.Warn("cannot move the ordered deliveries of a missing partition; trying again", "error", err)
	}
}

func (o *orphanFinder) requeue(ctx context.Context, key backlog.Key) (err error) {
	for moved := -1; moved != 0 && err == nil && o.owns(0); {
		moved, err = o.requeueSome(ctx, key)
	}
	return err
}

func (o *orphanFinder) requeueSome(ctx context.Context, key backlog.Key) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, backlogTimeout)
	defer cancel()
	rows, err := o.Backlog.Read(ctx, key, 0, orphansAtOnce)
	if err != nil || len(rows) == 0 {
		return 0, err
	}
	if err := o.releaseClaims(ctx, rows); err != nil {
		return 0, err
	}
	records := make([]*kgo.Record, len(rows))
	for i, row := range rows {
		records[i] = &kgo.Record{Topic: o.Kafka.Prefix.Deliveries(), Key: []byte(key.EndpointID), Value: row.Record}
	}
	if err := o.Kafka.Write(ctx, records...); err != nil {
		return 0, err
	}
	return len(rows), o.Backlog.Unpark(ctx, rows)
}

// releaseClaims keeps a retry's new record from being dropped as a duplicate of the one that was parked.
func (o *orphanFinder) releaseClaims(ctx context.Context, rows []backlog.Row) error {
	var retries []redis.Attempt
	for _, row := range rows {
		if d, err := topics.DecodeDelivery(row.Record); err == nil && d.GetAttempt() > 1 {
			retries = append(retries, attemptOf(d))
		}
	}
	if len(retries) == 0 {
		return nil
	}
	return o.Redis.Release(ctx, retries...)
}
