package backoff_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/platform/backoff"
)

var errDown = errors.New("down")

func TestRetryBacksOffToACeiling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var logged strings.Builder
		var pauses []int64
		last := time.Now()
		err := backoff.Retry(t.Context(), slog.New(slog.NewTextHandler(&logged, nil)), "reach SQL", func(context.Context) error {
			pauses, last = append(pauses, time.Since(last).Milliseconds()), time.Now()
			if len(pauses) < 9 {
				return errDown
			}
			return nil
		})
		require.NoError(t, err)
		require.InEpsilonSlice(t, []int64{50, 100, 200, 400, 800, 1600, 2000, 2000}, pauses[1:], 0.21)
		require.Equal(t, 8, strings.Count(logged.String(), `"cannot reach SQL; trying again" error=down`))
	})
}

func TestRetryEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		err := backoff.Retry(ctx, slog.New(slog.DiscardHandler), "reach SQL", func(context.Context) error { return errDown })
		require.ErrorIs(t, err, context.DeadlineExceeded)
		require.Equal(t, time.Minute, time.Since(start))
	})
}

func TestShutdownIsNotLoggedAsAFailure(t *testing.T) {
	var logged strings.Builder
	ctx, cancel := context.WithCancel(t.Context())
	err := backoff.Retry(ctx, slog.New(slog.NewTextHandler(&logged, nil)), "reach SQL", func(context.Context) error {
		cancel()
		return errDown
	})
	require.ErrorIs(t, err, context.Canceled)
	require.Empty(t, logged.String())
}
