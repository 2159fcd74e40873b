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
	// minSockets gives a sender the four requests that it needs at least.
	minSockets = 4 * socketsPerRequest
	// maxIdleBytes bounds the memory of connections that no request uses.
	maxIdleBytes = 64 << 20
)

// socketLimiter bounds the sockets for lookups and connections. To make room it evicts
// idle ones, which are those that no [Request] holds, least recently used first.
type socketLimiter struct {
	capacity int

	mu sync.Mutex
	// files counts a socket until it is really closed.
	files int
	// byUse has the sockets that are neither closed nor evicted, least recently used first.
	// Held ones stay in it, because a list element would be an allocation for each request.
	byUse     list.List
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
	if err == nil && s.connected(conn) {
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

// admit gives s a free file, or that of an idle socket once it is closed. It never
// waits for a request to end: that time would count against the endpoint's timeout.
func (l *socketLimiter) admit(s *socket) (admitted bool) {
	var freed chan struct{}
	l.change(s, func() {
		if l.files < l.capacity {
			l.files++
		} else if victim := l.evict(); victim != nil {
			freed = make(chan struct{})
			victim.successor = freed
		} else {
			return
		}
		s.element, admitted = l.byUse.PushBack(s), true
	})
	if freed != nil {
		<-freed
	}
	return admitted
}

// remove passes on the file of a socket that has been closed.
func (l *socketLimiter) remove(s *socket) {
	l.change(s, func() {
		s.unlist()
		if s.successor != nil {
			close(s.successor)
		} else {
			l.files--
		}
	})
}

// change applies a change to a socket, and keeps the idle ones within their memory.
func (l *socketLimiter) change(s *socket, apply func()) {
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

// evict starts to close the least recently used idle socket, if there is one. It needs the lock.
func (l *socketLimiter) evict() *socket {
	for element := l.byUse.Front(); element != nil; element = element.Next() {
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
