//go:build linux

package bench

import (
	"flag"
	"fmt"
	"testing"
)

var release = flag.String("release", "", "absolute `path` of a release's binary, for BenchmarkAgainstRelease")

// scorecard is what one build costs in the scenarios that are compared with the release.
type scorecard struct {
	fromKafka, overHTTP cost
	steady              steady
}

func score(b *testing.B, base baseline, flags ...string) (card scorecard) {
	s := newTestbed(b, base, flags...)
	to := s.create(healthy(endpoints))
	s.warmUp(to, viaHTTP)
	// First, because the database tidies up for minutes after a flood.
	s.scenario = "Steady"
	card.steady = s.steady(to, viaHTTP)
	s.scenario = "OverHTTP"
	card.overHTTP = s.flood(to, viaHTTP, scaled(50_000))
	s.fill(to, viaKafka, scaled(30_000))
	s.scenario = "FromKafka"
	card.fromKafka = s.flood(to, viaKafka, scaled(100_000))
	return card
}

// BenchmarkAgainstRelease runs the release and then this build on the same servers.
func BenchmarkAgainstRelease(b *testing.B) {
	if *release == "" {
		results.note("%s was left out: it needs -release.", b.Name())
		b.SkipNow()
	}
	// Otherwise whoever came first would pay for compiling Kafka's hot paths.
	b.Run("WarmUp", func(b *testing.B) {
		s := newTestbed(b, baseline{})
		to := s.create(healthy(endpoints))
		s.fill(to, viaHTTP, scaled(30_000))
		s.deliver(s.flow(to, scaled(10_000)), viaHTTP, 10*lowRate)
	})
	var then, now, onClickHouse scorecard
	b.Run("Release", func(b *testing.B) { then = score(b, baseline{binary: *release}) })
	b.Run("Current", func(b *testing.B) { now = score(b, baseline{}) })
	if !embedded {
		b.Run("ClickHouse", func(b *testing.B) { onClickHouse = score(b, baseline{}, clickHouseFlags(b)...) })
	}
	then.compare("the release", scorecard{}, limits{})
	now.compare("this build", then, limits{bytes: 0.65, flood: 0.7})
	onClickHouse.compare("this build on ClickHouse", then, limits{bytes: 0.25, flood: 0.55})
}

// limits are the highest ratios to the release that meet their targets.
type limits struct{ bytes, flood float64 }

func (c scorecard) compare(who string, then scorecard, limit limits) {
	if c.steady.deliveries == 0 {
		return // It was left out.
	}
	add := func(what, figure string, now, before, limit float64) {
		r := row{what: what + ", " + who, figure: figure}
		if then.steady.deliveries > 0 {
			r.ratio = times(now / before)
			if !embedded {
				r.target, r.met = fmt.Sprintf("at most %g× the release", limit), now <= limit*before
			}
		}
		results.add(r)
	}
	each := func(c cost) float64 { return float64(c.total()) / float64(c.deliveries) }
	add("Bytes per delivery", fmt.Sprintf("%.0f", c.overHTTP.bytesEach()), c.overHTTP.bytesEach(), then.overHTTP.bytesEach(), limit.bytes)
	// Fan-out then runs far ahead of the sender, so each delivery is first stored as pending.
	add("Bytes per delivery after a backlog", fmt.Sprintf("%.0f", c.fromKafka.bytesEach()), c.fromKafka.bytesEach(), then.fromKafka.bytesEach(), limit.bytes)
	add("CPU per delivery, a flood from Kafka", c.fromKafka.String(), each(c.fromKafka), each(then.fromKafka), limit.flood)
	add("CPU per delivery, a flood over HTTP", c.overHTTP.String(), each(c.overHTTP), each(then.overHTTP), limit.flood)
	add(fmt.Sprintf("CPU per delivery at %d events/s", lowRate), c.steady.cpu(), each(c.steady.cost), each(then.steady.cost), 0.5)
	add(fmt.Sprintf("Publish to arrival at %d events/s", lowRate), c.steady.latency(),
		c.steady.p50.Seconds(), then.steady.p50.Seconds(), 0.6)
}
