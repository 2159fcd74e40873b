package diagnosis_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
)

const day = 24 * time.Hour

var now = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func ago(d time.Duration) time.Time { return now.Add(-d) }

func TestEachStateOfAnEndpointHasItsProblem(t *testing.T) {
	disabled := func(reason endpoint.DisabledReason, age time.Duration) health.State {
		return health.State{DisabledState: endpoint.DisabledState{DisabledReason: reason, DisabledAt: ago(age)}}
	}
	failing := func(failures int, age time.Duration) health.State {
		return health.State{Failures: failures, FailingSince: ago(age)}
	}
	waiting := func(age time.Duration) backlog.Summary { return backlog.Summary{Count: 7, Since: ago(age)} }
	paused := func(age time.Duration) *endpoint.Endpoint { return &endpoint.Endpoint{PausedAt: ago(age)} }
	type outcome struct {
		kind      Kind
		reason    Reason
		fault     Fault
		attention bool
		age       time.Duration
	}
	for name, c := range map[string]struct {
		facts Facts
		want  outcome
	}{
		"healthy":              {},
		"just disabled":        {Facts{Health: disabled(endpoint.TooManyFailures, time.Hour)}, outcome{Disabled, "too_many_failures", Partner, true, time.Hour}},
		"abandoned":            {Facts{Health: disabled(endpoint.DisablingStatus, 2*day)}, outcome{Disabled, "disabling_status", Partner, false, 2 * day}},
		"switched off by hand": {Facts{Health: disabled(endpoint.Manual, time.Second)}, outcome{Disabled, "manual", Nobody, false, time.Second}},
		"suspended":            {Facts{Health: disabled(endpoint.Suspended, day)}, outcome{Disabled, "suspended", Nobody, false, day}},
		"paused briefly":       {Facts{Endpoint: paused(time.Minute), Backlog: waiting(time.Minute)}, outcome{Paused, "paused", Nobody, false, time.Minute}},
		"paused and forgotten": {Facts{Endpoint: paused(2 * time.Hour), Backlog: waiting(time.Hour)}, outcome{Paused, "paused", Unclear, true, 2 * time.Hour}},
		"paused long ago":      {Facts{Endpoint: paused(9 * day), Backlog: waiting(day)}, outcome{Paused, "paused", Nobody, false, 9 * day}},

		"one stray failure":    {Facts{Health: failing(1, time.Second)}, outcome{}},
		"a failure that stays": {Facts{Health: failing(1, time.Hour)}, outcome{Failing, AttemptsFail, Partner, true, time.Hour}},
		"failing for days":     {Facts{Health: failing(90, 3*day), FailedAt: now}, outcome{Failing, AttemptsFail, Partner, true, 3 * day}},
		"idle since failing":   {Facts{Health: failing(3, 9*day), FailedAt: ago(9 * day)}, outcome{Failing, AttemptsFail, Partner, false, 9 * day}},
		"in its grace period":  {Facts{Health: failing(3, time.Second), InGrace: true}, outcome{Held, "endpoint_failing", Partner, true, time.Second}},
		"Retry-After": {
			Facts{Health: health.State{RetryAfterEnd: now.Add(time.Hour)}, Backlog: waiting(time.Second)}, outcome{Held, "retry_after", Partner, true, time.Second},
		},
		"our outage, while it was failing": {
			Facts{Health: failing(5, time.Hour), Backlog: waiting(time.Second), Wait: health.WaitOutage}, outcome{Held, "network_outage", Ours, true, time.Second},
		},
		"no slots": {Facts{Backlog: waiting(time.Hour), Wait: health.WaitSlots}, outcome{Held, "short_of_slots", Ours, true, time.Hour}},

		"a burst":            {Facts{Backlog: waiting(time.Second), Wait: health.WaitRateLimit}, outcome{}},
		"slow":               {Facts{Backlog: waiting(time.Minute), Wait: health.WaitConcurrency}, outcome{BackedUp, "max_concurrency", Partner, true, time.Minute}},
		"a stuck key":        {Facts{Backlog: waiting(time.Hour), Wait: health.WaitOrder}, outcome{BackedUp, "ordering", Partner, true, time.Hour}},
		"between two pulls":  {Facts{Backlog: waiting(2 * time.Minute), Wait: health.WaitPull}, outcome{}},
		"a stopped consumer": {Facts{Backlog: waiting(time.Hour), Wait: health.WaitPull}, outcome{BackedUp, "awaiting_pull", Partner, true, time.Hour}},

		"a filter that always fails": {Facts{Unsent: Unsent{Reason: delivery.FilterError, At: now}}, outcome{ExpressionError, FilterError, Partner, true, 0}},
		"one that seldom fails":      {Facts{Unsent: Unsent{delivery.FilterError, now, ago(time.Second)}}, outcome{}},
		"one that was edited since":  {Facts{Endpoint: &endpoint.Endpoint{UpdatedAt: now}, Unsent: Unsent{Reason: delivery.FilterError, At: ago(time.Second)}}, outcome{}},
		"a conversion":               {Facts{Unsent: Unsent{delivery.ConversionError, now, ago(time.Hour)}}, outcome{ExpressionError, ConversionError, Ours, true, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			if c.facts.Endpoint == nil {
				c.facts.Endpoint = &endpoint.Endpoint{}
			}
			var got outcome
			if p, found := Examine(c.facts, now); found {
				got = outcome{p.Kind, p.Reason, p.Fault, p.NeedsAttention, now.Sub(p.Since)}
				assert.NotEmpty(t, p.Cause())
				assert.NotEmpty(t, p.Remedy())
			}
			assert.Equal(t, c.want, got)
		})
	}
}

func TestTheWorstComeFirst(t *testing.T) {
	ranked := []Problem{
		{Tenant: "a", Kind: Held, Fault: Ours, NeedsAttention: true},
		{Tenant: "b", Kind: Disabled, Fault: Partner, NeedsAttention: true, Since: now},
		{Tenant: "c", Kind: Disabled, Fault: Partner, NeedsAttention: true, Since: ago(time.Hour)},
		{Tenant: "c", Kind: Failing, Fault: Partner, NeedsAttention: true, Since: ago(time.Hour)},
		{Tenant: "d", Kind: Failing, Fault: Partner, NeedsAttention: true, Since: now},
		{Tenant: "d", Kind: BackedUp, Fault: Partner, NeedsAttention: true, Waiting: 900},
		{Tenant: "d", Kind: BackedUp, Fault: Partner, NeedsAttention: true, Waiting: 5},
		{Tenant: "b", Kind: Paused, Fault: Nobody, Since: now},
		{Tenant: "e", Kind: Disabled, Fault: Nobody, Since: ago(90 * day)},
	}
	shuffled := slices.Clone(ranked)
	rand.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	Rank(shuffled)
	assert.Equal(t, ranked, shuffled)

	assert.Equal(t, []TenantProblems{
		{ranked[0], 1, 1, 0}, {ranked[2], 2, 2, 0}, {ranked[1], 2, 1, 0}, {ranked[4], 3, 3, 905}, {ranked[8], 1, 0, 0},
	}, ByTenant(ranked))
	assert.Equal(t, ranked[1:3], Filter{Kind: Disabled, NeedsAttention: true}.Select(ranked))
	assert.Equal(t, ranked[7:8], Filter{Tenant: "b", Fault: Nobody}.Select(ranked))
}
