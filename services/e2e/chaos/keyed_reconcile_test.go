//go:build chaos && linux

package chaos

import (
	"fmt"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// keyedTotals is what the summary says of one keyed endpoint.
type keyedTotals struct{ acknowledged, failed, duplicates, outOfOrder int }

func (r *run) reconcileKeyed(a *audit) {
	events, strays := r.keyed.ledger.snapshot()
	a.counts[stray] += strays
	log := make([]logRow, len(events))
	for m, e := range r.keyed.endpoints {
		r.readTenantsLog(e.tenant, log, func(_ *deliverylog.Delivery, eventID int) int { return eventID })
		shown := r.endpoint(&e.target)
		if shown.Backlog.Count > 0 {
			a.addViolation(leftParked, modes[m].name)
		}
		if shown.Status != "enabled" {
			a.addViolation(wronglyDisabled, modes[m].name)
		}
	}
	a.checkKeyed(events, log)
}

func (a *audit) checkKeyed(events []keyedEvent, log []logRow) {
	describe := func(number int) string {
		return fmt.Sprintf("event %d (%s) %+v, log %+v", number, modes[events[number].mode].name, events[number], log[number])
	}
	// Going from the last event to the first, earliest has each key's event that was accepted first of those seen so far.
	type key struct {
		mode   mode
		number int
	}
	earliest := map[key]int{}
	for number, e := range slices.Backward(events) {
		totals := &a.keyed[e.mode]
		if e.acknowledged {
			totals.acknowledged++
		}
		if log[number].status == delivery.Failed {
			totals.failed++
		}
		totals.duplicates += max(len(e.acceptedAt)-1, 0)
		for _, b := range checkKeyedOutcome(&e, log[number]) {
			a.addViolation(b, describe(number))
		}
		successor, hasOne := earliest[key{e.mode, e.key}]
		if hasOne && modes[e.mode].ordered {
			switch accepted := events[successor].firstAcceptance; {
			case e.firstAcceptance > accepted:
				a.addViolation(outOfOrder, describe(number)+" after "+describe(successor))
				totals.outOfOrder++
			case e.firstOffer > accepted:
				a.addViolation(overtaken, describe(number)+" after "+describe(successor))
				totals.outOfOrder++
			}
		}
		if e.firstAcceptance > 0 && (!hasOne || e.firstAcceptance < events[successor].firstAcceptance) {
			earliest[key{e.mode, e.key}] = number
		}
	}
}

func checkKeyedOutcome(e *keyedEvent, log logRow) (found []violation) {
	if !e.acknowledged && log.deliveries == 0 && e.offers == 0 {
		return nil
	}
	want := delivery.Failed
	if e.firstAcceptance > 0 {
		want = delivery.Delivered
	}
	return outcomeViolations(e.completed(), log, log.deliveries == 1 && log.status == want)
}
