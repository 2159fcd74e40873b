package retrier

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

func startWaiting(t *testing.T) chan<- []waiter {
	arrivals := make(chan []waiter)
	go releaseWhenDue(t.Context(), arrivals)
	return arrivals
}

// The broker is left out, because three days of its polling take minutes to simulate.
func TestEachProfilesWholeSchedule(t *testing.T) {
	const s, m, h = time.Second, time.Minute, time.Hour
	for name, want := range map[string][]time.Duration{
		"localoy":  {10 * s, 20 * s, 40 * s, 80 * s, 160 * s},
		"nexor":    {m, 5 * m, 30 * m},
		"standard": {5 * s, 5 * m, 30 * m, 2 * h, 5 * h, 10 * h, 14 * h, 20 * h, 24 * h},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				rules, ok := profile.Builtin().Lookup(name)
				require.True(t, ok)
				arrivals, released := startWaiting(t), make(chan time.Time)
				var waits []time.Duration
				for d := newDelivery(1, 0); ; {
					time.Sleep(rules.Timeout)
					ended := time.Now()
					step := delivery.DecideRetry(d, rules, delivery.Result{Verdict: profile.Retry, EndedAt: ended})
					if d = step.Retry; d == nil {
						assert.Equal(t, delivery.AttemptsExhausted, step.State.GetReason())
						break
					}
					arrivals <- []waiter{{t.Context(), d.GetDueAt().AsTime(), func() { released <- time.Now() }}}
					waits = append(waits, (<-released).Sub(ended))
				}
				assert.Equal(t, want, waits)
			})
		})
	}
}

func TestEachWaiterIsReleasedAtItsOwnTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		arrivals, start := startWaiting(t), time.Now()
		released := make(chan [2]time.Duration, 10)
		wait := func(ctx context.Context, delay time.Duration) {
			arrivals <- []waiter{{ctx, start.Add(delay), func() { released <- [2]time.Duration{delay, time.Since(start)} }}}
		}
		lost, lose := context.WithCancel(t.Context())
		wait(lost, time.Minute)
		lose()
		for _, delay := range []time.Duration{time.Hour, 2 * time.Second, time.Second + 1, time.Second, -time.Hour} {
			wait(t.Context(), delay)
		}

		assert.Equal(t, [2]time.Duration{-time.Hour, 0}, <-released)
		for _, delay := range []time.Duration{time.Second, time.Second + 1, 2 * time.Second, time.Hour} {
			assert.Equal(t, [2]time.Duration{delay, delay}, <-released)
		}
	})
}
