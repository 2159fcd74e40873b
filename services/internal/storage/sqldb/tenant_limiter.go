package sqldb

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/services/internal/storage"
)

// tenantLimiter limits each caller's concurrent queries. It tracks only the callers that have one running or waiting.
type tenantLimiter struct {
	mu     sync.Mutex
	active map[storage.Caller]*tenantSlots
}

type tenantSlots struct {
	*semaphore.Weighted
	users int
}

func (l *tenantLimiter) acquire(ctx context.Context, caller storage.Caller, limit int) (release func(), err error) {
	slots := l.join(caller, limit)
	if err := slots.Acquire(ctx, 1); err != nil {
		l.leave(caller, slots)
		return nil, err
	}
	return func() {
		slots.Release(1)
		l.leave(caller, slots)
	}, nil
}

func (l *tenantLimiter) join(caller storage.Caller, limit int) *tenantSlots {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.active == nil {
		l.active = map[storage.Caller]*tenantSlots{}
	}
	if l.active[caller] == nil {
		l.active[caller] = &tenantSlots{Weighted: semaphore.NewWeighted(int64(limit))}
	}
	l.active[caller].users++
	return l.active[caller]
}

func (l *tenantLimiter) leave(caller storage.Caller, slots *tenantSlots) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if slots.users--; slots.users == 0 {
		delete(l.active, caller)
	}
}
