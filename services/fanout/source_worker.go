package fanout

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/ingest/registry"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
)

// A worker's turn ends after turnTime or turnRecords, whichever comes first.
const turnTime, turnRecords = 5 * time.Millisecond, 500

// sourceWorkers map the sources' records apart from the polling goroutine, so that a source that is costly, or waits for the
// schema registry, does not delay the events topic or other sources. The consumer's window bounds their queues.
type sourceWorkers struct {
	// mu guards byKey and each worker's queue.
	mu sync.Mutex
	// byKey has the workers that have work. Each is a goroutine.
	byKey map[sourceWorkerKey]*sourceWorker
}

type sourceWorkerKey struct {
	owner *consumer.Assignment
	// republishedBy is set for a partition of the events topic, which has a worker for the dead letters of each source.
	republishedBy *source.Source
}

// sourceWorker maps one partition's records in order.
type sourceWorker struct {
	*fanout
	sourceWorkerKey
	queue       []*sourceRecord
	refreshedAt time.Time
}

// sourceRecord is a record that waits for its sources' mappings.
type sourceRecord struct {
	task *consumer.Task
	// record outlives the task's own, if that is set aside.
	record    *kgo.Record
	origins   []source.Origin
	arrivedAt time.Time
	republished
}

// mappedRecord is what each of a record's sources made of it.
type mappedRecord struct {
	task    *consumer.Task
	results []parseResult
}

// passToSourceWorker queues the record, and starts its worker if that is not running.
func (f *fanout) passToSourceWorker(ctx context.Context, r *sourceRecord) {
	key := sourceWorkerKey{owner: r.task.Assignment()}
	if r.record.Topic == f.reader.Events {
		key.republishedBy = r.origins[0].Source
		f.setAside(r)
	}
	f.sourceWorkers.mu.Lock()
	defer f.sourceWorkers.mu.Unlock()
	w := f.sourceWorkers.byKey[key]
	if w == nil {
		w = &sourceWorker{fanout: f, sourceWorkerKey: key, refreshedAt: time.Now()}
		f.sourceWorkers.byKey[key] = w
		f.running.Go(func() { w.run(ctx) })
	}
	w.queue = append(w.queue, r)
}

// run returns once the queue is empty. Its writes continue until working ends.
func (w *sourceWorker) run(working context.Context) {
	owned := w.owner.Context()
	for records := w.peek(); len(records) > 0; records = w.peek() {
		if !w.prepare(owned, records[0]) || w.mappingSlots.Acquire(owned, 1) != nil {
			w.pop(len(records))
			continue
		}
		done, missing := w.takeTurn(working, records)
		w.mappingSlots.Release(1)
		if w.pop(done); missing != nil {
			w.awaitSchema(owned, records[done].task, missing)
		}
	}
}

// peek returns the first records of the queue. If there are none, the worker must end.
func (w *sourceWorker) peek() []*sourceRecord {
	w.sourceWorkers.mu.Lock()
	defer w.sourceWorkers.mu.Unlock()
	if len(w.queue) == 0 {
		delete(w.sourceWorkers.byKey, w.sourceWorkerKey)
	}
	return w.queue[:min(len(w.queue), turnRecords)]
}

// pop drops up to count records from the queue.
func (w *sourceWorker) pop(count int) {
	w.sourceWorkers.mu.Lock()
	defer w.sourceWorkers.mu.Unlock()
	count = min(count, len(w.queue))
	for _, r := range w.queue[:count] {
		w.setAsideBytes.Add(-r.setAsideBytes)
	}
	clear(w.queue[:count])
	w.queue = w.queue[count:]
}

// prepare does what a turn must not wait for. It returns false if the partition is no longer ours.
func (w *sourceWorker) prepare(ctx context.Context, first *sourceRecord) bool {
	if first.needsOriginal() && !w.readOriginal(ctx, first) {
		return false
	}
	return w.refreshIfStale(ctx, &w.refreshedAt)
}

// takeTurn maps and routes the first few records, and returns their number. It stops before a record whose schema is not cached.
func (w *sourceWorker) takeTurn(ctx context.Context, records []*sourceRecord) (done int, missing *missingSchema) {
	var mapped []mappedRecord
	for began := time.Now(); done < len(records) && !records[done].needsOriginal() && (done == 0 || time.Since(began) < turnTime); done++ {
		r := records[done]
		if !r.task.Begin() {
			continue
		}
		var results []parseResult
		if results, missing = w.mapRecord(r); missing != nil {
			r.task.Postpone()
			break
		}
		mapped = append(mapped, mappedRecord{r.task, results})
	}
	w.routeMu.Lock()
	defer w.routeMu.Unlock()
	out := w.newOutput(ctx)
	for _, m := range mapped {
		m.task.Split(len(m.results))
		for _, o := range m.results {
			w.routeOrReject(m.task, o, out)
		}
	}
	out.flushLater(&w.running)
	return done, missing
}

// mapRecord gives a result for each of the record's sources, or none if one of them lacks a schema.
func (f *fanout) mapRecord(r *sourceRecord) ([]parseResult, *missingSchema) {
	results := make([]parseResult, len(r.origins))
	for i, origin := range r.origins {
		e, err := acceptedEvent{source: r.record, original: r.original, origin: origin, arrivedAt: r.arrivedAt}, r.originalErr
		if f.sourceStarts.excludes(r.task, origin) {
			err = beforeStart
		}
		if err == nil {
			err = f.parse(&e)
		}
		if err == nil {
			err = f.validate(&e)
		}
		if schema, ok := errors.AsType[*registry.Missing](err); ok {
			return nil, &missingSchema{schema, origin}
		}
		if _, skipped := errors.AsType[source.Skipped](err); err != nil && !skipped {
			// This maps the record again, which must not happen while other events wait for routeMu.
			e.names = origin.MappedNames(cmp.Or(e.original, e.source))
		}
		results[i] = parseResult{e, err}
	}
	return results, nil
}
