package sender

import (
	"iter"
	"slices"
	"time"
)

// keyClass ranks the free keys. The classes whose jobs have waited longest come first.
type keyClass int

const (
	classRetry keyClass = iota
	classStored
	classDirect
	keyClasses
)

func (k *orderedKey) class() keyClass {
	switch {
	case !k.isStored:
		return classDirect
	case k.jobs[0].isRetry():
		return classRetry
	}
	return classStored
}

// nextClass returns the class whose turn it is, or false. Keys that are stuck must not starve the others, so their retries get
// only half of the requests, and a hold is not tried with one while there is a choice.
func (o *orderedQueue) nextClass(g *gate) (keyClass, bool) {
	mayRetry := !o.free[classRetry].empty() && o.hasRoomForRetry(g)
	if mayRetry && !g.hold().isHold() {
		return classRetry, true
	}
	for class := classStored; class < keyClasses; class++ {
		if !o.free[class].empty() {
			return class, true
		}
	}
	return classRetry, mayRetry
}

func (o *orderedQueue) hasRoomForRetry(g *gate) bool { return 2*o.retryTurns < g.concurrency }

// hasOnlyBlockedRetries reports whether all rows that were read ahead wait for the retries' half of the requests. The keys behind
// them in SQL could use the other half.
func (o *orderedQueue) hasOnlyBlockedRetries(g *gate) bool {
	return !o.free[classRetry].empty() && !o.hasRoomForRetry(g) && o.free[classStored].empty()
}

// usableRows is freeRows, or 0 if none of those rows may be sent now.
func (o *orderedQueue) usableRows(g *gate) int {
	return o.freeRows * countIf(!o.hasOnlyBlockedRetries(g))
}

// upcoming yields the jobs that take would give out.
func (o *orderedQueue) upcoming(class keyClass) iter.Seq[*job] {
	return func(yield func(*job) bool) {
		for _, k := range o.free[class].items() {
			for i := range k.jobs {
				if !yield(&k.jobs[i]) {
					return
				}
			}
		}
	}
}

// take gives the first count jobs of a class to a turn.
func (o *orderedQueue) take(class keyClass, count int, now time.Time) []job {
	taken := make([]job, 0, count)
	for len(taken) < count {
		k := o.free[class].pop()
		o.freeRows -= countIf(k.isStored) * len(k.jobs)
		first := min(count-len(taken), len(k.jobs))
		k.taken, k.jobs, k.takenAt, k.isFree = k.jobs[:first:first], k.jobs[first:], now, false
		o.inTurn[k] = struct{}{}
		o.noteRemoved(k.taken, k.isStored)
		taken = append(taken, k.taken...)
	}
	o.retryTurns += countIf(taken[0].isRetry())
	return taken
}

// recordOutcome notes that a taken job has its outcome, and reports whether SQL must learn of that. Unless the job isFinal, no later job
// of its key goes before then: a crash could otherwise bring it back after its successor.
func (o *orderedQueue) recordOutcome(j job, isFinal bool) (isStored bool) {
	k := j.key
	if !isFinal {
		o.store(k)
		o.unload(k)
	}
	if at := slices.IndexFunc(k.taken, func(other job) bool { return other.delivery == j.delivery }); at == 0 {
		k.taken[0], k.taken = job{}, k.taken[1:]
	} else {
		k.taken = slices.Delete(k.taken, at, at+1)
	}
	k.pendingOutcomes, o.pendingOutcomes = k.pendingOutcomes+countIf(k.isStored), o.pendingOutcomes+countIf(k.isStored)
	return k.isStored
}

// endTurn frees the keys of a turn's jobs. Those without an outcome wait again.
func (o *orderedQueue) endTurn(jobs []job, now time.Time) {
	o.retryTurns -= countIf(jobs[0].isRetry())
	for _, j := range jobs {
		k := j.key
		if !k.hasTurn() {
			continue
		}
		delete(o.inTurn, k)
		switch {
		case len(k.taken) == 0:
		case k.isStored:
			o.unload(k)
		default:
			k.jobs, o.directJobs = slices.Concat(k.taken, k.jobs), o.directJobs+len(k.taken)
		}
		if k.taken, k.takenAt = nil, (time.Time{}); k.isStored && !k.isBusy() {
			o.readBy(now)
		}
		o.reconcile(k)
	}
}
