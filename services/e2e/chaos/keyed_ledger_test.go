//go:build chaos && linux

package chaos

import (
	"cmp"
	"net/http"
	"slices"
	"sync"
)

// fate is how the receiver treats a keyed event.
type fate uint8

const (
	welcome fate = iota
	// refusedOnce gets a 503 the first time, or its lease is dropped.
	refusedOnce
	refusedTwice
	// rejected always gets a 400, which ends its delivery.
	rejected
	// hopeless always gets a 503, until it is given up.
	hopeless
)

// status is the response to an event that has come this many times before.
func (f fate) status(before int) int {
	switch {
	case f == rejected:
		return http.StatusBadRequest
	case f == hopeless, f == refusedOnce && before < 1, f == refusedTwice && before < 2:
		return http.StatusServiceUnavailable
	}
	return http.StatusOK
}

func (f fate) arrives() bool { return f != rejected && f != hopeless }

// keyedEvent is all that is known of an event for a keyed endpoint. Its number is its index in ledger.events, so a key's events were
// published in the order of their numbers.
type keyedEvent struct {
	mode         mode
	key          int
	fate         fate
	acknowledged bool
	published    moment
	offers       int
	// firstOffer and firstAcceptance are places in the sequence of all that receivers saw, from 1.
	firstOffer, firstAcceptance int
	// acceptedAt has the time of each acceptance.
	acceptedAt []moment
}

func (e *keyedEvent) completed() bool {
	return e.firstAcceptance > 0 || !e.fate.arrives() && e.offers > 0
}

// ledger records the keyed events, and what became of them at their receivers.
type ledger struct {
	now func() moment

	mu               sync.Mutex
	events           []keyedEvent
	sequence, strays int
}

func (l *ledger) add(m mode, key int, f fate) (number int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.events = append(l.events, keyedEvent{mode: m, key: key, fate: f, published: l.now()})
	return len(l.events) - 1
}

func (l *ledger) acknowledge(number int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.events[number].acknowledged = true
}

// offer records the events of one request, and returns its status. They are accepted all together, in their order, or not at all.
func (l *ledger) offer(m mode, numbers []int) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(numbers) == 0 {
		return http.StatusServiceUnavailable
	}
	if slices.ContainsFunc(numbers, func(n int) bool { return n < 0 || n >= len(l.events) || l.events[n].mode != m }) {
		l.strays++
		return http.StatusBadRequest
	}
	status := http.StatusOK
	for _, number := range numbers {
		status = max(status, l.events[number].fate.status(l.events[number].offers))
	}
	for _, number := range numbers {
		e := &l.events[number]
		l.sequence++
		e.offers, e.firstOffer = e.offers+1, cmp.Or(e.firstOffer, l.sequence)
		if status == http.StatusOK {
			e.acceptedAt, e.firstAcceptance = append(e.acceptedAt, l.now()), cmp.Or(e.firstAcceptance, l.sequence)
		}
	}
	return status
}

func (l *ledger) fateOf(number int) fate {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.events[number].fate
}

func (l *ledger) allCompleted() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return !slices.ContainsFunc(l.events, func(e keyedEvent) bool { return e.acknowledged && !e.completed() })
}

func (l *ledger) snapshot() (events []keyedEvent, strays int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.events), l.strays
}
