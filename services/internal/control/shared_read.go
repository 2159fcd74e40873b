package control

import (
	"context"
	"sync"
	"time"
)

const (
	// staleWait is how long a caller waits for a new result, if it could have one that is no older than maxStale.
	staleWait = 60 * time.Millisecond
	maxStale  = 30 * time.Second
	// A result is kept for restPerRead times as long as it took, up to maxRest, so that a slow read cannot keep a backend busy.
	restPerRead = 29
	maxRest     = 10 * time.Second
)

// sharedRead caches one costly read, and its error too. At most one read runs at a time.
type sharedRead[T any] struct {
	read              func(context.Context) (T, error)
	timeout, freshFor time.Duration

	mu                 sync.Mutex
	value              T
	err                error
	readAt, freshUntil time.Time
	// reading is nil unless a read is under way, and is closed when that ends.
	reading chan struct{}
}

func (s *sharedRead[T]) get(ctx context.Context) (none T, _ error) {
	if reading, hasRecent := s.refreshIfDue(); reading != nil {
		var giveUp <-chan time.Time
		if hasRecent {
			giveUp = time.After(staleWait)
		}
		select {
		case <-reading:
		case <-giveUp:
		case <-ctx.Done():
			return none, context.Cause(ctx)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.value, s.err
}

func (s *sharedRead[T]) refreshIfDue() (reading <-chan struct{}, hasRecent bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reading == nil && !time.Now().Before(s.freshUntil) {
		s.reading = make(chan struct{})
		go s.refresh()
	}
	return s.reading, time.Since(s.readAt) < maxStale
}

func (s *sharedRead[T]) refresh() {
	// The result is shared, so no caller's context may cancel the read.
	ctx, cancel := beginRead(context.Background(), "", s.timeout)
	defer cancel()
	began := time.Now()
	value, err := s.read(ctx)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.value, s.err, s.readAt = value, err, time.Now()
	s.freshUntil = s.readAt.Add(max(s.freshFor, min(restPerRead*s.readAt.Sub(began), maxRest)))
	close(s.reading)
	s.reading = nil
}
