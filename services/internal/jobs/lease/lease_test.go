package lease_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/jobs/lease"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

const leaseDuration = 8 * time.Second

// fixture runs jobs that each take ten lease durations, and counts their outcomes.
type fixture struct {
	*store.Store
	t *testing.T

	mu                            sync.Mutex
	started, cancelled, completed int
}

func inVirtualTime(t *testing.T, test func(*fixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(&fixture{Store: storetest.SQLite(t), t: t}) })
}

func (f *fixture) addJob() string {
	job := &controldb.Recovery{ID: ids.Recovery.New(time.Now()), EndpointID: ids.Endpoint.New(time.Now()), Status: controldb.JobRunning}
	require.NoError(f.t, f.Recoveries.Create(f.t.Context(), job))
	return job.ID
}

func (f *fixture) count(counter *int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	*counter++
}

func (f *fixture) work(ctx context.Context, job *controldb.Recovery, worker string) {
	f.count(&f.started)
	select {
	case <-ctx.Done():
		f.count(&f.cancelled)
	case <-time.After(10 * leaseDuration):
		if job.Status = controldb.JobCompleted; f.Recoveries.Save(ctx, job, worker) == nil {
			f.count(&f.completed)
		}
	}
}

// start runs a process until the test ends.
func (f *fixture) start(renew func(context.Context, string, controldb.Lease) error) {
	runner := &lease.Runner[*controldb.Recovery]{
		Duration: leaseDuration, PollInterval: time.Second, MaxRunning: 2,
		Idle: f.Recoveries.Idle, Acquire: f.Recoveries.Acquire, Renew: renew, Work: f.work,
	}
	var running sync.WaitGroup
	running.Go(func() { runner.Run(f.t.Context()) })
	f.t.Cleanup(running.Wait)
}

// after lets time pass, and returns how many jobs were started, cancelled and completed.
func (f *fixture) after(wait time.Duration) [3]int {
	time.Sleep(wait)
	synctest.Wait()
	f.mu.Lock()
	defer f.mu.Unlock()
	return [3]int{f.started, f.cancelled, f.completed}
}

func unreachable(context.Context, string, controldb.Lease) error { return errors.New("no connection") }

func TestAStepMayOutlastItsLease(t *testing.T) {
	inVirtualTime(t, func(f *fixture) {
		f.addJob()
		f.start(f.Recoveries.Renew)
		f.start(f.Recoveries.Renew)
		assert.Equal(f.t, [3]int{1, 0, 1}, f.after(11*leaseDuration))
	})
}

func TestAProcessDoesNotRestartItsOwnJobWhenHeartbeatsFail(t *testing.T) {
	inVirtualTime(t, func(f *fixture) {
		f.addJob()
		f.start(unreachable)
		assert.Equal(f.t, [3]int{1, 0, 1}, f.after(11*leaseDuration))
	})
}

func TestAnotherProcessTakesOverAJobWithoutHeartbeats(t *testing.T) {
	inVirtualTime(t, func(f *fixture) {
		f.addJob()
		f.start(unreachable)
		assert.Equal(f.t, [3]int{1, 0, 0}, f.after(leaseDuration/2))
		f.start(f.Recoveries.Renew)
		assert.Equal(f.t, [3]int{2, 0, 1}, f.after(12*leaseDuration), "the first worker's save is refused")
	})
}

func TestCancellingAJobEndsItsStepAndFreesItsPlace(t *testing.T) {
	inVirtualTime(t, func(f *fixture) {
		first := f.addJob()
		f.start(f.Recoveries.Renew)
		f.after(leaseDuration)
		f.addJob()
		f.addJob()
		assert.Equal(f.t, [3]int{2, 0, 0}, f.after(leaseDuration))
		require.NoError(f.t, f.Recoveries.Cancel(f.t.Context(), "", first, time.Now()))
		assert.Equal(f.t, [3]int{3, 1, 0}, f.after(leaseDuration/4))
	})
}
