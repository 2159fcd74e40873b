// Package backoff retries calls to a backend that is down. Retries of deliveries are decided in package delivery.
package backoff

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v7"
)

// Retry calls try until it succeeds or ctx ends, and logs each failure as "cannot <what>". Once ctx ends, it returns ctx's error.
func Retry(ctx context.Context, log *slog.Logger, what string, try func(context.Context) error) error {
	return RetryAndNotify(ctx, try, func(err error) { log.Warn("cannot "+what+"; trying again", "error", err) })
}

// RetryAndNotify is Retry for a caller that reports the failures itself.
func RetryAndNotify(ctx context.Context, try func(context.Context) error, failed func(error)) error {
	// The low ceiling keeps recovery prompt. The jitter keeps replicas from calling at the same moment.
	pauses := &backoff.ExponentialBackOff{InitialInterval: 50 * time.Millisecond, Multiplier: 2, MaxInterval: 2 * time.Second, RandomizationFactor: 0.2}
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, try(ctx) },
		backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, _ time.Duration) { failed(err) }))
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

// RetryWithTimeout is Retry with a timeout for each try, so that a dead connection is given up.
func RetryWithTimeout(ctx context.Context, log *slog.Logger, what string, timeout time.Duration, try func(context.Context) error) error {
	return Retry(ctx, log, what, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		return try(ctx)
	})
}
