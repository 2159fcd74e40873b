//go:build chaos && linux

package chaos

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// checkCase is the made-up result of a run with one event and at most one round.
type checkCase struct {
	kind      kind
	published moment
	requests  []request
	exposure  *exposure
	log       logRow
	history   []roundResult
	holds     []hold
	want      []violation
}

func at(second moment, attempt int32) request {
	return request{at: second * time.Second, attempt: attempt}
}

func row(status delivery.Status, attempts int32) logRow {
	return logRow{deliveries: 1, status: status, attempts: attempts}
}

func during(allows allowance, recovered moment) []roundResult {
	return []roundResult{{round: round{allows: allows}, started: 10 * time.Second, ended: 11 * time.Second, recovered: recovered * time.Second}}
}

func TestEachCheckCanFail(t *testing.T) {
	eachKeyedCheckCanFail(t)
	cases := ownFaultCases()
	maps.Copy(cases, receiverCases())
	for name, c := range cases {
		a := newAudit(c.history, c.holds, 0)
		a.check([]entry{{kind: c.kind, acknowledged: true, published: c.published, requests: c.requests, exposure: c.exposure}}, []logRow{c.log})
		assert.ElementsMatch(t, c.want, slices.Collect(maps.Keys(a.counts)), name)
	}

	a := newAudit(nil, nil, 0)
	a.checkEndpoint(healthy, "disabled", 0)
	a.checkEndpoint(disabled, "enabled", 0)
	a.checkEndpoint(slow, "enabled", 1)
	a.checkDeadLetters(2)
	assert.Equal(t, map[violation]int{wronglyDisabled: 1, reenabled: 1, leftParked: 1, deadLettered: 2}, a.counts)

	l := &recorder{}
	number, _ := l.addEvent(healthy)
	l.receive(number, at(0, 1), func(*entry) bool { return false })
	l.receive(number+1, at(0, 1), func(*entry) bool { return true })
	_, _, strays := l.snapshot()
	assert.Equal(t, 2, strays)
}

func ownFaultCases() map[string]checkCase {
	once, done := []request{at(9, 1)}, row(delivery.Delivered, 1)
	stalled := during(noDuplicates, 12)
	stalled[0].stalled = true
	return map[string]checkCase{
		"all wait for Avro": {requests: once, log: done, history: stalled, want: []violation{heldByRegistry}},
		"all is well":       {requests: once, log: done},
		"a crash repeats":   {requests: []request{at(9, 1), at(20, 1)}, log: done, history: during(crashDuplicates, 21)},
		"never sent":        {log: row(delivery.Pending, 0), want: []violation{lost, leftPending}},
		"never logged":      {requests: once, want: []violation{unlogged}},
		"logged as failed":  {requests: once, log: row(delivery.Failed, 1), want: []violation{disagreeing}},
		"a restart repeats": {requests: []request{at(9, 1), at(12, 1)}, log: done, history: during(noDuplicates, 13), want: []violation{overAllowance}},
		"old work repeated": {requests: []request{at(5, 1), at(20, 1)}, log: done, history: during(crashDuplicates, 21), want: []violation{overAllowance}},
		"repeated unasked":  {requests: []request{at(1, 1), at(2, 1)}, log: done, want: []violation{unexplained}},
		"a fork":            {kind: flaky, requests: []request{at(9, 1), at(20, 1), at(22, 2), at(23, 2)}, log: row(delivery.Delivered, 2), history: during(anyDuplicates, 21), want: []violation{forked}},
		"a fourth attempt":  {kind: dead, requests: []request{at(1, 1), at(2, 2), at(3, 3), at(4, 4)}, log: row(delivery.Failed, 4), want: []violation{overSchedule}},
		"no delay":          {kind: flaky, requests: []request{at(1, 1), at(1, 2)}, log: row(delivery.Delivered, 2), want: []violation{early}},
		"a needless retry":  {requests: []request{at(1, 1), at(2, 2)}, log: row(delivery.Delivered, 2), want: []violation{wasted}},
		"sent when off":     {kind: disabled, requests: once, log: row(delivery.Failed, 1), want: []violation{reenabled}},
		"a late recovery":   {requests: once, log: done, history: during(noDuplicates, 27), want: []violation{slowRecovery}},
	}
}

// receiverCases are about blips, network outages, noisy tenants and holds.
func receiverCases() map[string]checkCase {
	rejected := request{at: 10 * time.Second, attempt: 1, rejected: true}
	outage, oneAttempt := during(noDuplicates, 12), &exposure{attempts: 1}
	unreported, noise := during(noDuplicates, 12), during(noDuplicates, 12)
	unreported[0].unnoticed, noise[0].checksIsolation = true, true
	holding := func(k kind) []hold { return []hold{{kind: k, from: 10 * time.Second, to: 20 * time.Second}} }
	justAfter := []request{{at: 10*time.Second + holdTolerance/2, attempt: 1}}
	first, second := row(delivery.Delivered, 1), row(delivery.Delivered, 2)
	return map[string]checkCase{
		"a blip is outlived":   {kind: busy, requests: []request{rejected, at(12, 2)}, log: second},
		"a blip is the end":    {kind: busy, requests: []request{rejected}, log: row(delivery.Failed, 1), want: []violation{lost, disagreeing}},
		"refused at the onset": {requests: []request{at(12, 2)}, log: second, history: outage, exposure: oneAttempt},
		"refused later":        {requests: []request{at(12, 2)}, log: second, history: outage, want: []violation{wasted}},
		"refused twice":        {requests: []request{at(12, 3)}, log: row(delivery.Delivered, 3), history: outage, exposure: oneAttempt, want: []violation{wasted}},
		"dead, refused once":   {kind: dead, requests: []request{at(8, 1), at(9, 2)}, log: row(delivery.Failed, 3), history: outage, exposure: oneAttempt},
		"dead, given up early": {kind: dead, requests: []request{at(8, 1), at(9, 2)}, log: row(delivery.Failed, 2), history: outage, exposure: oneAttempt, want: []violation{disagreeing}},
		"no alert":             {requests: []request{at(9, 1)}, log: first, history: unreported, want: []violation{unnoticed}},
		"a quiet neighbour":    {published: 10 * time.Second, requests: []request{at(14, 1)}, log: first, history: noise},
		"a noisy neighbour":    {published: 10 * time.Second, requests: []request{at(16, 1)}, log: first, history: noise, want: []violation{delayedByNeighbour}},
		"under way at a pause": {kind: pausing, requests: justAfter, log: first, holds: holding(pausing)},
		"new in a pause":       {kind: pausing, published: 10*time.Second + 1, requests: justAfter, log: first, holds: holding(pausing), want: []violation{duringPause}},
		"sent in a pause":      {kind: pausing, requests: []request{at(15, 1)}, log: first, holds: holding(pausing), want: []violation{duringPause}},
		"sent when asked":      {kind: throttling, requests: []request{rejected, at(20, 2)}, log: second, holds: holding(throttling)},
		"sent before that":     {kind: throttling, requests: []request{rejected, at(19, 2)}, log: second, holds: holding(throttling), want: []violation{beforeRetryAfter}},
	}
}
