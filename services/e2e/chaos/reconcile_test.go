//go:build chaos && linux

package chaos

import (
	"fmt"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

const (
	// crashTraffic is how much finished work a crash may repeat.
	crashTraffic  = 2 * time.Second
	recoveryLimit = 15 * time.Second
	// aftermath is how long a thawed process can repeat work after the others have caught up.
	aftermath = time.Second
)

// breach is a way to break the promise.
type breach string

const (
	lost             breach = "acknowledged events that no receiver got to the end"
	unlogged         breach = "acknowledged events that the log lacks"
	leftPending      breach = "deliveries left pending"
	leftParked       breach = "endpoints left with a backlog"
	disagreeing      breach = "deliveries on which the log and the receivers disagree"
	stray            breach = "requests with a wrong payload or receiver"
	overAllowance    breach = "rounds with more duplicates than allowed"
	unexplained      breach = "duplicates outside any round"
	forked           breach = "forked retry chains"
	overSchedule     breach = "attempts beyond the schedule"
	early            breach = "early retries"
	wasted           breach = "attempts used up by a fault of ours"
	switchedOff      breach = "endpoints disabled by a fault"
	switchedOn       breach = "signs that a disabled endpoint came back on"
	slowRecovery     breach = "recoveries over 15 s"
	duringPause      breach = "requests to a paused endpoint"
	beforeRetryAfter breach = "requests before the time that Retry-After asked for"
	unnoticed        breach = "network outages that a sender did not report"
	heldUp           breach = "healthy events that another tenant delayed by over 5 s"
)

var breaches = []breach{
	lost, unlogged, leftPending, leftParked, disagreeing, stray, overAllowance, unexplained,
	forked, overSchedule, early, wasted, switchedOff, switchedOn, slowRecovery,
	duringPause, beforeRetryAfter, unnoticed, heldUp,
}

// audit is the reconciliation of one run.
type audit struct {
	history []episode
	// disabledAt is from when the disabled endpoint must get nothing.
	disabledAt moment
	holds      []hold

	acknowledged, requests int
	// These are indexed as history is. failed counts the attempts that never reached a receiver.
	duplicates, allowed, failed []int
	counts                      map[breach]int
	examples                    map[breach][]string
}

func newAudit(history []episode, holds []hold, disabledAt moment) *audit {
	return &audit{
		history: history, holds: holds, disabledAt: disabledAt,
		duplicates: make([]int, len(history)), allowed: make([]int, len(history)), failed: make([]int, len(history)),
		counts: map[breach]int{}, examples: map[breach][]string{},
	}
}

func (r *run) reconcile(disabledAt moment) *audit {
	entries, holds, strays := r.ledger.snapshot()
	a := newAudit(r.history, holds, disabledAt)
	a.counts[stray] = strays
	a.check(entries, r.readLog(len(entries)))
	for k, targets := range r.receivers.targets {
		for _, to := range targets {
			shown := r.endpoint(to)
			a.checkEndpoint(kind(k), shown.Status, shown.Backlog.Count)
		}
	}
	return a
}

func (a *audit) note(b breach, example string) {
	if a.counts[b]++; len(a.examples[b]) < 5 {
		a.examples[b] = append(a.examples[b], example)
	}
}

func (a *audit) checkEndpoint(k kind, status string, backlog int) {
	if backlog > 0 {
		a.note(leftParked, kinds[k].name)
	}
	switch {
	case k == disabled && status != "disabled":
		a.note(switchedOn, "its status is "+status)
	case k != disabled && status != "enabled":
		a.note(switchedOff, kinds[k].name)
	}
}

func (a *audit) check(entries []entry, log []logged) {
	for number := range entries {
		e := &entries[number]
		if e.acknowledged {
			a.acknowledged++
		}
		a.requests += len(e.requests)
		shown := log[number]
		for _, b := range slices.Concat(checkOutcome(number, e, shown), a.checkAttempts(number, e, shown), a.checkRequests(e), a.checkTiming(e)) {
			a.note(b, fmt.Sprintf("event %d (%s), published at %v: requests %v, log %+v", number, kinds[e.kind].name, e.published, e.requests, shown))
		}
	}
	for i, e := range a.history {
		if e.allows == crashDuplicates {
			a.allowed[i] += e.inFlight
		}
		if e.allows != anyDuplicates && a.duplicates[i] > a.allowed[i] {
			a.note(overAllowance, e.name)
		}
		if e.recovered-e.ended > recoveryLimit {
			a.note(slowRecovery, e.name+": "+lastServed(entries, e))
		}
		if e.unnoticed {
			a.note(unnoticed, e.name)
		}
	}
}

// lastServed describes the event that the receivers' part of a recovery waited for.
func lastServed(entries []entry, round episode) (description string) {
	var latest moment
	for number, e := range entries {
		if len(e.requests) == 0 || e.published > round.ended || !slices.Contains(prompt, e.kind) {
			continue
		}
		if at := e.requests[len(e.requests)-1].at; at > latest && at <= round.recovered {
			latest = at
			description = fmt.Sprintf("it ended at %v, and the last was event %d (%s), with requests %v", round.ended, number, kinds[e.kind].name, e.requests)
		}
	}
	return description
}

func checkOutcome(number int, e *entry, log logged) (found []breach) {
	if !e.acknowledged && log.deliveries == 0 && len(e.requests) == 0 {
		return nil
	}
	if !e.served(number) {
		found = append(found, lost)
	}
	switch {
	case log.deliveries == 0:
		return append(found, unlogged)
	case log.status == delivery.Pending:
		return append(found, leftPending)
	case !agree(number, e, log):
		return append(found, disagreeing)
	}
	return found
}

func agree(number int, e *entry, log logged) bool {
	if slices.ContainsFunc(e.requests, func(r request) bool { return r.delivery != log.delivery }) {
		return false
	}
	highest := e.highestAttempt()
	if e.kind == dead && e.exposure != nil {
		highest = kinds[dead].attempts
	}
	want := delivery.Failed
	if needed := e.kind.attemptsNeeded(number); highest == 0 {
		want = delivery.Skipped
	} else if needed > 0 && int(highest) >= needed {
		want = delivery.Delivered
	}
	return log.deliveries == 1 && log.status == want && log.attempts == highest
}

// checkAttempts allows an event to lose attempts only to a fault on the receivers' side.
func (a *audit) checkAttempts(number int, e *entry, log logged) (found []breach) {
	made := max(e.highestAttempt(), log.attempts)
	if made > kinds[e.kind].attempts {
		found = append(found, overSchedule)
	}
	lost := e.lostAttempts(number, made)
	if e.exposure != nil {
		a.failed[e.exposure.round] += int(lost)
		lost -= e.exposure.attempts
	}
	if lost > 0 {
		found = append(found, wasted)
	}
	return found
}

// checkTiming finds the requests that came when they must not, or later than they must.
func (a *audit) checkTiming(e *entry) (found []breach) {
	for _, r := range e.requests {
		if slices.ContainsFunc(a.holds, func(h hold) bool { return h.forbids(e, r.at) }) {
			found = append(found, map[kind]breach{pausing: duringPause, throttling: beforeRetryAfter}[e.kind])
		}
	}
	spared := func(round episode) bool {
		return round.sparesOthers && round.struck <= e.published && e.published <= round.ended
	}
	if e.kind == healthy && len(e.requests) > 0 && e.requests[0].at-e.published > neighbourLimit && slices.ContainsFunc(a.history, spared) {
		found = append(found, heldUp)
	}
	return found
}

func (a *audit) checkRequests(e *entry) (found []breach) {
	for i, r := range e.requests {
		a.countTraffic(r.at)
		if e.kind == disabled && r.at > a.disabledAt {
			found = append(found, switchedOn)
		}
		if previous, followsOne := e.arrival(r.attempt - 1); followsOne && r.at-previous < retryDelay {
			found = append(found, early)
		}
		original := slices.IndexFunc(e.requests[:i], func(other request) bool { return other.attempt == r.attempt })
		if original < 0 {
			continue
		}
		if cause := a.cause(e.published, r.at); cause >= 0 {
			a.duplicates[cause]++
		} else {
			found = append(found, unexplained)
		}
		if r.attempt > 1 && !a.interrupted(e.requests[original].at) {
			found = append(found, forked)
		}
	}
	return found
}

// countTraffic adds a request to the allowance of the crash that it came just before.
func (a *audit) countTraffic(at moment) {
	for i := range a.history {
		if e := &a.history[i]; e.allows == crashDuplicates && at <= e.struck && at > e.struck-crashTraffic {
			a.allowed[i]++
		}
	}
}

// cause is the round to blame for a duplicate, or -1. A parked copy can come
// rounds later, so it is the last one in the event's life that may cause any.
func (a *audit) cause(published, repeated moment) int {
	blamed := -1
	for i, e := range slices.Backward(a.history) {
		if e.struck > repeated || e.recovered+aftermath < published {
			continue
		}
		if e.allows != noDuplicates {
			return i
		}
		blamed = max(blamed, i)
	}
	return blamed
}

// interrupted reports whether a fault can have kept an attempt made at this moment
// from being committed. If none can, its repeat came from a second record: a fork.
func (a *audit) interrupted(at moment) bool {
	return slices.ContainsFunc(a.history, func(e episode) bool {
		until := e.recovered
		if e.allows == crashDuplicates {
			until = e.ended
		}
		return e.allows != noDuplicates && at > e.struck-crashTraffic && at <= until
	})
}
