// Package publish is the publish command: it streams a file of events to the API.
package publish

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/hookferry/hookferry/services/internal/event"
)

// window bounds the requests in flight, and with them the events in memory.
const window = 64

// Config says what to publish, and where.
type Config struct {
	// URL is the API's address, without /v1/events.
	URL, APIKey   string
	MaxEventBytes int
	Input         io.Reader
	// Size is the length of Input in bytes, or -1 if it is unknown.
	Size           int64
	Stdout, Stderr io.Writer
}

// Run publishes every good event of the input and reports each bad one on
// Stderr, in line order. It returns an error unless all were published.
func Run(ctx context.Context, config Config) error {
	if config.MaxEventBytes <= 0 {
		return fmt.Errorf("the limit for one event must be at least 1 byte, not %d", config.MaxEventBytes)
	}
	api, err := newAPI(config.URL, config.APIKey)
	if err != nil {
		return err
	}
	defer api.close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	// Run does not wait for feed, because a read from a pipe cannot be interrupted.
	jobs := make(chan *job, window)
	go feed(ctx, newScanner(config.Input, config.MaxEventBytes), api, jobs)

	report := newReport(config)
	return report.finish(collect(ctx, jobs, report))
}

// job is an entry on its way. Its err is final once done is closed.
type job struct {
	entry
	done chan struct{}
}

// feed starts a job for each entry, and queues the jobs in line order.
func feed(ctx context.Context, input *scanner, api *api, jobs chan<- *job) {
	defer close(jobs)
	probed := false
	for entry := range input.entries {
		job := &job{entry: entry, done: make(chan struct{})}
		select {
		case jobs <- job:
		case <-ctx.Done():
			return
		}
		if job.check(); job.err != nil {
			close(job.done)
			continue
		}
		if probed {
			go job.send(ctx, api)
			continue
		}
		// The first request goes alone, so that a wrong key or address costs only one.
		if job.send(ctx, api); job.err != nil && !isRefusal(job.err) {
			return
		}
		probed = true
	}
}

func (j *job) check() {
	if j.err == nil {
		_, j.err = event.ParseJSON(j.json)
	}
}

func (j *job) send(ctx context.Context, api *api) {
	defer close(j.done)
	j.err = api.publish(ctx, j.json)
}

// collect reports each job's outcome, until one says that the rest would fail too.
func collect(ctx context.Context, jobs <-chan *job, report *report) error {
	for {
		select {
		case <-ctx.Done():
			return errInterrupted
		case job, more := <-jobs:
			if !more {
				return interruption(ctx)
			}
			report.reach(job.place)
			select {
			case <-ctx.Done():
				return errInterrupted
			case <-job.done:
			}
			if job.err != nil && !isRefusal(job.err) {
				return job.err
			}
			report.add(job.entry)
		}
	}
}

var errInterrupted = errors.New("interrupted")

func interruption(ctx context.Context) error {
	if ctx.Err() != nil {
		return errInterrupted
	}
	return nil
}

// isRefusal tells a fault of one event from a fault of the whole run.
func isRefusal(err error) bool {
	var refusal *event.FieldError
	return errors.As(err, &refusal)
}

func refuse(format string, args ...any) error {
	return &event.FieldError{Cause: fmt.Sprintf(format, args...)}
}
