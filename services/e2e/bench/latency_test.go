//go:build linux

package bench

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// lowRate is the events a second at which latency is measured.
const lowRate = 100

func eventsIn(span time.Duration, rate int) int { return int(span.Seconds() * float64(rate)) }

// steady is the cost and the latency of events that come at lowRate.
type steady struct {
	cost
	p50, p99 time.Duration
}

func (s *testbed) steady(to group, via publisher) steady {
	s.b.Helper()
	// What an earlier flood left to do, such as collecting garbage, is no part of it.
	s.deliver(s.flow(to, eventsIn(scaledTime(5*time.Second), lowRate)), via, lowRate)
	f := s.flow(to, eventsIn(scaledTime(15*time.Second), lowRate))
	spent := s.measure(f, func() { s.deliver(f, via, lowRate) })
	return steady{spent, percentile(f.latencies(), 50), percentile(f.latencies(), 99)}
}

func (s steady) latency() string { return fmt.Sprintf("p50 %s, p99 %s", millis(s.p50), millis(s.p99)) }

func BenchmarkLatency(b *testing.B) {
	run := func(name, what string, via publisher) {
		b.Run(name, func(b *testing.B) {
			s := newTestbed(b, baseline{})
			to := s.create(healthy(endpoints))
			s.warmUp(to, via)
			run := s.steady(to, via)
			results.add(row{
				what: fmt.Sprintf("Publish to arrival at %d events/s, %s", lowRate, what), figure: run.latency(),
				target: "p50 at most 8 ms, p99 at most 25 ms", met: run.p50 <= 8*time.Millisecond && run.p99 <= 25*time.Millisecond,
			})
			results.add(row{what: fmt.Sprintf("CPU per delivery at %d events/s, %s", lowRate, what), figure: run.cpu()})
		})
	}
	run("Kafka", "from Kafka", viaKafka)
	run("HTTP", "over HTTP", viaHTTP)
}

// retrySpan is how long the first attempts take. They are paced, because
// retries come due as fast as they failed, and a flood of them would only queue.
func retrySpan() time.Duration { return scaledTime(40 * time.Second) }

// retryDelay lets the last first attempt fail before the first retry is due.
func retryDelay() time.Duration { return retrySpan() + 2*time.Second }

func BenchmarkRetries(b *testing.B) {
	s := newTestbed(b, baseline{})
	s.warmUp(s.create(healthy(endpoints)), viaKafka)
	to := s.create(group{name: "failing", tenants: endpoints, fanOut: 1, behaviour: failsFirst, profile: "later"})
	defer s.profile()()
	f := s.flow(to, scaled(100_000))
	s.deliver(f, viaKafka, max(len(f.sent)/int(retrySpan().Seconds()), 1))

	late := make([]time.Duration, len(f.arrived))
	firstRetry := time.Since(epoch)
	for i := range late {
		late[i] = f.arrived[i].get() - f.refused[i].get() - retryDelay()
		firstRetry = min(firstRetry, f.arrived[i].get())
	}
	waiting := 0
	for i := range f.refused {
		if f.refused[i].get() < firstRetry {
			waiting++
		}
	}
	earliest, p99 := slices.Min(late), percentile(late, 99)
	results.add(row{
		what:   fmt.Sprintf("Retries with %d waiting", waiting),
		figure: fmt.Sprintf("late by at least %s, p99 %s", millis(earliest), millis(p99)),
		target: "never early; p99 under 250 ms late", met: earliest >= 0 && p99 < 250*time.Millisecond,
	})
}

func BenchmarkLogDelay(b *testing.B) {
	const probes = 60
	s := newTestbed(b, baseline{})
	to := s.create(healthy(endpoints))
	s.warmUp(to, viaKafka)
	rate := max(int(s.flood(to, viaKafka, scaled(50_000)).sustained()/2), 1)
	defer s.profile()() // It replaces the flood's.

	var probing errgroup.Group
	var mu sync.Mutex
	var delays []time.Duration
	f := s.flow(to, eventsIn(scaledTime(15*time.Second), rate))
	f.onArrival = func(event int, deliveryID []byte) {
		if event%max(len(f.sent)/probes, 1) != 0 {
			return
		}
		path := "/v1/tenants/" + to.tenant(event) + "/deliveries/" + string(deliveryID)
		arrived := time.Now()
		probing.Go(func() error {
			err := s.awaitDelivered(path)
			mu.Lock()
			defer mu.Unlock()
			delays = append(delays, time.Since(arrived))
			return err
		})
	}
	s.deliver(f, viaKafka, rate)
	require.NoError(b, probing.Wait())
	results.add(row{
		what:   fmt.Sprintf("A result shows in the log, at half of full load (%d/s)", rate),
		figure: fmt.Sprintf("p50 %s, worst of %d %s", millis(percentile(delays, 50)), len(delays), millis(slices.Max(delays))),
		target: "within 1 s", met: slices.Max(delays) <= time.Second,
	})
}

func (s *testbed) awaitDelivered(path string) error {
	for deadline := time.Now().Add(rig.Timeout); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		response, err := s.call(http.MethodGet, path, "")
		if err != nil || strings.Contains(response.Body, `"status":"delivered"`) {
			return err
		}
	}
	return fmt.Errorf("%s arrived, but the log does not say so", path)
}
