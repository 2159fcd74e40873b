package redis

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"
)

const (
	// idsPerWake bounds the size of one message.
	idsPerWake = 1000
	// wakePing is how long a subscription may be silent before it is checked.
	wakePing = 15 * time.Second
)

// Waker tells every api replica which pull endpoints have something to hand out. A message may be lost, so the replicas also check for
// themselves. It is safe for concurrent use.
type Waker struct {
	store   *Store
	log     *slog.Logger
	warning rate.Sometimes

	mu sync.Mutex
	// pending is nil unless a goroutine is publishing.
	pending map[string]bool
}

// NewWaker does nothing until Wake is called.
func NewWaker(store *Store, log *slog.Logger) *Waker {
	return &Waker{store: store, log: log, warning: rate.Sometimes{Interval: 10 * time.Minute}}
}

// Wake never blocks. The calls that are made while one message is on its way share the next.
func (w *Waker) Wake(endpointIDs []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.pending == nil {
		w.pending = map[string]bool{}
		go w.publishPending()
	}
	for _, id := range endpointIDs {
		w.pending[id] = true
	}
}

func (w *Waker) publishPending() {
	for ids := w.takePending(); len(ids) > 0; ids = w.takePending() {
		if err := w.publish(ids); err != nil && !errors.Is(err, goredis.ErrClosed) {
			w.warning.Do(func() {
				w.log.Warn("cannot publish in Redis; pull endpoints get their events up to a second late", "error", err)
			})
		}
	}
}

func (w *Waker) takePending() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	ids := slices.Collect(maps.Keys(w.pending))
	if clear(w.pending); len(ids) == 0 {
		w.pending = nil
	}
	return ids
}

func (w *Waker) publish(endpointIDs []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	for chunk := range slices.Chunk(endpointIDs, idsPerWake) {
		if err := w.store.client.Publish(ctx, w.store.wakeChannel, strings.Join(chunk, " ")).Err(); err != nil {
			return err
		}
	}
	return nil
}

// ListenForWakes calls woken with the ids in each message of any Waker, until ctx ends or the connection fails.
func (s *Store) ListenForWakes(ctx context.Context, woken func(endpointIDs []string)) error {
	subscription := s.client.Subscribe(ctx, s.wakeChannel)
	defer subscription.Close()
	// A read does not end with its context.
	defer context.AfterFunc(ctx, func() { _ = subscription.Close() })()
	for pinged := false; ; {
		received, err := subscription.ReceiveTimeout(ctx, wakePing)
		if pinged = !pinged && errors.Is(err, os.ErrDeadlineExceeded); pinged {
			err = subscription.Ping(ctx)
		}
		if err != nil {
			return fmt.Errorf("subscribe to %s: %w", s.wakeChannel, err)
		}
		if message, ok := received.(*goredis.Message); ok {
			woken(strings.Fields(message.Payload))
		}
	}
}

// CheckWakes checks that a message of a Waker would reach a listener. Its own names no endpoint, so it wakes none.
func (s *Store) CheckWakes(ctx context.Context) error {
	subscription := s.client.Subscribe(ctx, s.wakeChannel)
	defer subscription.Close()
	defer context.AfterFunc(ctx, func() { _ = subscription.Close() })()
	if _, err := subscription.Receive(ctx); err != nil {
		return err
	}
	if err := s.client.Publish(ctx, s.wakeChannel, "").Err(); err != nil {
		return err
	}
	_, err := subscription.ReceiveMessage(ctx)
	return err
}
