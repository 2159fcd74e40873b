//go:build chaos && linux

package chaos

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"
	"time"
)

// moment is a time since the run began.
type moment = time.Duration

// entry is all that is known of one event. Its number is its place in the ledger.
type entry struct {
	kind         kind
	acknowledged bool
	published    moment
	requests     []request
}

type request struct {
	at       moment
	attempt  int32
	delivery uint32
}

// fingerprint stands in for a delivery's id, of which there are millions.
func fingerprint(deliveryID string) uint32 { return crc32.ChecksumIEEE([]byte(deliveryID)) }

func payload(number int) string { return fmt.Sprintf(`{"n":%d}`, number) }

func carries(body []byte, number int) bool { return bytes.Contains(body, []byte(payload(number))) }

// arrival is when the attempt first came.
func (e *entry) arrival(attempt int32) (moment, bool) {
	i := slices.IndexFunc(e.requests, func(r request) bool { return r.attempt == attempt })
	if i < 0 {
		return 0, false
	}
	return e.requests[i].at, true
}

// served reports whether the receiver has had the attempt that ends the event's delivery.
func (e *entry) served(number int) bool {
	last := int32(e.kind.attemptsNeeded(number))
	if e.kind == dead {
		last = lastAttempt
	}
	return e.kind == disabled || slices.ContainsFunc(e.requests, func(r request) bool { return r.attempt >= last })
}

// ledger is what the publisher and the receivers saw.
type ledger struct {
	began time.Time

	mu      sync.Mutex
	entries []entry
	// strays counts the requests with an unknown number, another's payload or the wrong receiver.
	strays int
}

func (l *ledger) now() moment { return time.Since(l.began) }

func (l *ledger) open(k kind) (number int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = append(l.entries, entry{kind: k, published: l.now()})
	return len(l.entries) - 1
}

func (l *ledger) acknowledge(number int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries[number].acknowledged = true
}

func (l *ledger) receive(number, attempt int, deliveryID string, belongs func(kind) bool) kind {
	l.mu.Lock()
	defer l.mu.Unlock()
	if number < 0 || number >= len(l.entries) || !belongs(l.entries[number].kind) {
		l.strays++
		return healthy
	}
	e := &l.entries[number]
	e.requests = append(e.requests, request{l.now(), int32(attempt), fingerprint(deliveryID)})
	return e.kind
}

func (l *ledger) size() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.entries)
}

// firstUnserved looks among the acknowledged events of the given kinds, and returns to if all are served.
func (l *ledger) firstUnserved(from, to int, among ...kind) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	for ; from < to; from++ {
		if e := &l.entries[from]; e.acknowledged && slices.Contains(among, e.kind) && !e.served(from) {
			break
		}
	}
	return from
}

// snapshot may be read while late requests still come.
func (l *ledger) snapshot() (entries []entry, strays int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.entries), l.strays
}
