package storage

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// TenantLimiter limits each caller's concurrent queries. It tracks only the callers that have one running or waiting.
type TenantLimiter struct {
	mu     sync.Mutex
	active map[Caller]*tenantSlots
}

type tenantSlots struct {
	*semaphore.Weighted
	users int
}

// Acquire waits until the caller has fewer than limit queries under way.
func (l *TenantLimiter) Acquire(ctx context.Context, caller Caller, limit int) (release func(), err error) {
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

func (l *TenantLimiter) join(caller Caller, limit int) *tenantSlots {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.active == nil {
		l.active = map[Caller]*tenantSlots{}
	}
	if l.active[caller] == nil {
		l.active[caller] = &tenantSlots{Weighted: semaphore.NewWeighted(int64(limit))}
	}
	l.active[caller].users++
	return l.active[caller]
}

func (l *TenantLimiter) leave(caller Caller, slots *tenantSlots) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if slots.users--; slots.users == 0 {
		delete(l.active, caller)
	}
}
