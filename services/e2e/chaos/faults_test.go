//go:build chaos && linux

package chaos

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/e2e/server"
)

const (
	// freezeTime is longer than the consumers' session timeout and the request timeout.
	freezeTime = 12 * time.Second
	// hangTime is long enough that repeating everything sent after a hanging request would exceed the allowed duplicates.
	hangTime   = 6 * time.Second
	outageTime = 3 * time.Second
)

// allowance is how many duplicates a round may cause.
type allowance int

const (
	noDuplicates allowance = iota
	// crashDuplicates allows the requests in flight, and those of the preceding crashTraffic.
	crashDuplicates
	anyDuplicates
)

// round is a set of overlapping faults. At most one of them can repeat first attempts, so each duplicate has one cause.
type round struct {
	name   string
	faults int
	allows allowance
	// inject returns when the faults have ended.
	inject func(*run)
	// checksIsolation means that no healthy endpoint's event may wait longer than neighbourLimit.
	checksIsolation bool
}

var allRounds = []round{
	killing(sender, projector),
	killing(fanout, retrier, api),
	noisy(killing(fanout)),
	freezing(sender, projector),
	freezing(fanout, retrier, api),
	noisy(round{name: "SIGTERM each service", faults: len(services), inject: (*run).restartAll}),
	{name: "scale senders 1-4-1", faults: 1, inject: (*run).scaleSenders},
	{name: "add partitions", faults: 1, inject: (*run).addPartitions},
	{name: "kill -9 the leading broker", faults: 1, allows: anyDuplicates, inject: (*run).killLeader},
	{name: "Redis down, back empty", faults: 1, inject: (*run).emptyRedis},
	{name: "PostgreSQL down", faults: 1, inject: func(r *run) { outage(r.back.postgres) }},
	{name: "cut connections", faults: 1, allows: anyDuplicates, inject: (*run).cutLinks},
	{name: "delay connections", faults: 1, inject: (*run).delayLinks},
	noisy(noFault),
	blips,
	networkOutage,
	registryOutage,
}

var (
	blips         = round{name: "blips: 502, refused", faults: 2, inject: (*run).blip, checksIsolation: true}
	networkOutage = round{name: "network outage", faults: 1, inject: (*run).cutReceivers}

	clickHouseOutage = round{name: "ClickHouse down", faults: 1, inject: (*run).killClickHouse}
)

// chooseRounds returns the rounds that fit the engine and whose names match.
func chooseRounds(t *testing.T, pattern string, onClickHouse bool) []round {
	wanted, err := regexp.Compile(pattern)
	require.NoError(t, err, "-only")
	chosen := slices.Clone(allRounds)
	if onClickHouse {
		chosen = append(chosen, clickHouseOutage)
	}
	chosen = slices.DeleteFunc(chosen, func(r round) bool { return !wanted.MatchString(r.name) })
	require.NotEmpty(t, chosen, "-only matches no round")
	return chosen
}

func countFaults(rounds []round) (faults int) {
	for _, r := range rounds {
		faults += r.faults
	}
	return faults
}

// shuffleRounds returns rounds with at least this many faults. No round repeats before all have run once.
func shuffleRounds(random *rand.Rand, chosen []round, faults int) (rounds []round) {
	for faults > 0 {
		for _, i := range random.Perm(len(chosen)) {
			if faults > 0 {
				rounds, faults = append(rounds, chosen[i]), faults-chosen[i].faults
			}
		}
	}
	return rounds
}

func named(fault string, victims []service) string {
	return fault + " " + strings.Trim(fmt.Sprint(victims), "[]")
}

func killing(victims ...service) round {
	return round{name: named("kill -9", victims), faults: len(victims), allows: crashDuplicates, inject: func(r *run) {
		if slices.Contains(victims, sender) || slices.Contains(victims, dev) {
			r.receivers.gate.Lock()
			defer r.receivers.gate.Unlock()
			r.burst(hanging, 2*kinds[hanging].endpoints)
			time.Sleep(hangTime)
			require.Positive(r.t, r.receivers.hung.Load(), "no request hangs")
			r.markFaultStart()
		}
		if slices.Contains(victims, dev) {
			r.forgetRetryAfter()
		}
		for _, s := range victims {
			r.fleet.take(s, r.random.IntN(len(r.fleet.replicas[s]))).Kill()
		}
		for _, s := range victims {
			r.fleet.add(s)
		}
	}}
}

func freezing(victims ...service) round {
	return round{name: named("SIGSTOP", victims), faults: len(victims), allows: anyDuplicates, inject: func(r *run) {
		var frozen []*rig.Process
		for _, s := range victims {
			p := r.fleet.replicas[s][r.random.IntN(len(r.fleet.replicas[s]))]
			p.Signal(syscall.SIGSTOP)
			frozen = append(frozen, p)
		}
		time.Sleep(freezeTime)
		for _, p := range frozen {
			p.Signal(syscall.SIGCONT)
		}
	}}
}

func (r *run) restartAll() {
	for range 2 {
		for _, s := range services {
			r.fleet.scale(s, 1)
			r.fleet.scale(s, 2)
		}
		time.Sleep(time.Second)
	}
}

func (r *run) scaleSenders() {
	for _, replicas := range []int{1, 4, 1} {
		r.fleet.scale(sender, replicas)
		// Long enough for the new owners to take up work.
		time.Sleep(outageTime)
	}
	r.fleet.scale(sender, 2)
}

func (r *run) addPartitions() {
	added, err := r.admin.CreatePartitions(r.t.Context(), 1,
		prefix.Events(), prefix.Overflow(), prefix.Deliveries(), prefix.Log(), prefix.Retry(2, retryDelay), prefix.Retry(3, retryDelay))
	require.NoError(r.t, err)
	require.NoError(r.t, added.Error())
	// The fault is not over before producers have seen the partitions.
	r.kafka.ForceMetadataRefresh()
	time.Sleep(time.Second)
}

func (r *run) killLeader() {
	leader := rig.Until(r.t, "all replicas to be in sync", func() (int32, bool) {
		listed, err := r.admin.ListTopics(r.t.Context(), prefix.Deliveries())
		first := listed[prefix.Deliveries()].Partitions[0]
		return first.Leader, err == nil && first.Leader >= 0 && len(first.ISR) == len(r.back.brokers)
	})
	broker := r.back.brokers[leader]
	broker.Crash()
	if len(r.back.brokers) > 1 {
		rig.Until(r.t, "another broker to lead", func() (int32, bool) {
			listed, err := r.admin.ListTopics(r.t.Context(), prefix.Deliveries())
			now := listed[prefix.Deliveries()].Partitions[0].Leader
			return now, err == nil && now >= 0 && now != leader
		})
	}
	broker.Start()
	broker.Await()
}

func (r *run) emptyRedis() {
	r.forgetRetryAfter()
	outage(r.back.redis)
}

// killClickHouse starts the server again only after new events have been delivered without it.
func (r *run) killClickHouse() {
	r.back.clickHouse.Crash()
	time.Sleep(outageTime)
	ctx, cancel := context.WithTimeout(r.t.Context(), waitTimeout)
	defer cancel()
	from := r.recorder.size()
	r.burst(healthy, 2*kinds[healthy].endpoints)
	r.burst(flaky, kinds[flaky].endpoints)
	assert.True(r.t, r.awaitCompleted(ctx, from, r.recorder.size(), fastKinds...), "deliveries stopped while ClickHouse was down")
	assert.True(r.t, eventually(ctx, r.apisRespond), "the API stopped while ClickHouse was down")
	r.back.clickHouse.Start()
	r.back.clickHouse.Await()
}

func outage(s *server.Process) {
	s.Crash()
	time.Sleep(outageTime)
	s.Start()
	s.Await()
}

// cutLinks cuts one backend at a time. Losing Kafka can leave a duplicate retry record, and only Redis stops it from being sent.
func (r *run) cutLinks() {
	for _, link := range r.back.links() {
		for _, proxy := range link {
			proxy.Stop()
		}
		time.Sleep(outageTime / 2)
		for _, proxy := range link {
			require.NoError(r.t, proxy.Start())
		}
	}
}

func (r *run) delayLinks() {
	proxies := slices.Concat(r.back.links()...)
	for _, proxy := range proxies {
		_, err := proxy.Toxics.AddToxicJson(strings.NewReader(`{"type": "latency", "attributes": {"latency": 300, "jitter": 200}}`))
		require.NoError(r.t, err)
	}
	time.Sleep(outageTime)
	for _, proxy := range proxies {
		proxy.Toxics.ResetToxics(r.t.Context())
	}
}
