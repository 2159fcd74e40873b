package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
)

type limitFlags struct {
	eventLimit `embed:""`

	MaxResponseBodyBytes   int           `default:"8192" help:"How much of a response's body the log keeps."`
	MaxResponseHeaderBytes int           `default:"8192" help:"How much of a response's headers the log keeps."`
	MaxEndpoints           int           `default:"1000" help:"Endpoints per tenant."`
	MaxConcurrency         int           `default:"32" help:"Requests in flight for an endpoint that sets no max_concurrency."`
	MaxInFlight            int           `default:"4096" help:"Requests in flight for one sender. Slow endpoints share half of them."`
	MaxParkedAge           time.Duration `default:"72h" help:"How long a delivery may wait for a paused or slow endpoint before it fails."`
	MaxReadTime            time.Duration `default:"5s" help:"How long a GET of the API, the console or the portal may read from the database."`

	retentionFlags `embed:""`
}

type eventLimit struct {
	MaxEventBytes int `default:"1048576" help:"Size of one event."`
}

func (f *limitFlags) checkRanges() error {
	return cmp.Or(
		// A log record must have room for an attempt as well as its event.
		within("max-response-body-bytes", f.MaxResponseBodyBytes, 1, 256<<10),
		within("max-response-header-bytes", f.MaxResponseHeaderBytes, 1, 64<<10),
		within("max-endpoints", f.MaxEndpoints, 1, 10_000),
		within("max-concurrency", f.MaxConcurrency, 1, control.MaxConcurrency),
		within("max-in-flight", f.MaxInFlight, 4, 1_000_000),
		within("max-parked-age", f.MaxParkedAge, time.Second, century),
		within("max-read-time", f.MaxReadTime, 100*time.Millisecond, 10*time.Minute),
	)
}

const century = 100 * 365 * 24 * time.Hour

func within[T cmp.Ordered](flag string, value, lowest, highest T) error {
	if value < lowest || value > highest {
		return fmt.Errorf("--%s must be from %v to %v, not %v", flag, lowest, highest, value)
	}
	return nil
}
