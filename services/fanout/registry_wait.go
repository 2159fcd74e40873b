package fanout

import (
	"context"
	"math"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/services/internal/ingest/registry"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/platform/backoff"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// holdAfter is how long a partition's records stay in memory while a schema is fetched. It saves fetching them again after an
// ordinary first use of a schema.
const holdAfter = time.Second

// missingSchema is a schema that a source needs from the registry.
type missingSchema struct {
	*registry.Missing
	source *source.Source
}

// newRegistryTurns lets one worker of each source ask at a time, so that a thousand waiting partitions retry no more often than one.
func newRegistryTurns(sources []*source.Source) map[string]*semaphore.Weighted {
	turns := map[string]*semaphore.Weighted{}
	for _, s := range sources {
		if s.UsesRegistry() {
			// The gauge exists from the start, so that dashboards show it.
			sourceWaitingForRegistry.WithLabelValues(s.String())
		}
		turns[s.String()] = semaphore.NewWeighted(1)
	}
	return turns
}

// awaitSchema returns once the schema is cached or ctx ends. If that takes long, the partition is held from the task on, and
// its records are read again afterwards. The events topic is never held.
func (w *sourceWorker) awaitSchema(ctx context.Context, task *consumer.Task, missing *missingSchema) {
	if w.republishedBy != nil {
		w.fetchSchema(ctx, missing)
		return
	}
	fetched := make(chan struct{})
	go func() {
		defer close(fetched)
		w.fetchSchema(ctx, missing)
	}()
	select {
	case <-fetched:
	case <-time.After(holdAfter):
		release := task.Hold()
		w.pop(math.MaxInt)
		<-fetched
		release()
	}
}

func (f *fanout) fetchSchema(ctx context.Context, missing *missingSchema) {
	name := missing.source.String()
	if f.registryTurns[name].Acquire(ctx, 1) != nil {
		return
	}
	defer f.registryTurns[name].Release(1)
	defer f.problems.set(controldb.SourceWaitingForRegistry, name, nil)
	failed := false
	err := backoff.RetryAndNotify(ctx, missing.Fetch, func(cause error) {
		failed = true
		f.problems.set(controldb.SourceWaitingForRegistry, name, cause)
	})
	if err == nil && failed {
		f.Log.Info("the schema registry answers again; the source goes on", "source", name)
	}
}
