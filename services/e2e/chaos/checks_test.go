//go:build chaos && linux

package chaos

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/internal/delivery"
)

// TestEachCheckCanFail reconciles made-up runs of one event and one round.
func TestEachCheckCanFail(t *testing.T) {
	at := func(second moment, attempt int32) request { return request{at: second * time.Second, attempt: attempt} }
	log := func(status delivery.Status, attempts int32) logged {
		return logged{deliveries: 1, status: status, attempts: attempts}
	}
	during := func(allows allowance, recovered moment) []episode {
		return []episode{{round: round{allows: allows}, struck: 10 * time.Second, ended: 11 * time.Second, recovered: recovered * time.Second}}
	}
	once, done := []request{at(9, 1)}, log(delivery.Delivered, 1)
	for name, c := range map[string]struct {
		kind     kind
		requests []request
		log      logged
		history  []episode
		want     []breach
	}{
		"all is well":       {healthy, once, done, nil, nil},
		"a crash repeats":   {healthy, []request{at(9, 1), at(20, 1)}, done, during(crashDuplicates, 21), nil},
		"never sent":        {healthy, nil, log(delivery.Pending, 0), nil, []breach{lost, leftPending}},
		"never logged":      {healthy, once, logged{}, nil, []breach{unlogged}},
		"logged as failed":  {healthy, once, log(delivery.Failed, 1), nil, []breach{disagreeing}},
		"a restart repeats": {healthy, []request{at(9, 1), at(12, 1)}, done, during(noDuplicates, 13), []breach{overAllowance}},
		"old work repeated": {healthy, []request{at(5, 1), at(20, 1)}, done, during(crashDuplicates, 21), []breach{overAllowance}},
		"repeated unasked":  {healthy, []request{at(1, 1), at(2, 1)}, done, nil, []breach{unexplained}},
		"a fork":            {flaky, []request{at(9, 1), at(20, 1), at(22, 2), at(23, 2)}, log(delivery.Delivered, 2), during(anyDuplicates, 21), []breach{forked}},
		"a fourth attempt":  {dead, []request{at(1, 1), at(2, 2), at(3, 3), at(4, 4)}, log(delivery.Failed, 4), nil, []breach{overSchedule}},
		"no delay":          {flaky, []request{at(1, 1), at(1, 2)}, log(delivery.Delivered, 2), nil, []breach{early}},
		"a needless retry":  {healthy, []request{at(1, 1), at(2, 2)}, log(delivery.Delivered, 2), nil, []breach{wasted}},
		"sent when off":     {disabled, once, log(delivery.Failed, 1), nil, []breach{switchedOn}},
		"a late recovery":   {healthy, once, done, during(noDuplicates, 27), []breach{slowRecovery}},
	} {
		a := newAudit(c.history, 0)
		a.check([]entry{{kind: c.kind, acknowledged: true, requests: c.requests}}, []logged{c.log})
		assert.ElementsMatch(t, c.want, slices.Collect(maps.Keys(a.counts)), name)
	}

	a := newAudit(nil, 0)
	a.checkEndpoint(healthy, "disabled", 0)
	a.checkEndpoint(disabled, "enabled", 0)
	a.checkEndpoint(slow, "enabled", 1)
	assert.Equal(t, map[breach]int{switchedOff: 1, switchedOn: 1, leftParked: 1}, a.counts)

	l := &ledger{}
	number := l.open(healthy)
	l.receive(number, 1, "dlv_1", func(kind) bool { return false })
	l.receive(number+1, 1, "dlv_2", func(kind) bool { return true })
	_, strays := l.snapshot()
	assert.Equal(t, 2, strays)
}
