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

const leaseTime = 8 * time.Second

// site has jobs of one step, which takes ten leases, and counts what became of them.
type site struct {
	*store.Store
	t *testing.T

	mu                         sync.Mutex
	started, cutOff, completed int
}

func inVirtualTime(t *testing.T, test func(*site)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(&site{Store: storetest.SQLite(t), t: t}) })
}

func (s *site) addJob() string {
	job := &controldb.Recovery{ID: ids.Recovery.New(time.Now()), EndpointID: ids.Endpoint.New(time.Now()), Status: controldb.JobRunning}
	require.NoError(s.t, s.Recoveries.Create(s.t.Context(), job))
	return job.ID
}

func (s *site) count(counter *int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*counter++
}

func (s *site) work(ctx context.Context, job *controldb.Recovery, worker string) {
	s.count(&s.started)
	select {
	case <-ctx.Done():
		s.count(&s.cutOff)
	case <-time.After(10 * leaseTime):
		if job.Status = controldb.JobCompleted; s.Recoveries.Save(ctx, job, worker) == nil {
			s.count(&s.completed)
		}
	}
}

// start runs a process until the test ends.
func (s *site) start(renew func(context.Context, string, controldb.Lease) error) {
	runner := &lease.Runner[*controldb.Recovery]{
		Duration: leaseTime, PollInterval: time.Second, MaxRunning: 2,
		Idle: s.Recoveries.Idle, Acquire: s.Recoveries.Acquire, Renew: renew, Work: s.work,
	}
	var running sync.WaitGroup
	running.Go(func() { runner.Run(s.t.Context()) })
	s.t.Cleanup(running.Wait)
}

// after lets time pass, and returns how many jobs were started, cut off and completed.
func (s *site) after(wait time.Duration) [3]int {
	time.Sleep(wait)
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	return [3]int{s.started, s.cutOff, s.completed}
}

func unreachable(context.Context, string, controldb.Lease) error { return errors.New("no connection") }

func TestAStepMayOutlastItsLease(t *testing.T) {
	inVirtualTime(t, func(s *site) {
		s.addJob()
		s.start(s.Recoveries.Renew)
		s.start(s.Recoveries.Renew)
		assert.Equal(s.t, [3]int{1, 0, 1}, s.after(11*leaseTime))
	})
}

func TestAProcessDoesNotRestartItsOwnJobWhenHeartbeatsFail(t *testing.T) {
	inVirtualTime(t, func(s *site) {
		s.addJob()
		s.start(unreachable)
		assert.Equal(s.t, [3]int{1, 0, 1}, s.after(11*leaseTime))
	})
}

func TestAnotherProcessTakesOverAJobWithoutHeartbeats(t *testing.T) {
	inVirtualTime(t, func(s *site) {
		s.addJob()
		s.start(unreachable)
		assert.Equal(s.t, [3]int{1, 0, 0}, s.after(leaseTime/2))
		s.start(s.Recoveries.Renew)
		assert.Equal(s.t, [3]int{2, 0, 1}, s.after(12*leaseTime), "the first worker's save is refused")
	})
}

func TestCancellingAJobEndsItsStepAndFreesItsPlace(t *testing.T) {
	inVirtualTime(t, func(s *site) {
		first := s.addJob()
		s.start(s.Recoveries.Renew)
		s.after(leaseTime)
		s.addJob()
		s.addJob()
		assert.Equal(s.t, [3]int{2, 0, 0}, s.after(leaseTime))
		require.NoError(s.t, s.Recoveries.Cancel(s.t.Context(), "", first, time.Now()))
		assert.Equal(s.t, [3]int{3, 1, 0}, s.after(leaseTime/4))
	})
}
