package control

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// retryFlushBytes bounds the payloads that are in memory.
const retryFlushBytes = 4 << 20

const errNoClaims = UnavailableError("Redis is down, so a retry that is brought forward would be sent twice; try again")

// BroughtForward returns the ids of the deliveries whose retry is under way, though the log still shows it ahead.
func (ds *Deliveries) BroughtForward(ctx context.Context, deliveries ...*deliverylog.Delivery) (map[string]bool, error) {
	deliveries = slices.DeleteFunc(slices.Clone(deliveries), func(d *deliverylog.Delivery) bool { return !delivery.AwaitsRetry(d.State, time.Now()) })
	queued, queueErr := ds.keyQueue.Find(ctx, pendingIDs(deliveries))
	brought, claimsErr := ds.underWay(ctx, deliveries)
	for _, d := range deliveries {
		if row, found := queued[d.State.GetId()]; found {
			brought[row.DeliveryID] = !awaitsLoggedRetry(row, d)
		}
	}
	return brought, errors.Join(queueErr, claimsErr)
}

// underWay asks Redis which retries have an early attempt on the deliveries topic.
func (ds *Deliveries) underWay(ctx context.Context, deliveries []*deliverylog.Delivery) (map[string]bool, error) {
	attempts := make([]redis.Attempt, len(deliveries))
	for i, d := range deliveries {
		attempts[i] = nextAttemptOf(d)
	}
	underWay, err := ds.endpoints.redis.UnderWay(ctx, attempts...)
	brought := map[string]bool{}
	for i := range underWay {
		brought[attempts[i].DeliveryID] = underWay[i]
	}
	return brought, err
}

func nextAttemptOf(d *deliverylog.Delivery) redis.Attempt {
	return redis.Attempt{DeliveryID: d.State.GetId(), Number: d.State.GetAttemptCount() + 1}
}

// bringForward asks for an early attempt of each delivery that can have one, and returns their number.
func (ds *Deliveries) bringForward(ctx context.Context, e *Endpoint, deliveries ...*deliverylog.Delivery) (int, error) {
	// After a Retry-After, a retry may be parked long before the time that the log shows, and its claim may have expired.
	if e.AskedToWait() || e.Kind == endpoint.Pull {
		return 0, nil
	}
	deliveries = slices.DeleteFunc(deliveries, func(d *deliverylog.Delivery) bool { return !delivery.MayTryEarly(d.State, time.Now()) })
	queued, err := ds.keyQueue.Find(ctx, pendingIDs(deliveries))
	if err != nil {
		return 0, err
	}
	var rows []keyqueue.Row
	var delayed []*deliverylog.Delivery
	for _, d := range deliveries {
		switch row, found := queued[d.State.GetId()]; {
		case found && awaitsLoggedRetry(row, d):
			row.DueAt, row.ExtraAttempts = time.Now(), row.ExtraAttempts+1
			rows = append(rows, row)
		// An ordered delivery without a row may have ended since the log was written, and a copy would then follow its successor.
		case !found && (!e.Ordered || d.State.GetReplayOf() != ""):
			delayed = append(delayed, d)
		}
	}
	if len(rows) > 0 {
		if _, err := ds.keyQueue.Apply(ctx, keyqueue.Changes{Reschedule: rows}); err != nil {
			return 0, err
		}
	}
	count, err := ds.produceEarlyAttempts(ctx, delayed)
	return len(rows) + count, err
}

// awaitsLoggedRetry reports whether a queued delivery still waits for the retry that the log shows.
func awaitsLoggedRetry(row keyqueue.Row, d *deliverylog.Delivery) bool {
	return row.Attempt == d.State.GetAttemptCount()+1 && row.ExtraAttempts == d.State.GetAttempt().GetExtraAttempts()
}

// produceEarlyAttempts is for retries that wait in a delay topic. If two callers queue the same attempt, the sender's claim lets only one
// through.
func (ds *Deliveries) produceEarlyAttempts(ctx context.Context, deliveries []*deliverylog.Delivery) (int, error) {
	if len(deliveries) == 0 {
		return 0, nil
	}
	brought, err := ds.underWay(ctx, deliveries)
	if err != nil {
		return 0, errNoClaims
	}
	deliveries = slices.DeleteFunc(deliveries, func(d *deliverylog.Delivery) bool { return brought[d.State.GetId()] })
	var records []*kgo.Record
	var attempts []redis.Attempt
	count, size, payloads := 0, 0, deliverylog.NewPayloadReader(ds.deliveryLog, deliveries)
	for i, d := range deliveries {
		// Without its payload, a delivery keeps to its schedule: only the retry in Kafka still has the data.
		if d.Event.Data, err = payloads.Next(ctx); err == nil {
			records = append(records, ds.kafka.Prefix.DeliveryRecord(delivery.EarlyAttempt(d.State, d.EventRef, d.Event)))
			attempts, size, d.Event.Data = append(attempts, nextAttemptOf(d)), size+len(d.Event.Data), nil
		} else if !errors.Is(err, deliverylog.ErrPayloadRemoved) {
			return 0, err
		}
		if len(records) > 0 && (size >= retryFlushBytes || i == len(deliveries)-1) {
			if err := produce(ctx, ds.kafka, records...); err != nil {
				return 0, err
			}
			_ = ds.endpoints.redis.Announce(ctx, attempts...) // It only lets pages show the attempts before a sender has them.
			count, records, attempts, size = count+len(records), nil, nil, 0
		}
	}
	return count, nil
}
