package egress

import (
	"container/list"
	"context"
	"errors"
	"net"
	"sync"
	"syscall"
)

const (
	// A quarter of the process's files, and at least minReserve, are left to
	// Kafka, SQL, Redis, the listeners and the embedded broker.
	minReserve = 192
	// minSockets allows four requests in flight, the minimum for a sender.
	minSockets = 4 * socketsPerRequest
	// maxIdleBytes bounds the memory of connections that no request uses.
	maxIdleBytes = 64 << 20
)

// socketLimiter bounds the sockets for lookups and connections. To make room it evicts
// idle ones, which are those that no [Request] holds, least recently used first.
type socketLimiter struct {
	capacity int

	mu sync.Mutex
	// files counts the open file descriptors, including those of evicted sockets that are still closing.
	files int
	// lru lists the sockets that are neither closed nor evicted, least recently used first. Sockets in use stay in it,
	// because adding them back would allocate for each request.
	lru       list.List
	idleBytes int
}

func newSocketLimiter(openFiles int) *socketLimiter {
	return &socketLimiter{capacity: max(openFiles-max(openFiles/4, minReserve), minSockets)}
}

// open calls dial once there is room for its socket. An eviction cancels the dial.
func (l *socketLimiter) open(ctx context.Context, dial func(context.Context) (net.Conn, error)) (*socket, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &socket{limiter: l, bytes: plainBytes, interrupt: cancel}
	requestOf(ctx).holdDial(s)
	if !l.admit(s) {
		s.closed.Store(true)
		return nil, errNoFiles
	}
	conn, err := dial(ctx)
	if err == nil && s.setConn(conn) {
		return s, nil
	}
	s.Conn = conn
	_ = s.Close()
	if s.evicted.Load() {
		return nil, errNoFiles
	}
	if errors.Is(err, syscall.EMFILE) {
		// The rest of the process needs more than its reserve.
		l.evictAll()
	}
	return nil, err
}

// admit reserves a file descriptor for s: a free one, or that of an idle socket, which it evicts. It never waits for a
// request to end, because that time would count against the endpoint's timeout.
func (l *socketLimiter) admit(s *socket) (admitted bool) {
	var freed chan struct{}
	l.update(s, func() {
		if l.files < l.capacity {
			l.files++
		} else if victim := l.evict(); victim != nil {
			freed = make(chan struct{})
			victim.successor = freed
		} else {
			return
		}
		s.element, admitted = l.lru.PushBack(s), true
	})
	if freed != nil {
		<-freed
	}
	return admitted
}

// remove frees the file descriptor of a closed socket, or passes it to the socket that evicted it.
func (l *socketLimiter) remove(s *socket) {
	l.update(s, func() {
		s.unlist()
		if s.successor != nil {
			close(s.successor)
		} else {
			l.files--
		}
	})
}

// update runs apply under the lock, and then evicts idle sockets until they fit in maxIdleBytes.
func (l *socketLimiter) update(s *socket, apply func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.idleBytes -= s.idleBytes()
	apply()
	l.idleBytes += s.idleBytes()
	for l.idleBytes > maxIdleBytes {
		l.evict()
	}
}

func (l *socketLimiter) evictAll() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.idleBytes > 0 {
		l.evict()
	}
}

// evict starts to close the least recently used idle socket, if there is one. The caller holds the lock.
func (l *socketLimiter) evict() *socket {
	for element := l.lru.Front(); element != nil; element = element.Next() {
		if s := element.Value.(*socket); s.holders == 0 {
			l.idleBytes -= s.idleBytes()
			s.unlist()
			s.evicted.Store(true)
			go s.interrupt()
			return s
		}
	}
	return nil
}
