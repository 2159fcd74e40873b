package repair

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

// requeueRepair queues again the overdue deliveries that are neither in Kafka nor waiting in SQL, as when a restore has lost parked rows.
type requeueRepair struct {
	*job
	// candidates is the deliveries that may be lost. It holds hashes of ids, because there may be millions.
	candidates map[uint64]struct{}
	seed       maphash.Seed
	// endpoints has those of the deliveries that were last read, by id, unless they were deleted.
	endpoints map[string]*endpoint.Endpoint
}

// prepare lists the overdue deliveries, and then waits for the retrier, the sender and the projector in turn. After that, each is parked,
// has its outcome in the log, or is lost. The list is made first, because what a lagging fan-out or a recovery queues meanwhile is already
// overdue, but is not lost.
func (r *requeueRepair) prepare(ctx context.Context) error {
	if err := r.waitForLog(ctx); err != nil {
		return err
	}
	if err := r.findCandidates(ctx); err != nil {
		return err
	}
	for _, service := range []string{topics.Retrier, topics.Sender} {
		if err := r.waitForService(ctx, service); err != nil {
			return err
		}
	}
	waits := func(id string) { delete(r.candidates, maphash.String(r.seed, id)) }
	if err := cmp.Or(r.Backlog.EachDeliveryID(ctx, waits), r.KeyQueue.EachDeliveryID(ctx, waits)); err != nil {
		return err
	}
	return r.waitForLog(ctx)
}

func (r *requeueRepair) findCandidates(ctx context.Context) error {
	r.candidates, r.seed = map[uint64]struct{}{}, maphash.MakeSeed()
	for cursor := r.state.Cursor; ; {
		batch, next, err := r.readOverdue(ctx, cursor, func(*deliverylog.Delivery) bool { return true })
		for _, d := range batch {
			r.candidates[maphash.String(r.seed, d.State.GetId())] = struct{}{}
		}
		if cursor = next; err != nil || next == "" {
			return err
		}
	}
}

// readOverdue includes an ordered delivery whose retry is not due yet. No delay topic has that retry, and its successors must follow it.
func (r *requeueRepair) readOverdue(ctx context.Context, cursor string, wanted func(*deliverylog.Delivery) bool) ([]*deliverylog.Delivery, string, error) {
	batch, next, err := r.readDeliveries(ctx, cursor, wanted, delivery.Pending)
	if err != nil {
		return nil, "", err
	}
	endpointIDs := map[string]bool{}
	for _, d := range batch {
		endpointIDs[d.State.GetEndpointId()] = true
	}
	live, err := r.Endpoints.GetMany(ctx, slices.Collect(maps.Keys(endpointIDs)))
	r.endpoints = map[string]*endpoint.Endpoint{}
	for _, e := range live {
		r.endpoints[e.ID] = e
	}
	return slices.DeleteFunc(batch, func(d *deliverylog.Delivery) bool {
		return !r.isOrdered(d) && !d.State.GetNextAttemptAt().AsTime().Before(r.state.Until)
	}), next, err
}

func (r *requeueRepair) isOrdered(d *deliverylog.Delivery) bool {
	e := r.endpoints[d.State.GetEndpointId()]
	return e != nil && e.Ordered && d.State.GetReplayOf() == ""
}

func (r *requeueRepair) count(ctx context.Context) (int64, error) { return countAll(ctx, r.read) }

func (r *requeueRepair) read(ctx context.Context, cursor string) ([]*deliverylog.Delivery, string, error) {
	return r.readOverdue(ctx, cursor, func(d *deliverylog.Delivery) bool {
		_, isCandidate := r.candidates[maphash.String(r.seed, d.State.GetId())]
		return isCandidate
	})
}

func (r *requeueRepair) runBatch(ctx context.Context) (bool, error) {
	batch, next, err := r.read(ctx, r.state.Cursor)
	var ended int64
	if err == nil && len(batch) > 0 {
		ended, err = r.requeue(ctx, batch)
	}
	if err != nil {
		return false, err
	}
	r.state.Done, r.state.Skipped, r.state.Cursor = r.state.Done+int64(len(batch))-ended, r.state.Skipped+ended, next
	return next != "", nil
}

// requeue ends the deliveries whose payload was removed, and returns their number. They would otherwise be pending for ever.
func (r *requeueRepair) requeue(ctx context.Context, lost []*deliverylog.Delivery) (ended int64, err error) {
	// The lost records may still hold their claims in Redis, and the new ones would be dropped as duplicates.
	attempts := make([]redis.Attempt, len(lost))
	for i, d := range lost {
		attempts[i] = redis.Attempt{DeliveryID: d.State.GetId(), Number: d.NextAttempt().GetAttempt()}
	}
	if err := r.Redis.Release(ctx, attempts...); err != nil {
		return 0, err
	}
	records, payloads := r.Kafka.NewBatch(ctx), deliverylog.NewPayloadReader(r.DeliveryLog, lost)
	for _, d := range lost {
		switch d.Event.Data, err = payloads.Next(ctx); {
		case errors.Is(err, deliverylog.ErrPayloadRemoved):
			records.Add(r.Kafka.Prefix.LogRecord(delivery.CancelledEntry(d.NextAttempt())))
			ended++
		case err != nil:
			return 0, err
		default:
			next := d.NextAttempt()
			next.Ordered = r.isOrdered(d)
			records.Add(r.Kafka.DeliveryRecordFor(r.endpoints[next.GetEndpointId()], next))
		}
		d.Event.Data = nil
	}
	return ended, records.Wait()
}
