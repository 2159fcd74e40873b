// Package backoff waits out a back end that is down.
package backoff

import (
	"context"
	"log/slog"
	"time"
)

const (
	firstPause = 50 * time.Millisecond
	// longestPause keeps recovery prompt once the back end is up again.
	longestPause = 2 * time.Second
)

// Until calls try until it succeeds or ctx ends, and logs each failure as
// "cannot <what>". It fails only with the context's error.
func Until(ctx context.Context, log *slog.Logger, what string, try func(context.Context) error) error {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := try(ctx)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		log.Warn("cannot "+what+"; trying again", "error", err)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// Every calls work at each interval until ctx ends.
func Every(ctx context.Context, interval time.Duration, work func(context.Context)) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			work(ctx)
		}
	}
}
