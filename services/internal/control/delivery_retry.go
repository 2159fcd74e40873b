package control

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

const (
	// MaxRetriedAtOnce is how many deliveries one call of RetryWaiting looks at.
	MaxRetriedAtOnce = 1000
	retryBatch       = 100
	// retryFlushBytes bounds the payloads that are in memory.
	retryFlushBytes = 4 << 20

	errNoClaims = UnavailableError("Redis is down, so a retry that is brought forward would be sent twice; try again")
)

// AskedToWait reports whether the wait that the endpoint asked for with Retry-After is still on.
func (e *Endpoint) AskedToWait() bool { return time.Now().Before(e.Health.RetryAfterEnd) }

// TryNow brings a pending delivery's next attempt forward, and reports whether it did. It does nothing unless the delivery has had
// attemptCount attempts, so that a second click does not ask for one more.
func (ds *Deliveries) TryNow(ctx context.Context, tenant, id string, attemptCount int32) (bool, error) {
	d, e, err := ds.getToSend(ctx, tenant, id)
	if err != nil || d.State.GetAttemptCount() != attemptCount {
		return false, err
	}
	count, err := ds.bringForward(ctx, e, d)
	return count > 0, err
}

// Retried is the result of RetryWaiting.
type Retried struct {
	Count int
	// Next, unless it is empty, is the cursor of the deliveries that are left.
	Next string
}

// RetryWaiting brings forward the retries that an endpoint's deliveries wait for, oldest first. It leaves out those that had an attempt
// after asOf, unless that is zero.
func (ds *Deliveries) RetryWaiting(ctx context.Context, tenant, endpointID, cursor string, asOf time.Time) (result Retried, err error) {
	e, err := ds.endpoints.Get(ctx, tenant, endpointID)
	switch {
	case err != nil:
		return result, err
	case cursor != "" && !ids.Delivery.Valid(cursor):
		return result, invalidf("cursor", "must be the next_cursor of an earlier response")
	case e.Health.Disabled():
		return result, errDisabled
	case e.AskedToWait():
		return result, ConflictError("the endpoint asked us with Retry-After to wait until " + e.Health.RetryAfterEnd.UTC().Format(time.RFC3339))
	}
	waiting, err := ds.deliveryLog.IDs(ctx, awaitingRetry(tenant, endpointID), deliverylog.Scan{After: cursor, Limit: MaxRetriedAtOnce + 1})
	if err != nil {
		return result, err
	}
	if len(waiting) > MaxRetriedAtOnce {
		waiting, result.Next = waiting[:MaxRetriedAtOnce], waiting[MaxRetriedAtOnce-1]
	}
	for chunk := range slices.Chunk(waiting, retryBatch) {
		batch, err := ds.deliveryLog.GetMany(ctx, chunk)
		if err != nil {
			return result, err
		}
		slices.Reverse(batch)
		count, err := ds.bringForward(ctx, e, slices.DeleteFunc(batch, func(d *deliverylog.Delivery) bool {
			return !asOf.IsZero() && d.State.GetAttempt().GetStartedAt().AsTime().After(asOf)
		})...)
		if result.Count += count; err != nil {
			return result, err
		}
	}
	return result, nil
}

func awaitingRetry(tenant, endpointID string) deliverylog.Filter {
	return deliverylog.Filter{Tenant: tenant, EndpointID: endpointID, Statuses: []delivery.Status{delivery.Pending}, RetryAfter: time.Now()}
}

// BroughtForward returns the ids of the deliveries whose retry is under way, though the log still shows it ahead.
func (ds *Deliveries) BroughtForward(ctx context.Context, deliveries ...*deliverylog.Delivery) (map[string]bool, error) {
	var attempts []redis.Attempt
	for _, d := range deliveries {
		if delivery.AwaitsRetry(d.State, time.Now()) {
			attempts = append(attempts, nextAttemptOf(d))
		}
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

// bringForward queues an early attempt for each delivery that can have one, and returns their number. If two callers queue the same
// attempt, the sender's claim lets only one through.
func (ds *Deliveries) bringForward(ctx context.Context, e *Endpoint, deliveries ...*deliverylog.Delivery) (int, error) {
	// Such a retry may be parked long before the time that the log shows, and its claim may have expired.
	if e.AskedToWait() {
		return 0, nil
	}
	brought, err := ds.BroughtForward(ctx, deliveries...)
	if err != nil {
		return 0, errNoClaims
	}
	deliveries = slices.DeleteFunc(deliveries, func(d *deliverylog.Delivery) bool {
		return brought[d.State.GetId()] || !delivery.MayTryEarly(d.State, time.Now())
	})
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
