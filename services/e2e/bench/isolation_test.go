//go:build linux

package bench

import (
	"fmt"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

// isolationCase sends a flow to slow or hanging endpoints, while healthy ones get events at lowRate.
type isolationCase struct {
	others, unhealthy group
	via               publisher
	events, rate      int
	span              time.Duration
}

// run returns the latencies of the healthy endpoints, in the order of their events.
// The unhealthy ones heal soon after span, so that a system without isolation finishes too.
func (d isolationCase) run(b *testing.B) []time.Duration {
	s := newTestbed(b, baseline{})
	s.create(d.unhealthy)
	s.warmUp(s.create(d.others), d.via)
	others, unhealthy := s.flow(d.others, eventsIn(d.span, lowRate)), s.flow(d.unhealthy, d.events)

	save := s.profile()
	var publishing errgroup.Group
	publishing.Go(func() error { return d.via(s, unhealthy, d.rate) })
	publishing.Go(func() error { return d.via(s, others, lowRate) })
	require.NoError(b, publishing.Wait())
	// Wait longer than any target, so that healing cannot make a missed target look met.
	for grace := time.Now().Add(3 * time.Second); others.missing() > 0 && time.Now().Before(grace); {
		time.Sleep(20 * time.Millisecond)
	}
	if stuck := others.missing(); stuck > 0 {
		results.note("%s: %d of the others' %d deliveries were still held up when the trouble was ended, so its figures are lower bounds.",
			b.Name(), stuck, len(others.arrived))
	}
	save()

	s.receiver.heal()
	others.await(b)
	unhealthy.await(b)
	return others.latencies()
}

func BenchmarkSlowBurst(b *testing.B) {
	d := isolationCase{
		others: healthy(endpoints), unhealthy: group{name: "slow", tenants: 1, fanOut: 1, behaviour: slow, profile: "localoy"},
		via: viaHTTP, events: scaled(5000), rate: unlimitedRate, span: scaledTime(15 * time.Second),
	}
	latencies := d.run(b)
	p99, first := percentile(latencies, 99), percentile(latencies[:lowRate], 99)
	results.add(row{
		what:   fmt.Sprintf("Others, while %d go to an endpoint that takes %s", d.events, slowResponse),
		figure: fmt.Sprintf("p99 %s; in the first second %s", millis(p99), millis(first)),
		target: "p99 under 100 ms, from the first second", met: max(p99, first) < 100*time.Millisecond,
	})
}

func BenchmarkTenHanging(b *testing.B) {
	settling := scaledTime(10 * time.Second)
	d := isolationCase{
		others: healthy(endpoints), unhealthy: hangingGroup(10),
		via: viaKafka, events: scaled(50_000), rate: unlimitedRate, span: 2 * settling,
	}
	latencies := d.run(b)
	worst, settled := slices.Max(latencies), percentile(latencies[eventsIn(settling, lowRate):], 99)
	results.add(row{
		what:   fmt.Sprintf("Others, while %d go to ten endpoints that hang", d.events),
		figure: fmt.Sprintf("worst %s; p99 %s after %s", millis(worst), millis(settled), settling),
		target: "none later than 2 s; p99 under 50 ms after 10 s", met: worst <= 2*time.Second && settled < 50*time.Millisecond,
	})
}

func BenchmarkThousandHanging(b *testing.B) {
	// An event every two seconds for each keeps 5,000 requests hanging, and more once retries begin.
	d := isolationCase{
		others: healthy(scaled(9000)), unhealthy: hangingGroup(scaled(1000)),
		via: viaKafka, rate: scaled(500), span: scaledTime(20 * time.Second),
	}
	d.events = eventsIn(d.span, d.rate)
	var files syscall.Rlimit
	require.NoError(b, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files))
	if need := uint64(d.events) + 2000; files.Max < need {
		results.note("%s was left out: it needs %d open files, and ulimit -Hn is %d.", b.Name(), need, files.Max)
		b.SkipNow()
	}
	p99 := percentile(d.run(b), 99)
	results.add(row{
		what:   fmt.Sprintf("Others, with %d of %d endpoints hanging on %d events/s", d.unhealthy.tenants, d.unhealthy.tenants+d.others.tenants, d.rate),
		figure: "p99 " + millis(p99), target: "p99 under 100 ms", met: p99 < 100*time.Millisecond,
	})
}

func hangingGroup(endpoints int) group {
	return group{name: "hanging", tenants: endpoints, fanOut: 1, behaviour: hanging, profile: "persistent"}
}
