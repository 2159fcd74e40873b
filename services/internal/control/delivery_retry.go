package control

import (
	"context"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	// MaxRetriedAtOnce is how many deliveries one call of RetryWaiting looks at.
	MaxRetriedAtOnce = 1000
	retryBatch       = 100
)

// TryNow brings a pending delivery's next attempt forward, and reports whether it did. It does nothing unless the delivery has had
// attemptCount attempts, so that a second click does not ask for one more.
func (ds *Deliveries) TryNow(ctx context.Context, tenant, id string, attemptCount int32) (bool, error) {
	d, e, err := ds.getToSend(ctx, tenant, id)
	if err != nil || d.State.GetAttemptCount() != attemptCount {
		return false, err
	}
	return ds.tryNow(ctx, e, d)
}

func (ds *Deliveries) tryNow(ctx context.Context, e *Endpoint, d *deliverylog.Delivery) (bool, error) {
	count, err := ds.bringForward(ctx, e, d)
	if count > 0 {
		ds.audit.record(ctx, "delivery.retry", e.Tenant, d.State.GetId())
	}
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
	// Deferred, because an error may come after some retries were brought forward.
	defer func() {
		if result.Count > 0 {
			ds.audit.record(ctx, "endpoint.retry", tenant, endpointID)
		}
	}()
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
