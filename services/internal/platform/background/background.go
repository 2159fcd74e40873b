// Package background has helpers for work that runs until a context ends.
package background

import (
	"context"
	"time"
)

// WithGrace returns a context that ends grace after ctx does. It lets work finish that would otherwise be repeated after a
// stop.
func WithGrace(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	forget := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return longer, func() {
		forget()
		cancel()
	}
}

// Every calls work at each interval until ctx ends.
func Every(ctx context.Context, interval time.Duration, work func(context.Context)) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for Await(ctx, ticker.C) {
		work(ctx)
	}
}

// Sleep waits for d. It returns false if ctx ends first.
func Sleep(ctx context.Context, d time.Duration) bool { return Await(ctx, time.After(d)) }

// Await waits to receive from wake. It returns false if ctx ends first.
func Await[T any](ctx context.Context, wake <-chan T) bool {
	select {
	case <-wake:
		return true
	case <-ctx.Done():
		return false
	}
}

// Signal wakes the receiver of a channel of capacity one, without blocking.
func Signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
