// Package publish is the publish command: it streams a file of events to the API.
package publish

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/event"
)

const (
	// readAhead bounds the events that wait for a batch.
	readAhead = 64
	// batchBytes stays below the 1 MiB that proxies tend to allow.
	batchBytes = 512 << 10
	// linger is how long a batch waits to fill up, so that a slow pipe is streamed.
	linger = 50 * time.Millisecond
)

// Config says what to publish, and where.
type Config struct {
	// URL is the API's address, without /v1/events.
	URL, APIKey   string
	MaxEventBytes int
	// RetryFor is how long a batch is sent again while the API cannot take it.
	RetryFor time.Duration
	Input    io.Reader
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
	api, err := newAPI(config)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	// Run does not wait for feed, because a read from a pipe cannot be interrupted.
	entries := make(chan entry, readAhead)
	go feed(ctx, newScanner(config.Input, config.MaxEventBytes), entries)

	report := newReport(config)
	for {
		batch := gather(ctx, entries)
		if len(batch) == 0 || ctx.Err() != nil {
			return report.finish(interruption(ctx))
		}
		if err := settle(ctx, api, batch, report); err != nil {
			return report.finish(err)
		}
	}
}

func feed(ctx context.Context, input *scanner, entries chan<- entry) {
	defer close(entries)
	for e := range input.entries {
		if e.err == nil {
			_, e.err = event.ParseJSON(e.json)
		}
		select {
		case entries <- e:
		case <-ctx.Done():
			return
		}
	}
}

// gather returns the next entries, or none at the end.
func gather(ctx context.Context, entries <-chan entry) (batch []entry) {
	var due <-chan time.Time
	for size := 0; size < batchBytes && len(batch) < event.MaxBatchEvents; {
		select {
		case e, more := <-entries:
			if !more {
				return batch
			}
			if batch, size = append(batch, e), size+len(e.json); due == nil {
				due = time.After(linger)
			}
		case <-due:
			return batch
		case <-ctx.Done():
			return nil
		}
	}
	return batch
}

// settle publishes a batch's good entries and reports all of them. Its error ends the run.
func settle(ctx context.Context, api *api, batch []entry, report *report) error {
	var good []*entry
	for i := range batch {
		if batch[i].err == nil {
			good = append(good, &batch[i])
		}
	}
	api.publish(ctx, good)
	for _, e := range batch {
		report.reach(e.place)
		if e.err != nil && !isRefusal(e.err) {
			if unanswered, ok := errors.AsType[*outage](e.err); ok {
				report.inDoubt = unanswered.events
			}
			return e.err
		}
		report.add(e)
	}
	return nil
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
