package repair

import (
	"context"
	"hash/maphash"
	"time"

	"github.com/hookferry/hookferry/services/internal/health"
	"github.com/hookferry/hookferry/services/internal/status"
	"github.com/hookferry/hookferry/services/internal/store"
	"github.com/hookferry/hookferry/services/internal/topics"
)

// requeuing puts back the deliveries that are overdue and wait nowhere, as when a restore has lost parked rows.
type requeuing struct {
	*job
	// parked holds hashes, because there may be millions.
	parked map[uint64]struct{}
	seed   maphash.Seed
}

// prepare follows a delivery's way through the services. One that was due at the job's
// start is then parked, or has its outcome in the log, or else is lost.
func (r *requeuing) prepare(ctx context.Context) error {
	for _, service := range []string{topics.Retrier, topics.Sender} {
		if err := r.awaitService(ctx, service); err != nil {
			return err
		}
	}
	r.parked, r.seed = map[uint64]struct{}{}, maphash.MakeSeed()
	if err := r.Store.EachParked(ctx, func(id string) { r.parked[maphash.String(r.seed, id)] = struct{}{} }); err != nil {
		return err
	}
	return r.awaitLog(ctx)
}

// awaitService returns once the service has finished all that was due at the call.
func (r *requeuing) awaitService(ctx context.Context, service string) error {
	// A retry is written a moment after its delay began, and so seems due that much later.
	const writing = time.Second
	for start := time.Now().Add(writing); ; {
		asked := time.Now()
		groups, err := status.ReadKafka(ctx, r.Kafka, r.Store)
		if err != nil {
			return err
		}
		if groups.Group(service).LagSeconds < asked.Sub(start).Seconds() {
			return nil
		}
		if err := r.note(ctx, "waiting for the "+service+" to catch up"); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lookInterval):
		}
	}
}

func (r *requeuing) count(ctx context.Context) (int64, error) { return countAll(ctx, r.read) }

func (r *requeuing) read(ctx context.Context, bookmark string) ([]*store.Delivery, string, error) {
	return r.readPending(ctx, bookmark, func(d *store.Delivery) bool {
		_, isParked := r.parked[maphash.String(r.seed, d.State.GetId())]
		return !isParked && d.State.GetNextAttemptAt().AsTime().Before(r.state.Until)
	})
}

func (r *requeuing) advance(ctx context.Context) (bool, error) {
	batch, next, err := r.read(ctx, r.state.Bookmark)
	if err == nil && len(batch) > 0 {
		err = r.requeue(ctx, batch)
	}
	if err != nil {
		return false, err
	}
	r.state.Done, r.state.Bookmark = r.state.Done+int64(len(batch)), next
	return next != "", nil
}

func (r *requeuing) requeue(ctx context.Context, lost []*store.Delivery) (err error) {
	// The lost records may still hold their claims, and the new ones would be dropped as copies.
	attempts := make([]health.Attempt, len(lost))
	for i, d := range lost {
		attempts[i] = health.Attempt{DeliveryID: d.State.GetId(), Number: nextAttempt(d).GetAttempt()}
	}
	if err := r.Health.Release(ctx, attempts...); err != nil {
		return err
	}
	records := r.Kafka.NewBatch(ctx)
	for _, d := range lost {
		if d.Event.Data, err = r.Store.Payload(ctx, d.EventRef); err != nil {
			return err
		}
		records.Add(r.Kafka.Prefix.DeliveryRecord(nextAttempt(d)))
		d.Event.Data = nil
	}
	return records.Wait()
}
