package control

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
)

// ErrNotInLine refuses to give up a delivery that holds up no key.
const ErrNotInLine = ConflictError("only a delivery that waits in the queue of an ordering key can be given up; this one has ended, is being sent, or is outside the order")

// WaitingKey is an ordering key whose deliveries wait, and the first of them.
type WaitingKey struct {
	// Key is empty for the events that have none.
	Key                            string
	DeliveryID, EventID, EventType string
	AttemptCount                   int32
	// NextAttemptAt is zero if the delivery is due. For a pull endpoint it is the end of the lease.
	NextAttemptAt time.Time
	// Behind counts the key's other deliveries.
	Behind int64
	// Since is when the first delivery was created.
	Since time.Time
	// CanTryNow says that the delivery waits for a retry which may be brought forward, if its endpoint takes requests.
	CanTryNow bool
}

func waitingKeyOf(line keyqueue.Line) WaitingKey {
	first, event := line.First, line.First.Delivery.GetEvent()
	key := WaitingKey{
		Key: event.GetOrderingKey(), DeliveryID: first.DeliveryID, EventID: event.GetId(), EventType: event.GetType(),
		AttemptCount: first.Attempt - 1, Behind: line.Size - 1,
	}
	key.Since, _ = ids.Delivery.Time(first.DeliveryID)
	if first.DueAt.After(time.Now()) {
		key.NextAttemptAt, key.CanTryNow = first.DueAt, first.Attempt > 1 && first.ExtraAttempts < delivery.MaxExtraAttempts
	}
	return key
}

// WaitingKeys lists an endpoint's waiting keys, from the one whose next attempt is furthest off.
func (ds *Deliveries) WaitingKeys(ctx context.Context, tenant, endpointID string, page storage.Page) (list storage.List[WaitingKey], err error) {
	e, err := ds.endpoints.load(ctx, tenant, endpointID)
	if err != nil || !e.Ordered {
		return list, err
	}
	lines, err := ds.keyQueue.Lines(ctx, e.ID, page)
	if errors.Is(err, keyqueue.ErrBadCursor) {
		return list, invalidf("cursor", "is not a next_cursor of this list")
	}
	list.Next = lines.Next
	for _, line := range lines.Items {
		if key := waitingKeyOf(line); line.First.InOrder() {
			key.CanTryNow = key.CanTryNow && e.Kind != endpoint.Pull
			list.Items = append(list.Items, key)
		}
	}
	return list, err
}

// InLine returns, by delivery id, the key of each delivery that waits in one. A delivery waits for the key's first, unless it is that one.
func (ds *Deliveries) InLine(ctx context.Context, deliveries ...*deliverylog.Delivery) (map[string]WaitingKey, error) {
	rows, err := ds.keyQueue.Find(ctx, pendingIDs(deliveries))
	if err != nil {
		return nil, err
	}
	keyIDs := map[string]bool{}
	for _, row := range rows {
		if row.InOrder() {
			keyIDs[row.KeyID] = true
		}
	}
	lines, err := ds.keyQueue.LinesOf(ctx, slices.Collect(maps.Keys(keyIDs)))
	keys := map[string]WaitingKey{}
	for id, row := range rows {
		// A later first row means that this one has gone meanwhile.
		if line, found := lines[row.KeyID]; found && line.First.Position <= row.Position {
			keys[id] = waitingKeyOf(line)
		}
	}
	return keys, err
}

func pendingIDs(deliveries []*deliverylog.Delivery) (pending []string) {
	for _, d := range deliveries {
		if d.State.GetStatus() == delivery.Pending {
			pending = append(pending, d.State.GetId())
		}
	}
	return pending
}

// GiveUp ends a delivery that waits in its key's queue, so that the next can go. A request that is under way may still deliver it.
func (ds *Deliveries) GiveUp(ctx context.Context, tenant, id string) (*deliverylog.Delivery, error) {
	d, err := ds.Get(ctx, tenant, id)
	if err != nil {
		return nil, err
	}
	rows, err := ds.keyQueue.Find(ctx, []string{id})
	if err != nil {
		return nil, err
	}
	row, queued := rows[id]
	// One that is logged as given up and still has its row was interrupted between the two steps below.
	if !queued || !row.InOrder() || d.State.GetStatus() != delivery.Pending && d.State.GetReason() != delivery.GivenUp {
		return nil, ErrNotInLine
	}
	e, err := ds.endpoints.load(ctx, tenant, row.EndpointID)
	if err != nil {
		return nil, err
	}
	if err := checkNotSuspended(ctx, e.DisabledState); err != nil {
		return nil, err
	}
	next := d.NextAttempt()
	next.Attempt = max(next.GetAttempt(), row.Attempt)
	ended := delivery.EndWithoutAttempt(next, delivery.GivenUp).State
	if err := ds.appendToLog(ctx, delivery.LogEntry(next, ended)); err != nil {
		return nil, err
	}
	ds.audit.record(ctx, "delivery.give_up", tenant, id)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), projectTimeout)
	defer cancel()
	ended.Attempt, d.State = d.State.GetAttempt(), ended
	return d, ds.keyQueue.End(ctx, row)
}
