// Package queueexpiry ends the deliveries in key queues that will never be sent: those that have waited too long, and those of deleted
// endpoints. A sender reads only the rows that are due, and none of a pull endpoint, so it would not find them.
package queueexpiry

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/platform/maintenance"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

const (
	maxInterval = 10 * time.Second
	// stepTimeout keeps a process that cannot reach Kafka from holding the job.
	stepTimeout = time.Minute
	// rememberEnded is far longer than a crash or a rebalance takes to repeat a delivery.
	rememberEnded = time.Hour
)

var expired = promauto.NewCounter(prometheus.CounterOpts{
	Name: "hookferry_queued_deliveries_expired_total",
	Help: "Deliveries of ordered and pull endpoints that failed because they had waited for --max-parked-age.",
})

// Config is what the job needs.
type Config struct {
	Kafka     *kafka.Writer
	KeyQueue  *keyqueue.Store
	Endpoints *controldb.Endpoints
	// MaxAge is how long a delivery may wait before it fails.
	MaxAge time.Duration
	Log    *slog.Logger
}

// Run ends deliveries until ctx ends. While no queue exists, each pass only reads an empty table.
func Run(ctx context.Context, c Config) error {
	maintenance.Task{
		Name: "queue_expiry", What: "end queued deliveries that will not be sent", Interval: min(c.MaxAge/2, maxInterval),
		Run: func(ctx context.Context) error { return c.runOnce(ctx, time.Now()) },
	}.Repeat(ctx, c.Log)
	return nil
}

// runOnce takes the lock only if there is work. It then takes one step for each queue in turn, so that a huge one delays no other.
func (c Config) runOnce(ctx context.Context, now time.Time) error {
	found, err := c.eachWithWork(ctx, now, c.hasWork)
	if err != nil || !found {
		return err
	}
	return c.KeyQueue.Alone(ctx, func(ctx context.Context) (err error) {
		for more := true; more && err == nil; {
			more, err = c.eachWithWork(ctx, now, c.step)
		}
		return err
	})
}

// work is what to take out of one queue.
type work struct {
	endpointID string
	reason     delivery.Reason
	// find returns rows to end, of those that began to wait before the cutoff.
	find                 func(ctx context.Context, endpointID string, cutoff time.Time, limit int) ([]keyqueue.Entry, error)
	cutoff, forgetBefore time.Time
	forgets              bool
}

func (c Config) workFor(queue keyqueue.Age, deleted bool, now time.Time) (work, bool) {
	w := work{
		endpointID: queue.EndpointID, reason: delivery.WaitedTooLong, find: c.KeyQueue.Oldest,
		cutoff: now.Add(-c.MaxAge), forgetBefore: now.Add(-rememberEnded),
	}
	if deleted {
		w.reason, w.cutoff, w.forgetBefore = delivery.EndpointDeleted, keyqueue.Forever, keyqueue.Forever
	} else if !queue.Pulled {
		// A profile's retries may take longer than MaxAge, and what waits behind them must outlast them.
		w.find = c.KeyQueue.Stalled
	}
	w.forgets = !queue.EndedAt.IsZero() && queue.EndedAt.Before(w.forgetBefore)
	return w, w.forgets || !queue.Since.IsZero() && queue.Since.Before(w.cutoff)
}

// eachWithWork visits the queues that may have work, and reports whether any visit returned true.
func (c Config) eachWithWork(ctx context.Context, now time.Time, visit func(context.Context, work) (bool, error)) (found bool, _ error) {
	for after := ""; ; {
		queues, err := c.KeyQueue.Ages(ctx, after, sqldb.MaxInList)
		if err != nil {
			return false, err
		}
		endpointIDs := make([]string, len(queues))
		for i, queue := range queues {
			endpointIDs[i], after = queue.EndpointID, queue.EndpointID
		}
		live, err := c.Endpoints.GetMany(ctx, endpointIDs)
		if err != nil {
			return false, err
		}
		for _, queue := range queues {
			deleted := !slices.ContainsFunc(live, func(e *endpoint.Endpoint) bool { return e.ID == queue.EndpointID })
			if w, has := c.workFor(queue, deleted, now); has {
				did, err := visit(ctx, w)
				if err != nil {
					return false, err
				}
				found = found || did
			}
		}
		if len(queues) < sqldb.MaxInList {
			return found, nil
		}
	}
}

func (c Config) hasWork(ctx context.Context, w work) (bool, error) {
	entries, err := w.find(ctx, w.endpointID, w.cutoff, 1)
	return w.forgets || len(entries) > 0, err
}

// step ends a few rows, or else forgets some deliveries. It reports whether it found any.
func (c Config) step(ctx context.Context, w work) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	entries, err := w.find(ctx, w.endpointID, w.cutoff, sqldb.MaxInList)
	switch {
	case err != nil:
		return false, err
	case len(entries) > 0:
		return true, c.end(ctx, entries, w.reason)
	case w.forgets:
		forgotten, err := c.KeyQueue.Forget(ctx, w.endpointID, w.forgetBefore)
		return forgotten > 0, err
	}
	return false, nil
}

func (c Config) end(ctx context.Context, entries []keyqueue.Entry, reason delivery.Reason) error {
	listeners, err := c.Endpoints.List(ctx, notice.Tenant, storage.Page{Limit: sqldb.ChunkRows})
	if err != nil {
		return err
	}
	notify := slices.ContainsFunc(listeners.Items, func(e *endpoint.Endpoint) bool { return e.EventTypes.Matches(notice.DeliveryFailed) })
	records, rows := c.Kafka.NewBatch(ctx), make([]keyqueue.Row, len(entries))
	for i, entry := range entries {
		d := entry.Delivery
		if rows[i] = entry.Row; d == nil {
			c.Log.Warn("dropping a queued delivery whose record is damaged", "delivery", entry.DeliveryID, "endpoint", entry.EndpointID)
			continue
		}
		state := delivery.EndWithoutAttempt(d, reason).State
		records.Add(c.Kafka.Prefix.LogRecord(delivery.LogEntry(d, state)))
		if notify && notice.ReportsFailure(d, state) {
			records.Add(c.Kafka.Prefix.EventRecord(notice.AboutDelivery(d, state)))
		}
	}
	if err := records.Wait(); err != nil {
		return err
	}
	if err := c.KeyQueue.Expire(ctx, rows...); err != nil {
		return err
	}
	if reason == delivery.WaitedTooLong {
		expired.Add(float64(len(rows)))
	}
	return nil
}
