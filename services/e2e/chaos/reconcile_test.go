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
	// duplicateGrace is how long a thawed process can repeat work after the others have caught up.
	duplicateGrace = time.Second
)

// violation is a way in which a run can break the delivery guarantee.
type violation string

const (
	lost               violation = "acknowledged events that no receiver got to the end"
	unlogged           violation = "acknowledged events that the log lacks"
	leftPending        violation = "deliveries left pending"
	leftParked         violation = "endpoints left with a backlog"
	disagreeing        violation = "deliveries on which the log and the receivers disagree"
	stray              violation = "requests with a wrong payload or receiver"
	overAllowance      violation = "rounds with more duplicates than allowed"
	unexplained        violation = "duplicates outside any round"
	forked             violation = "forked retry chains"
	overSchedule       violation = "attempts beyond the schedule"
	early              violation = "early retries"
	wasted             violation = "attempts used up by a fault of ours"
	wronglyDisabled    violation = "endpoints disabled by a fault"
	reenabled          violation = "signs that a disabled endpoint came back on"
	slowRecovery       violation = "recoveries over 15 s"
	duringPause        violation = "requests to a paused endpoint"
	beforeRetryAfter   violation = "requests before the time that Retry-After asked for"
	unnoticed          violation = "outages of the network or the registry that were not reported"
	delayedByNeighbour violation = "healthy events that another tenant delayed by over 5 s"
	heldByRegistry     violation = "registry outages that held up other events"
	deadLettered       violation = "valid events that became dead letters"
	outOfOrder         violation = "events first accepted after a later one of their key"
	overtaken          violation = "failing events first sent after a later one of their key was accepted"
)

var violations = []violation{
	lost, unlogged, leftPending, leftParked, disagreeing, stray, overAllowance, unexplained,
	forked, overSchedule, early, wasted, wronglyDisabled, reenabled, slowRecovery,
	duringPause, beforeRetryAfter, unnoticed, delayedByNeighbour, heldByRegistry, deadLettered, outOfOrder, overtaken,
}

// audit checks one run, and counts its violations.
type audit struct {
	history []roundResult
	// disabledAt is the time after which the disabled endpoint must get no request.
	disabledAt moment
	holds      []hold

	acknowledged, requests int
	keyed                  [len(modes)]keyedTotals
	// These have one element for each round of history. failed counts the attempts that never reached a receiver.
	duplicates, allowed, failed []int
	counts                      map[violation]int
	examples                    map[violation][]string
}

func newAudit(history []roundResult, holds []hold, disabledAt moment) *audit {
	return &audit{
		history: history, holds: holds, disabledAt: disabledAt,
		duplicates: make([]int, len(history)), allowed: make([]int, len(history)), failed: make([]int, len(history)),
		counts: map[violation]int{}, examples: map[violation][]string{},
	}
}

func (r *run) reconcile(disabledAt moment) *audit {
	entries, holds, strays := r.recorder.snapshot()
	a := newAudit(r.history, holds, disabledAt)
	a.counts[stray] = strays
	a.checkDeadLetters(r.countDeadLetters())
	a.check(entries, r.readLog(len(entries)))
	for k, targets := range r.receivers.targets {
		for _, to := range targets {
			shown := r.endpoint(to)
			a.checkEndpoint(kind(k), shown.Status, shown.Backlog.Count)
		}
	}
	r.reconcileKeyed(a)
	return a
}

func (a *audit) addViolation(b violation, example string) {
	if a.counts[b]++; len(a.examples[b]) < 5 {
		a.examples[b] = append(a.examples[b], example)
	}
}

func (a *audit) checkDeadLetters(count int) {
	for range count {
		a.addViolation(deadLettered, "the log of a fanout has the reason")
	}
}

func (a *audit) checkEndpoint(k kind, status string, backlog int) {
	if backlog > 0 {
		a.addViolation(leftParked, kinds[k].name)
	}
	switch {
	case k == disabled && status != "disabled":
		a.addViolation(reenabled, "its status is "+status)
	case k != disabled && status != "enabled":
		a.addViolation(wronglyDisabled, kinds[k].name)
	}
}

func (a *audit) check(entries []entry, log []logRow) {
	for number := range entries {
		e := &entries[number]
		if e.acknowledged {
			a.acknowledged++
		}
		a.requests += len(e.requests)
		shown := log[number]
		for _, b := range slices.Concat(checkOutcome(number, e, shown), a.checkAttempts(number, e, shown), a.checkRequests(e), a.checkTiming(e)) {
			a.addViolation(b, fmt.Sprintf("event %d (%s), published at %v: requests %v, log %+v", number, kinds[e.kind].name, e.published, e.requests, shown))
		}
	}
	for i, e := range a.history {
		if e.allows == crashDuplicates {
			a.allowed[i] += e.inFlight
		}
		if e.allows != anyDuplicates && a.duplicates[i] > a.allowed[i] {
			a.addViolation(overAllowance, e.name)
		}
		if e.recovered-e.ended > recoveryLimit {
			a.addViolation(slowRecovery, e.name+": "+lastCompleted(entries, e))
		}
		if e.unnoticed {
			a.addViolation(unnoticed, e.name)
		}
		if e.stalled {
			a.addViolation(heldByRegistry, e.name)
		}
	}
}

// lastCompleted describes the event that arrived last during a round's recovery.
func lastCompleted(entries []entry, round roundResult) (description string) {
	var latest moment
	for number, e := range entries {
		if len(e.requests) == 0 || e.published > round.ended || !slices.Contains(fastKinds, e.kind) {
			continue
		}
		if at := e.requests[len(e.requests)-1].at; at > latest && at <= round.recovered {
			latest = at
			description = fmt.Sprintf("it ended at %v, and the last was event %d (%s), with requests %v", round.ended, number, kinds[e.kind].name, e.requests)
		}
	}
	return description
}

func checkOutcome(number int, e *entry, log logRow) (found []violation) {
	if !e.acknowledged && log.deliveries == 0 && len(e.requests) == 0 {
		return nil
	}
	return outcomeViolations(e.completed(number), log, agree(number, e, log))
}

// outcomeViolations is given whether the receiver saw the end of a delivery, and whether the log says the same.
func outcomeViolations(completed bool, log logRow, agrees bool) (found []violation) {
	if !completed {
		found = append(found, lost)
	}
	switch {
	case log.deliveries == 0:
		return append(found, unlogged)
	case log.status == delivery.Pending:
		return append(found, leftPending)
	case !agrees:
		return append(found, disagreeing)
	}
	return found
}

func agree(number int, e *entry, log logRow) bool {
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
func (a *audit) checkAttempts(number int, e *entry, log logRow) (found []violation) {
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

// checkTiming finds requests that arrived during a hold, and healthy events that another tenant delayed.
func (a *audit) checkTiming(e *entry) (found []violation) {
	for _, r := range e.requests {
		if slices.ContainsFunc(a.holds, func(h hold) bool { return h.forbids(e, r.at) }) {
			found = append(found, map[kind]violation{pausing: duringPause, throttling: beforeRetryAfter}[e.kind])
		}
	}
	isolated := func(round roundResult) bool {
		return round.checksIsolation && round.started <= e.published && e.published <= round.ended
	}
	if e.kind == healthy && len(e.requests) > 0 && e.requests[0].at-e.published > neighbourLimit && slices.ContainsFunc(a.history, isolated) {
		found = append(found, delayedByNeighbour)
	}
	return found
}

func (a *audit) checkRequests(e *entry) (found []violation) {
	for i, r := range e.requests {
		a.countTraffic(r.at)
		if e.kind == disabled && r.at > a.disabledAt {
			found = append(found, reenabled)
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
		if e := &a.history[i]; e.allows == crashDuplicates && at <= e.started && at > e.started-crashTraffic {
			a.allowed[i]++
		}
	}
}

// cause returns the round to blame for a duplicate, or -1. A parked duplicate can arrive several rounds
// later, so this is the last round during the event's life that is allowed to cause duplicates.
func (a *audit) cause(published, repeated moment) int {
	blamed := -1
	for i, e := range slices.Backward(a.history) {
		if e.started > repeated || e.recovered+duplicateGrace < published {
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
	return slices.ContainsFunc(a.history, func(e roundResult) bool {
		until := e.recovered
		if e.allows == crashDuplicates {
			until = e.ended
		}
		return e.allows != noDuplicates && at > e.started-crashTraffic && at <= until
	})
}
