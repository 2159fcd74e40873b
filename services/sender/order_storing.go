package sender

import "time"

// storedKeyDelay is how long a row goes unread that was added to a key with rows. Usually that key waits for a retry.
const storedKeyDelay = 250 * time.Millisecond

// store moves a direct key to SQL. Its jobs in flight go too, and first: after a crash, the later rows would overtake them.
func (o *orderedQueue) store(k *orderedKey) {
	if k.isStored {
		return
	}
	o.unlist(k)
	k.isStored, o.stored[k.id] = true, k
	delete(o.direct, k.id)
	for _, j := range k.taken {
		o.ops.add(j, true)
	}
	for _, j := range k.jobs {
		o.ops.add(j, false)
	}
	o.directJobs, k.jobs = o.directJobs-len(k.jobs), nil
}

// storeAll moves every key to SQL that has jobs waiting.
func (o *orderedQueue) storeAll() {
	for _, k := range o.clearFree(classDirect) {
		o.store(k)
		o.reconcile(k)
	}
	for k := range o.inTurn {
		if len(k.jobs) > 0 {
			o.store(k)
		}
	}
}

func (o *orderedQueue) unlist(k *orderedKey) {
	if k.isFree {
		k.isFree, o.freeRows = false, o.freeRows-countIf(k.isStored)*len(k.jobs)
		o.free[k.class()].remove(k)
	}
}

// clearFree takes all keys of a class off the free list, and returns them.
func (o *orderedQueue) clearFree(class keyClass) []*orderedKey {
	keys := o.free[class].items()
	o.free[class] = fifo[*orderedKey]{}
	for _, k := range keys {
		k.isFree, o.freeRows = false, o.freeRows-countIf(k.isStored)*len(k.jobs)
	}
	return keys
}

// unload frees the rows that were read ahead for a stored key that is not listed as free.
func (o *orderedQueue) unload(k *orderedKey) {
	if k.isStored {
		o.noteRemoved(k.jobs, true)
		k.jobs = nil
	}
}

// unloadFree frees the rows of the keys that have no turn. They are read again later.
func (o *orderedQueue) unloadFree() {
	for _, class := range []keyClass{classRetry, classStored} {
		for _, k := range o.clearFree(class) {
			o.readBy(k.jobs[0].since)
			o.unload(k)
			o.reconcile(k)
		}
	}
}

// readBy notes that SQL may have a key that is due at the given time.
func (o *orderedQueue) readBy(at time.Time) { o.dueAt = earliest(o.dueAt, at) }

// noteApplied records that SQL has an operation on one of the keys.
func (o *orderedQueue) noteApplied(op keyQueueOp, now time.Time) {
	k := op.key
	switch op.kind {
	case opAdd:
		o.isSeparated = false
		if k.pendingAdds--; o.index.add(k.id) {
			o.readBy(now)
		} else {
			o.readBy(now.Add(storedKeyDelay))
		}
	case opEnd:
		o.index.add(op.row.DeliveryID)
		fallthrough
	case opRemove, opReschedule:
		o.pendingOutcomes--
		if k.pendingOutcomes--; !k.isBusy() {
			o.readBy(now)
		}
	}
	o.reconcile(k)
}

// busyKeys lists the stored keys that must not be read now.
func (o *orderedQueue) busyKeys() map[string]bool {
	busy := map[string]bool{}
	for id, k := range o.stored {
		if k.isBusy() {
			busy[id] = true
		}
	}
	return busy
}

// keyedJob is a row that was read.
type keyedJob struct {
	job
	keyID string
}

// noteRead adds rows to their keys. They are in order, and begin with each key's first.
func (o *orderedQueue) noteRead(rows []keyedJob) {
	var keys []*orderedKey
	runs := map[*orderedKey][]job{}
	for _, row := range rows {
		row.key, o.lastSize = o.key(row.keyID), row.size
		if runs[row.key] == nil {
			keys = append(keys, row.key)
		}
		runs[row.key] = append(runs[row.key], row.job)
	}
	for _, k := range keys {
		// A key is busy only if a sender that was replaced wrote its rows. Storing the key merges the two.
		wasBusy := k.isBusy()
		if o.store(k); !wasBusy {
			k.jobs = runs[k]
			for _, j := range k.jobs {
				o.addPrefetched(j.prefetchedBytes())
			}
		}
		o.reconcile(k)
	}
}
