//go:build linux

package bench

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// neighbour is one tenant's load, while healthy tenants get events at lowRate.
type neighbour struct {
	to       group
	payloads []payload
	events   int
	// span is how long the others are watched.
	span time.Duration
}

// neighbourResult is what the load did to the others, and to the system.
type neighbourResult struct {
	*testbed
	load      *flow
	latencies []time.Duration
	// mostParked is the most deliveries that were seen in SQL at once.
	mostParked int
}

func (n neighbour) run(b *testing.B) neighbourResult {
	s := newTestbed(b, baseline{})
	s.create(n.to)
	s.warmUp(s.create(healthy(endpoints)), viaKafka)
	others := s.flow(healthy(endpoints), eventsIn(n.span, lowRate))
	result := neighbourResult{testbed: s, load: s.receiver.expect(n.to, n.events, n.payloads)}

	defer s.profile()()
	var publishing errgroup.Group
	publishing.Go(func() error { return viaKafka(s, result.load, unlimitedRate) })
	publishing.Go(func() error { return viaKafka(s, others, lowRate) })
	for end := time.Now().Add(n.span); time.Now().Before(end); time.Sleep(time.Second) {
		result.mostParked = max(result.mostParked, s.parked())
	}
	require.NoError(b, publishing.Wait())
	others.await(b)
	result.latencies = others.latencies()
	return result
}

// awaitLoad returns how long after its first event the load had all arrived.
func (n neighbourResult) awaitLoad() time.Duration {
	n.load.await(n.b)
	var last time.Duration
	for i := range n.load.arrived {
		last = max(last, n.load.arrived[i].get())
	}
	return (last - n.load.sent[0].get()).Round(100 * time.Millisecond)
}

func (s *testbed) parked() int {
	s.b.Helper()
	type status struct {
		Database struct {
			Parked int `json:"parked_deliveries"`
		} `json:"database"`
	}
	return rig.Decode[status](s.b, s.Call(s.b, "GET /v1/status", ""), http.StatusOK).Database.Parked
}

func (n neighbourResult) report(what string) {
	worst, took := slices.Max(n.latencies), n.awaitLoad()
	results.add(row{
		what:   "Others, while " + what,
		figure: fmt.Sprintf("worst %s, p99 %s; its own took %s; %s", millis(worst), millis(percentile(n.latencies, 99)), took, n.peaks()),
		target: "none later than 2 s", met: worst < 2*time.Second,
	})
}

// document is one payload of about this size, which compresses like real JSON.
func document(size int) []payload {
	random, data := rand.New(rand.NewPCG(1, 1)), []byte(`{"orders":[`)
	for len(data) < size-payloadBytes {
		data = append(append(data, rig.Order(random)...), ',')
	}
	return []payload{{Type: "order.exported", Data: append(data[:len(data)-1], "]}"...)}}
}

func wideGroup() group {
	return group{name: "wide", tenants: 1, fanOut: scaled(1000), profile: "localoy"}
}

var wideLoads = []struct {
	name, what   string
	events, size int
}{{"1x1MB", "one event of 1 MB", 1, 1_000_000}, {"10x200KB", "ten events of 200 KB", 10, 200_000}}

func BenchmarkWideTenant(b *testing.B) {
	for _, load := range wideLoads {
		b.Run(load.name, func(b *testing.B) {
			n := neighbour{to: wideGroup(), payloads: document(load.size), events: load.events, span: scaledTime(10 * time.Second)}
			n.run(b).report(fmt.Sprintf("a tenant with %d endpoints publishes %s", n.to.fanOut, load.what))
		})
	}
}

func BenchmarkWideTenantPaused(b *testing.B) {
	for _, load := range wideLoads {
		b.Run(load.name, func(b *testing.B) {
			n := neighbour{to: wideGroup(), payloads: document(load.size), events: load.events, span: scaledTime(10 * time.Second)}
			n.to.paused = true
			result := n.run(b)
			result.awaitLog()
			require.Equal(b, n.events*n.to.fanOut, rig.Until(b, "all to be parked", func() (int, bool) {
				parked := result.parked()
				return parked, parked >= n.events*n.to.fanOut
			}))
			worst := slices.Max(result.latencies)
			results.add(row{
				what:   fmt.Sprintf("A tenant with %d paused endpoints publishes %s", n.to.fanOut, load.what),
				figure: fmt.Sprintf("%s; others' worst %s", result.peaks(), millis(worst)),
				target: "under 700 MiB in all; none later than 2 s", met: result.totalRSS() < 700<<20 && worst < 2*time.Second,
			})
		})
	}
}

// costlyFilters is two events of 100 KB for endpoints whose filters do nearly all the work that a filter may.
func costlyFilters() neighbour {
	data := []byte(`{"numbers":[1`)
	for len(data) < 100_000 {
		data = append(data, ",1000"...)
	}
	to := group{name: "filtered", tenants: 1, fanOut: scaled(300), profile: "localoy"}
	to.filter = func(endpoint int) string { return "data.numbers.all(n, n != -" + strconv.Itoa(endpoint+1) + ")" }
	return neighbour{to: to, payloads: []payload{{Type: "numbers.drawn", Data: append(data, "]}"...)}}, events: 2, span: scaledTime(10 * time.Second)}
}

func BenchmarkCostlyFilters(b *testing.B) {
	n := costlyFilters()
	n.run(b).report(fmt.Sprintf("a tenant with %d costly filters publishes two events of 100 KB", n.to.fanOut))
}

func BenchmarkStopAmidCostlyFilters(b *testing.B) {
	const drain = 10 * time.Second
	n := costlyFilters()
	s := newTestbed(b, baseline{}, "--drain-timeout="+drain.String())
	load := s.receiver.expect(s.create(n.to), 10, n.payloads)
	require.NoError(b, viaKafka(s, load, unlimitedRate))
	rig.Until(b, "the first delivery", func() (int64, bool) { return load.unique.Load(), load.unique.Load() > 0 })

	began := time.Now()
	s.Stop()
	took, arrived := time.Since(began), load.unique.Load()
	s.StartAgain()
	if embedded {
		s.admin = kadm.NewClient(s.Client(b)) // The broker has a new port.
	}
	load.await(b)
	s.awaitLog()
	results.add(row{
		what:   fmt.Sprintf("SIGTERM while ten events of 100 KB meet %d costly filters", n.to.fanOut),
		figure: fmt.Sprintf("stopped in %s, after %d of %d deliveries; %d duplicates", millis(took), arrived, len(load.arrived), load.duplicates.Load()),
		target: "within the drain of 10 s; no duplicates", met: took < drain && load.duplicates.Load() == 0,
	})
}

func BenchmarkDump(b *testing.B) {
	n := neighbour{
		to: group{name: "dumping", tenants: 1, fanOut: 1, profile: "localoy"}, payloads: orders(),
		events: scaled(300_000), span: scaledTime(30 * time.Second),
	}
	result := n.run(b)
	left, published := result.load.missing(), result.load.sent[n.events-1].get()-result.load.sent[0].get()
	worst, settled, took := slices.Max(result.latencies), percentile(result.latencies[len(result.latencies)/2:], 99), result.awaitLoad()
	results.add(row{
		what: fmt.Sprintf("Others, while a tenant dumps %d events for one fast endpoint", n.events),
		figure: fmt.Sprintf("published in %s; worst %s; p99 %s from %s to %s, when %d were left; at most %d parked; its own took %s; %s",
			published.Round(100*time.Millisecond), millis(worst), millis(settled), n.span/2, n.span, left, result.mostParked, took, result.peaks()),
		target: "none later than 5 s; then p99 under 200 ms; under 1% parked",
		met:    worst < 5*time.Second && settled < 200*time.Millisecond && result.mostParked < n.events/100,
	})
}
