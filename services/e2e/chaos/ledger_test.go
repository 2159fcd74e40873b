//go:build chaos && linux

package chaos

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"sync"
	"time"
)

// moment is a time since the run began.
type moment = time.Duration

// entry is all that is known of one event for one endpoint. Its number is its place in the ledger.
type entry struct {
	kind         kind
	acknowledged bool
	// target is the endpoint's place among those of its kind.
	target    int
	published moment
	requests  []request
	// exposure is the latest fault that may have cost it attempts, if there is one.
	exposure *exposure
}

type request struct {
	at       moment
	attempt  int32
	delivery uint32
	// rejected says that a blip or a Retry-After answered it.
	rejected bool
}

// exposure is a fault on the receivers' side, to which an event may lose so many attempts.
type exposure struct {
	round    int
	attempts int32
}

// fingerprint stands in for a delivery's id, of which there are millions.
func fingerprint(deliveryID string) uint32 { return crc32.ChecksumIEEE([]byte(deliveryID)) }

func payload(eventID, padding int) string {
	return fmt.Sprintf(`{"pad":"%s","n":%d}`, strings.Repeat("x", padding), eventID)
}

func carries(body []byte, eventID int) bool {
	return bytes.Contains(body, fmt.Appendf(nil, `","n":%d}`, eventID))
}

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
		last = kinds[dead].attempts
	}
	// The last attempt at a dead endpoint may be one that an outage kept from it. The log must show it.
	return e.kind == disabled || e.kind == dead && e.exposure != nil ||
		slices.ContainsFunc(e.requests, func(r request) bool { return r.attempt >= last && !r.rejected })
}

// lostAttempts counts those of the first made that never came, or that were accepted and yet followed by another.
func (e *entry) lostAttempts(number int, made int32) (lost int32) {
	needed := int32(e.kind.attemptsNeeded(number))
	for attempt := int32(1); attempt <= made; attempt++ {
		_, came := e.arrival(attempt)
		rejected := slices.ContainsFunc(e.requests, func(r request) bool { return r.attempt == attempt && r.rejected })
		if !came || needed > 0 && attempt >= needed && attempt < made && !rejected {
			lost++
		}
	}
	return lost
}

func (e *entry) highestAttempt() (highest int32) {
	for _, r := range e.requests {
		highest = max(highest, r.attempt)
	}
	return highest
}

// ledger is what the publisher and the receivers saw.
type ledger struct {
	began time.Time

	mu      sync.Mutex
	entries []entry
	// opened counts the events of each kind, whose endpoints take turns.
	opened [len(kinds)]int
	// strays counts the requests with an unknown number, another's payload or the wrong receiver.
	strays int
	held   []hold
	// exposures are those in force, by kind.
	exposures [len(kinds)]*exposure
}

func (l *ledger) now() moment { return time.Since(l.began) }

// open makes the entries for a new event, and returns the first one's number, which is the event's id.
func (l *ledger) open(k kind) (eventID, target int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	eventID = len(l.entries)
	if k != crowd {
		target = l.opened[k] % kinds[k].endpoints
		l.opened[k]++
	}
	for i := range k.deliveries() {
		l.entries = append(l.entries, entry{kind: k, target: target + i, published: l.now(), exposure: l.exposures[k]})
	}
	return eventID, target
}

func (l *ledger) acknowledge(eventID int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range l.entries[eventID].kind.deliveries() {
		l.entries[eventID+i].acknowledged = true
	}
}

func (l *ledger) receive(number int, r request, belongs func(*entry) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if number < 0 || number >= len(l.entries) || !belongs(&l.entries[number]) {
		l.strays++
		return
	}
	r.at = l.now()
	l.entries[number].requests = append(l.entries[number].requests, r)
}

// beginExposure marks the events of these kinds that are not yet served, and those that are published until endExposure.
func (l *ledger) beginExposure(x *exposure, among ...kind) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, k := range among {
		l.exposures[k] = x
	}
	for number := range l.entries {
		if e := &l.entries[number]; l.exposures[e.kind] != nil && !e.served(number) {
			e.exposure = x
		}
	}
}

func (l *ledger) endExposure() {
	l.mu.Lock()
	defer l.mu.Unlock()
	clear(l.exposures[:])
}

func (l *ledger) anyRequested(from, to int, k kind) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.entries[from:to], func(e entry) bool { return e.kind == k && len(e.requests) > 0 })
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
func (l *ledger) snapshot() (entries []entry, holds []hold, strays int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.entries), slices.Clone(l.held), l.strays
}
