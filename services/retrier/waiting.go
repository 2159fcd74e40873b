package retrier

import (
	"container/heap"
	"context"
	"slices"
	"time"
)

// sweepInterval limits how long a lost partition's records stay in memory, and how late a retry is after the wall clock
// jumps.
const sweepInterval = 5 * time.Second

// waiter is a retry to release once the wall clock reaches due. It is dropped if ctx ends first.
type waiter struct {
	ctx     context.Context
	due     time.Time
	release func()
}

// releaseWhenDue runs the waiters that arrive, each at its time, until ctx ends.
func releaseWhenDue(ctx context.Context, arrivals <-chan []waiter) {
	var waiting byDueTime
	timer := time.NewTimer(sweepInterval)
	defer timer.Stop()
	sweep := time.NewTicker(sweepInterval)
	defer sweep.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case arrived := <-arrivals:
			for _, w := range arrived {
				heap.Push(&waiting, w)
			}
		case <-sweep.C:
			waiting = slices.DeleteFunc(waiting, func(w waiter) bool { return w.ctx.Err() != nil })
			heap.Init(&waiting)
		case <-timer.C:
		}
		for len(waiting) > 0 && !time.Now().Before(waiting[0].due) {
			waiting[0].release()
			heap.Pop(&waiting)
		}
		if len(waiting) > 0 {
			timer.Reset(time.Until(waiting[0].due))
		}
	}
}

// byDueTime is a heap.Interface.
type byDueTime []waiter

func (h *byDueTime) Len() int           { return len(*h) }
func (h *byDueTime) Less(i, j int) bool { return (*h)[i].due.Before((*h)[j].due) }
func (h *byDueTime) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *byDueTime) Push(w any)         { *h = append(*h, w.(waiter)) }

// Pop returns nothing, because the caller has used the waiter in place.
func (h *byDueTime) Pop() any {
	*h = slices.Delete(*h, len(*h)-1, len(*h))
	return nil
}
