//go:build linux

package bench

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var (
	release = flag.String("release", "", "absolute `path` of a release's binary, for BenchmarkAgainstRelease")
	rounds  = flag.Int("rounds", 3, "how often BenchmarkAgainstRelease runs each build")
)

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
	card.overHTTP = s.flood(to, viaHTTP, scaled(30_000))
	s.warmUp(to, viaKafka)
	s.scenario = "FromKafka"
	card.fromKafka = s.flood(to, viaKafka, scaled(60_000))
	return card
}

// BenchmarkAgainstRelease runs the release and this build on the same servers. They take turns, because a shared host's speed drifts.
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
	var then, now, onClickHouse []scorecard
	for range *rounds {
		b.Run("Release", func(b *testing.B) { then = append(then, score(b, baseline{binary: *release})) })
		b.Run("Current", func(b *testing.B) { now = append(now, score(b, baseline{})) })
		if !embedded {
			b.Run("ClickHouse", func(b *testing.B) { onClickHouse = append(onClickHouse, score(b, baseline{}, clickHouseFlags(b)...)) })
		}
	}
	for _, c := range comparisons {
		c.report("the release", then, nil, 0)
		c.report("this build", now, then, c.limit)
		c.report("this build on ClickHouse", onClickHouse, then, c.clickHouseLimit)
	}
}

// comparison is one measure. Its limits are the highest ratios to the release that meet the targets.
type comparison struct {
	what                   string
	measure                func(scorecard) (value float64, figure string)
	limit, clickHouseLimit float64
}

func cpuOf(c cost) (float64, string) { return float64(c.each()), c.String() }

var comparisons = []comparison{
	{"Bytes per delivery", func(c scorecard) (float64, string) {
		return c.overHTTP.bytesEach(), fmt.Sprintf("%.0f", c.overHTTP.bytesEach())
	}, 0.65, 0.25},
	{"CPU per delivery, a flood from Kafka", func(c scorecard) (float64, string) { return cpuOf(c.fromKafka) }, 0.7, 0.55},
	{"CPU per delivery, a flood over HTTP", func(c scorecard) (float64, string) { return cpuOf(c.overHTTP) }, 0.7, 0.55},
	{fmt.Sprintf("CPU per delivery at %d events/s", lowRate), func(c scorecard) (float64, string) {
		return float64(c.steady.each()), c.steady.cpu()
	}, 0.5, 0.5},
	{fmt.Sprintf("Publish to arrival at %d events/s", lowRate), func(c scorecard) (float64, string) {
		return c.steady.p50.Seconds(), c.steady.latency()
	}, 0.6, 0.6},
}

func (c comparison) value(card scorecard) float64 {
	value, _ := c.measure(card)
	return value
}

func (c comparison) median(cards []scorecard) (value float64, figure string) {
	sorted := slices.SortedFunc(slices.Values(cards), func(a, b scorecard) int { return cmp.Compare(c.value(a), c.value(b)) })
	return c.measure(sorted[len(sorted)/2])
}

// report adds the median round, and compares it with the release's.
func (c comparison) report(who string, cards, then []scorecard, limit float64) {
	if len(cards) == 0 {
		return
	}
	value, figure := c.median(cards)
	r := row{what: c.what + ", " + who, figure: figure}
	if len(then) == len(cards) {
		before, _ := c.median(then)
		var each []string
		for i := range cards {
			each = append(each, times(c.value(cards[i])/c.value(then[i])))
		}
		r.ratio = fmt.Sprintf("%s (rounds: %s)", times(value/before), strings.Join(each, ", "))
		if !embedded {
			r.target, r.met = fmt.Sprintf("at most %g× the release", limit), value <= limit*before
		}
	}
	results.add(r)
}
