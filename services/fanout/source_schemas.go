package fanout

import (
	"context"
	"math"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"github.com/hookferry/hookferry/services/internal/ingest/registry"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/platform/backoff"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// holdAfter is how long a partition's records stay in memory while a schema is fetched. It saves fetching them again after an
// ordinary first use of a schema.
const holdAfter = time.Second

// pauseAfterFailure is the pause after a failed request, before the same source asks for any schema again.
const pauseAfterFailure = 250 * time.Millisecond

// missingSchema is a schema that a source needs from the registry.
type missingSchema struct {
	*registry.Missing
	origin source.Origin
}

// schemaWaits are one source's waits for the registry. They take turns, so that a thousand topics ask hardly more often than one,
// and a schema that is refused does not keep the others from being fetched.
type schemaWaits struct {
	turn *semaphore.Weighted
	// shared gives the partitions of a topic one wait for each schema.
	shared singleflight.Group

	// mu guards failing, which counts the waits that have had an error.
	mu      sync.Mutex
	failing int
}

func newSchemaWaits(sources []*source.Source) map[string]*schemaWaits {
	waits := map[string]*schemaWaits{}
	for _, s := range sources {
		if s.UsesRegistry() {
			// The gauge exists from the start, so that dashboards show it.
			sourceWaitingForRegistry.WithLabelValues(s.String())
		}
		waits[s.String()] = &schemaWaits{turn: semaphore.NewWeighted(1)}
	}
	return waits
}

// awaitSchema returns once the record is worth another try. If that takes long, the partition is held from the task on, and
// its records are read again afterwards. The events topic is never held.
func (w *sourceWorker) awaitSchema(ctx context.Context, task *consumer.Task, missing *missingSchema) {
	// If the partition that began the wait is revoked, the wait ends early for the others, and they begin another.
	fetched := w.schemaWaits[missing.origin.Source.String()].shared.DoChan(missing.origin.Topic+" "+missing.Error(), func() (any, error) {
		w.fetchSchema(ctx, missing)
		return nil, nil
	})
	var tooLong <-chan time.Time
	if w.republishedBy == nil {
		tooLong = time.After(holdAfter)
	}
	for {
		select {
		case <-fetched:
			return
		case <-ctx.Done():
			return
		case <-tooLong:
			release := task.Hold()
			defer release()
			w.pop(math.MaxInt)
		}
	}
}

// fetchSchema returns once the schema is cached or ctx ends.
func (f *fanout) fetchSchema(ctx context.Context, missing *missingSchema) {
	name := missing.origin.Source.String()
	waits, failed := f.schemaWaits[name], false
	err := backoff.RetryAndNotify(ctx, func(ctx context.Context) error { return waits.fetchInTurn(ctx, missing) }, func(cause error) {
		waits.mu.Lock()
		defer waits.mu.Unlock()
		if !failed {
			waits.failing++
		}
		failed = true
		f.problems.set(controldb.SourceWaitingForRegistry, name, cause)
	})
	if !failed {
		return
	}
	waits.mu.Lock()
	defer waits.mu.Unlock()
	if waits.failing--; waits.failing > 0 {
		return
	}
	f.problems.set(controldb.SourceWaitingForRegistry, name, nil)
	if err == nil {
		f.Log.Info("the schema registry answers again; the source goes on", "source", name)
	}
}

func (s *schemaWaits) fetchInTurn(ctx context.Context, missing *missingSchema) error {
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.turn.Release(1)
	err := missing.Fetch(ctx)
	if err != nil {
		background.Sleep(ctx, pauseAfterFailure)
	}
	return err
}
