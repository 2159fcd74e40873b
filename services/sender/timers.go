package sender

import (
	"container/heap"
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// run fires the timers until ctx ends. It sleeps while no timer is due soon.
func (s *scheduler) run(ctx context.Context) {
	background.Every(ctx, tick, func(ctx context.Context) {
		if sleep := s.advance(); sleep > 0 {
			select {
			case <-s.wake:
			case <-time.After(sleep):
			case <-ctx.Done():
			}
		}
	})
}

// advance runs one tick, and returns how long the scheduler may sleep before the next.
func (s *scheduler) advance() (sleep time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	s.slots.tick()
	s.retryUnreachable(now)
	for l := s.timers.popDue(now); l != nil; l = s.timers.popDue(now) {
		s.parkIfNeeded(l, now)
		s.storeIfNeeded(l, now)
		l.batch.skipsWait = l.gate.batch.On() && l.owner.Full()
		s.reschedule(l, now)
	}
	s.dispatch(now)
	s.parkStarved(now)
	if sleep = s.timers.untilNext(now); s.slots.used > 0 && len(s.waiting) > 0 || s.holds.recovered || sleep <= tick {
		sleep = 0
	}
	s.asleep = sleep > 0
	return sleep
}

// timers is a heap of the lanes that wait for a time, the earliest first.
type timers []*lane

// timerEntry is a lane's entry in timers. at is zero if it has none.
type timerEntry struct {
	at    time.Time
	index int
}

// wakeBy makes the lane's timer fire no later than at. It never postpones a timer: firing early is harmless, and cheaper than
// moving the timer for each request.
func (t *timers) wakeBy(l *lane, at time.Time) {
	switch {
	case at.IsZero():
	case l.timer.at.IsZero():
		l.timer.at = at
		heap.Push(t, l)
	case at.Before(l.timer.at):
		l.timer.at = at
		heap.Fix(t, l.timer.index)
	}
}

// popDue returns nil if no lane is due.
func (t *timers) popDue(now time.Time) *lane {
	if t.untilNext(now) > 0 {
		return nil
	}
	l := (*t)[0]
	t.cancel(l)
	return l
}

func (t *timers) untilNext(now time.Time) time.Duration {
	if len(*t) == 0 {
		return forever
	}
	return (*t)[0].timer.at.Sub(now)
}

func (t *timers) cancel(l *lane) {
	if !l.timer.at.IsZero() {
		heap.Remove(t, l.timer.index)
		l.timer = timerEntry{}
	}
}

// The rest is for container/heap.

func (t *timers) Len() int { return len(*t) }

func (t *timers) Less(i, j int) bool { return (*t)[i].timer.at.Before((*t)[j].timer.at) }

func (t *timers) Swap(i, j int) {
	lanes := *t
	lanes[i], lanes[j] = lanes[j], lanes[i]
	lanes[i].timer.index, lanes[j].timer.index = i, j
}

func (t *timers) Push(item any) {
	l := item.(*lane)
	l.timer.index, *t = len(*t), append(*t, l)
}

func (t *timers) Pop() any {
	last := len(*t) - 1
	l := (*t)[last]
	(*t)[last], *t = nil, (*t)[:last]
	return l
}
