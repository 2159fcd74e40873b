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

// entry is all that is known of one event for one endpoint. Its number is its index in recorder.entries.
type entry struct {
	kind         kind
	acknowledged bool
	// target is the endpoint's index among those of its kind.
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
	// rejected says that the response was a blip's 502 or a 429 with Retry-After.
	rejected bool
}

// exposure is a fault on the receivers' side. An event that overlaps it may lose up to this many attempts.
type exposure struct {
	round    int
	attempts int32
}

// fingerprint is stored in place of a delivery's id, to save memory over millions of them.
func fingerprint(deliveryID string) uint32 { return crc32.ChecksumIEEE([]byte(deliveryID)) }

func payload(eventID, padding int) string {
	return fmt.Sprintf(`{"pad":"%s","n":%d}`, strings.Repeat("x", padding), eventID)
}

func carries(body []byte, eventID int) bool {
	return bytes.Contains(body, fmt.Appendf(nil, `","n":%d}`, eventID))
}

// arrival returns when the attempt first arrived.
func (e *entry) arrival(attempt int32) (moment, bool) {
	i := slices.IndexFunc(e.requests, func(r request) bool { return r.attempt == attempt })
	if i < 0 {
		return 0, false
	}
	return e.requests[i].at, true
}

// completed reports whether the receiver has had the attempt that ends the event's delivery.
func (e *entry) completed(number int) bool {
	last := int32(e.kind.attemptsNeeded(number))
	if e.kind == dead {
		last = kinds[dead].attempts
	}
	// An outage may have kept the last attempt from reaching a dead endpoint. The delivery log must still show it.
	return e.kind == disabled || e.kind == dead && e.exposure != nil ||
		slices.ContainsFunc(e.requests, func(r request) bool { return r.attempt >= last && !r.rejected })
}

// lostAttempts counts the attempts, from 1 to made, that never arrived, or that were accepted and still retried.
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

// recorder records every published event, and every request that the receivers got.
type recorder struct {
	began time.Time

	mu      sync.Mutex
	entries []entry
	// eventCounts counts the events of each kind, to assign them to its endpoints in turn.
	eventCounts [len(kinds)]int
	// strays counts the requests with an unknown number, another's payload or the wrong receiver.
	strays  int
	holdLog []hold
	// exposures are those in force, by kind.
	exposures [len(kinds)]*exposure
}

func (l *recorder) now() moment { return time.Since(l.began) }

// addEvent makes the entries for a new event, and returns the first one's number, which is the event's id.
func (l *recorder) addEvent(k kind) (eventID, target int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	eventID = len(l.entries)
	if k != wide {
		target = l.eventCounts[k] % kinds[k].endpoints
		l.eventCounts[k]++
	}
	for i := range k.deliveries() {
		l.entries = append(l.entries, entry{kind: k, target: target + i, published: l.now(), exposure: l.exposures[k]})
	}
	return eventID, target
}

func (l *recorder) acknowledge(eventID int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range l.entries[eventID].kind.deliveries() {
		l.entries[eventID+i].acknowledged = true
	}
}

func (l *recorder) receive(number int, r request, belongs func(*entry) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if number < 0 || number >= len(l.entries) || !belongs(&l.entries[number]) {
		l.strays++
		return
	}
	r.at = l.now()
	l.entries[number].requests = append(l.entries[number].requests, r)
}

// beginExposure marks the events of these kinds that are not yet completed, and those that are published until endExposure.
func (l *recorder) beginExposure(x *exposure, among ...kind) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, k := range among {
		l.exposures[k] = x
	}
	for number := range l.entries {
		if e := &l.entries[number]; l.exposures[e.kind] != nil && !e.completed(number) {
			e.exposure = x
		}
	}
}

func (l *recorder) endExposure() {
	l.mu.Lock()
	defer l.mu.Unlock()
	clear(l.exposures[:])
}

func (l *recorder) anyRequested(from, to int, k kind) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.entries[from:to], func(e entry) bool { return e.kind == k && len(e.requests) > 0 })
}

func (l *recorder) size() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.entries)
}

// firstIncomplete returns the first acknowledged entry of these kinds in [from, to) that is not completed, or else to.
func (l *recorder) firstIncomplete(from, to int, among ...kind) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	for ; from < to; from++ {
		if e := &l.entries[from]; e.acknowledged && slices.Contains(among, e.kind) && !e.completed(from) {
			break
		}
	}
	return from
}

// snapshot returns copies, because late requests may still arrive.
func (l *recorder) snapshot() (entries []entry, holds []hold, strays int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.entries), slices.Clone(l.holdLog), l.strays
}
