// Package recovery runs the jobs that replay what endpoints missed. A job lives in
// SQL and is leased to one worker at a time, so any process can carry it on.
package recovery

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/retry"
	"github.com/hookferry/hookferry/services/internal/store"
)

const (
	lookInterval = 500 * time.Millisecond
	// leaseTime is how long a job lies idle after its worker died.
	leaseTime = 8 * time.Second
	// concurrentJobs bounds one process's memory. Further jobs wait their turn.
	concurrentJobs = 16
)

// Config is what the worker needs.
type Config struct {
	Kafka *kafka.Writer
	Store *store.Store
	Log   *slog.Logger
}

// Run takes up jobs until ctx ends.
func Run(ctx context.Context, config Config) error {
	var running sync.WaitGroup
	defer running.Wait()
	slots := make(chan struct{}, concurrentJobs)
	retry.Every(ctx, lookInterval, func(ctx context.Context) {
		for len(slots) < cap(slots) {
			j := &job{Config: config, worker: rand.Text()}
			var err error
			// A database that is down is reported by all that use it, and asked again at the next look.
			if j.Recovery, err = config.Store.LeaseRecovery(ctx, time.Now(), j.lease()); err != nil {
				return
			}
			slots <- struct{}{}
			running.Go(func() {
				defer func() { <-slots }()
				if err := j.run(ctx); err != nil && ctx.Err() == nil && !errors.Is(err, errNotOurs) {
					config.Log.Warn("a recovery was interrupted; it goes on shortly", "recovery", j.ID, "error", err)
				}
			})
		}
	})
	return nil
}

// AwaitLog returns once SQL has all that the log topic had at the call. It calls waiting meanwhile.
func AwaitLog(ctx context.Context, writer *kafka.Writer, waiting func() error) error {
	mark, err := writer.MarkLog(ctx)
	if err != nil {
		return err
	}
	for {
		if projected, err := mark.Projected(ctx); err != nil || projected {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lookInterval):
		}
		if err := waiting(); err != nil {
			return err
		}
	}
}
