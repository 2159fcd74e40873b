package sender

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/retry"
)

// run reviews the lanes at each tick until ctx ends, and sleeps while there is no work.
func (s *scheduler) run(ctx context.Context) {
	retry.Every(ctx, tick, func(ctx context.Context) {
		if idle := s.review(); idle {
			select {
			case <-s.stirred:
			case <-ctx.Done():
			}
		}
	})
}

// review starts what has become allowed, and parks the lanes that have proved slow.
func (s *scheduler) review() (idle bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	s.ticks++
	s.fresh[s.ticks%2] = 0
	for l := range s.waiting {
		if l.owner.Leaving() {
			l.queue, l.more = nil, false
		}
		if len(l.queue) == 0 && !l.parking() {
			l.queue = nil
			delete(s.waiting, l)
			continue
		}
		s.offer(l, now)
		s.restock(l, now)
	}
	s.dispatch(now)
	s.stocked = 0
	for l := range s.waiting {
		s.stocked += l.stockWeight()
		if len(l.queue) > 0 && !l.parking() && l.mustPark(now, !s.hasRoom(s.rank(l, now))) {
			s.parkQueue(l)
		}
	}
	slotUsage.WithLabelValues().Set(float64(s.load) / float64(s.slots))
	return len(s.waiting) == 0 && s.load == 0
}

// readmit takes in changes to the endpoints whose lanes wait, once refresh has read them.
func (s *scheduler) readmit(refresh func(endpointIDs []string)) {
	s.mu.Lock()
	endpointIDs := make([]string, 0, len(s.waiting))
	for l := range s.waiting {
		endpointIDs = append(endpointIDs, l.endpointID)
	}
	s.mu.Unlock()
	if len(endpointIDs) == 0 {
		return
	}
	refresh(endpointIDs)

	s.mu.Lock()
	defer s.mu.Unlock()
	for l := range s.waiting {
		l.allowed = s.admit(l.endpointID)
	}
}

// forgetIdle drops the lanes that have had nothing to do since before the given time.
func (s *scheduler) forgetIdle(before time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, l := range s.lanes {
		_, waits := s.waiting[l]
		if key.owner.Leaving() || !waits && l.workers == 0 && len(l.held) == 0 && l.heardAt.Before(before) {
			delete(s.lanes, key)
		}
	}
}
