package sqldb

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/services/internal/storage"
)

// tenantLimiter bounds each caller's queries under way. It remembers only the callers that have one running or waiting.
type tenantLimiter struct {
	mu     sync.Mutex
	active map[storage.Caller]*tenantSlots
}

type tenantSlots struct {
	*semaphore.Weighted
	users int
}

func (l *tenantLimiter) acquire(ctx context.Context, who storage.Caller, limit int) (release func(), err error) {
	slots := l.join(who, limit)
	if err := slots.Acquire(ctx, 1); err != nil {
		l.leave(who, slots)
		return nil, err
	}
	return func() {
		slots.Release(1)
		l.leave(who, slots)
	}, nil
}

func (l *tenantLimiter) join(who storage.Caller, limit int) *tenantSlots {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.active == nil {
		l.active = map[storage.Caller]*tenantSlots{}
	}
	if l.active[who] == nil {
		l.active[who] = &tenantSlots{Weighted: semaphore.NewWeighted(int64(limit))}
	}
	l.active[who].users++
	return l.active[who]
}

func (l *tenantLimiter) leave(who storage.Caller, slots *tenantSlots) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if slots.users--; slots.users == 0 {
		delete(l.active, who)
	}
}
