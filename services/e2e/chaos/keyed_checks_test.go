//go:build chaos && linux

package chaos

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// eachKeyedCheckCanFail offers three events to a receiver in made-up requests. They have one key, unless the case says otherwise.
func eachKeyedCheckCanFail(t *testing.T) {
	const ok, failed, pending = delivery.Delivered, delivery.Failed, delivery.Pending
	for name, c := range map[string]struct {
		mode     mode
		keys     [3]int
		fates    [3]fate
		requests [][]int
		log      [3]delivery.Status
		want     []violation
	}{
		"in order":                {requests: [][]int{{0}, {1}, {2}}},
		"a late duplicate":        {requests: [][]int{{0}, {1}, {0}, {2}}},
		"swapped":                 {requests: [][]int{{0}, {2}, {1}}, want: []violation{outOfOrder}},
		"swapped, then repeated":  {requests: [][]int{{1}, {0}, {1}, {2}}, want: []violation{outOfOrder}},
		"other keys pass":         {keys: [3]int{0, 1, 0}, requests: [][]int{{1}, {0}, {2}}},
		"a retry is waited for":   {fates: [3]fate{refusedOnce}, requests: [][]int{{0}, {0}, {1}, {2}}},
		"a retry is passed":       {fates: [3]fate{refusedOnce}, requests: [][]int{{0}, {1}, {0}, {2}}, want: []violation{outOfOrder}},
		"a failure frees its key": {fates: [3]fate{1: rejected}, requests: [][]int{{0}, {1}, {2}}, log: [3]delivery.Status{1: failed}},
		"passed over a failure":   {fates: [3]fate{1: rejected}, requests: [][]int{{1}, {2}, {0}}, log: [3]delivery.Status{1: failed}, want: []violation{outOfOrder}},
		"passed before its turn":  {fates: [3]fate{1: rejected}, requests: [][]int{{0}, {2}, {1}}, log: [3]delivery.Status{1: failed}, want: []violation{overtaken}},
		"swapped in a batch":      {mode: batchedInOrder, requests: [][]int{{0, 2, 1}}, want: []violation{outOfOrder}},
		"no order was asked for":  {mode: batched, requests: [][]int{{2, 1}, {0}}},
		"failed by a neighbour":   {mode: batched, fates: [3]fate{rejected}, requests: [][]int{{0, 1}, {2}}, log: [3]delivery.Status{failed, failed}, want: []violation{lost}},
		"a lease is never redone": {mode: pulled, fates: [3]fate{refusedOnce}, requests: [][]int{{0}, {1}, {2}}, log: [3]delivery.Status{pending}, want: []violation{lost, leftPending}},
		"logged as failed":        {requests: [][]int{{0}, {1}, {2}}, log: [3]delivery.Status{failed}, want: []violation{disagreeing}},
	} {
		l, log := &ledger{now: func() moment { return 0 }}, make([]logRow, len(c.fates))
		for number, f := range c.fates {
			l.acknowledge(l.add(c.mode, c.keys[number], f))
			log[number] = row(cmp.Or(c.log[number], ok), 1)
		}
		for _, numbers := range c.requests {
			l.offer(c.mode, numbers)
		}
		a := newAudit(nil, nil, 0)
		a.checkKeyed(l.events, log)
		assert.ElementsMatch(t, c.want, slices.Collect(maps.Keys(a.counts)), name)
	}
}
