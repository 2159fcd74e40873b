package control

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

func TestOnlyASlowCountOfDeadLettersIsReused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var counts, takes atomic.Int64
		counter := &groupCounter{count: func(context.Context) (controldb.DeadLetterCounts, error) {
			if takes.Load() < 0 {
				return controldb.DeadLetterCounts{}, errors.New("the database is down")
			}
			time.Sleep(time.Duration(takes.Load()))
			return controldb.DeadLetterCounts{Unlisted: counts.Add(1)}, nil
		}}
		shown := func(wait time.Duration) int64 {
			count, err := counter.latest(t.Context(), wait)
			require.NoError(t, err)
			return count.Unlisted
		}
		assert.Equal(t, []int64{1, 2}, []int64{shown(0), shown(0)})
		takes.Store(-1)
		_, err := counter.latest(t.Context(), 0)
		require.ErrorContains(t, err, "down")

		takes.Store(int64(time.Second))
		assert.EqualValues(t, 2, shown(time.Hour), "the last count serves while the next one runs")
		time.Sleep(5 * time.Second)
		assert.EqualValues(t, 3, shown(0))
		time.Sleep(6 * time.Second)
		assert.Equal(t, []int64{3, 3}, []int64{shown(0), shown(0)})
		time.Sleep(2 * time.Second)
		assert.EqualValues(t, 4, shown(0), "two requests shared one count")

		time.Sleep(maxCountAge)
		_, err = counter.latest(t.Context(), 0)
		require.ErrorIs(t, err, ErrStillCounting)
		assert.EqualValues(t, 5, shown(time.Minute))
	})
}
