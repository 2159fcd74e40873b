package kafka

import (
	"context"
	"sync"
	"time"
)

// A request costs both ends far more than a record does. So records wait for each other, unless that would gain nothing.
const (
	// linger is how long a record waits while other batches keep coming.
	linger = 2 * time.Millisecond
	// deferTime is how long a record waits that is not on the way to a receiver.
	deferTime = 200 * time.Millisecond
	// maxDeferredBytes is far less than a consumer's window, so that deferred records do not slow a flood down.
	maxDeferredBytes = 1 << 20
)

// noWait makes the client's Flush start the requests, and return at once.
var noWait = func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}()

// recentBatches has when the latest batch for each topic ended. Topics are told apart, because one process may run all services.
type recentBatches struct {
	mu      sync.Mutex
	endedAt map[string]time.Time
}

// noteEnd notes the end of a batch, and reports whether none ended just before.
func (r *recentBatches) noteEnd(topic string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	now, last := time.Now(), r.endedAt[topic]
	r.endedAt[topic] = now
	return now.Sub(last) > linger
}

func (w *Writer) skipLingerIfQuiet(topic string) {
	if w.recent.noteEnd(topic) {
		_ = w.producer.current.Load().Flush(noWait)
	}
}

// deferredRecords runs sends together, once in each deferTime or for each maxDeferredBytes.
type deferredRecords struct {
	mu         sync.Mutex
	sends      []func()
	bytes      int
	releasedAt time.Time
	timer      *time.Timer
}

func (h *deferredRecords) add(send func(), bytes int) {
	h.mu.Lock()
	h.sends, h.bytes = append(h.sends, send), h.bytes+bytes
	wait := deferTime - time.Since(h.releasedAt)
	due := wait <= 0 || h.bytes >= maxDeferredBytes
	if !due && h.timer == nil {
		h.timer = time.AfterFunc(wait, h.release)
	}
	h.mu.Unlock()
	if due {
		h.release()
	}
}

func (h *deferredRecords) release() {
	h.mu.Lock()
	sends := h.sends
	if h.timer != nil {
		h.timer.Stop()
	}
	h.sends, h.bytes, h.releasedAt, h.timer = nil, 0, time.Now(), nil
	h.mu.Unlock()
	for _, send := range sends {
		send()
	}
}
