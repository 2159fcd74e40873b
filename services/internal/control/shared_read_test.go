package control

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestASlowSharedReadRunsOnceAndHoldsUpOnlyThoseWithoutARecentResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var reads atomic.Int64
		shared := &sharedRead[int64]{timeout: time.Minute, read: func(context.Context) (int64, error) {
			time.Sleep(time.Second)
			return reads.Add(1), nil
		}}
		expect := func(want int64, wait time.Duration) {
			began := time.Now()
			got, err := shared.get(t.Context())
			assert.Equal(t, want, got)
			assert.Equal(t, wait, time.Since(began))
			assert.NoError(t, err)
		}
		var callers sync.WaitGroup
		for range 5 {
			callers.Go(func() { expect(1, time.Second) })
		}
		callers.Wait()

		time.Sleep(maxRest - time.Second)
		expect(1, 0)
		time.Sleep(time.Second)
		expect(1, staleWait)
		time.Sleep(time.Second)
		expect(2, 0)
		time.Sleep(maxStale)
		expect(3, time.Second)
	})
}
