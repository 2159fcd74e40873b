//go:build linux

package bench

import (
	"fmt"
	"testing"
	"time"
)

// endpoints is the number of endpoints in every scenario that does not vary it.
const endpoints = 100

// costCase publishes at full speed, and compares the CPU time per delivery with the bare client's.
type costCase struct {
	what       string
	base       baseline
	to         group
	via        publisher
	deliveries int
	// limit is the highest ratio that meets the target, or 0 if there is no target.
	limit float64
}

func (c costCase) run(b *testing.B) {
	bare := c.base.cost(b)
	s := newTestbed(b, c.base)
	s.warmUp(s.create(c.to), c.via)
	if !embedded {
		// Kafka's JVM needs a longer warm-up than Go does.
		s.fill(c.to, c.via, scaled(c.deliveries/2))
	}
	spent := s.flood(c.to, c.via, scaled(c.deliveries))
	ratio := float64(spent.each()) / float64(bare)
	r := row{what: "CPU per delivery, " + c.what, figure: spent.String(), ratio: times(ratio), met: ratio <= c.limit}
	if c.limit > 0 {
		r.target = fmt.Sprintf("at most %g× the bare client", c.limit)
	}
	results.add(r)
	results.add(row{what: "Memory, " + c.what, figure: s.peaks(), target: "within the sizing rules", met: s.withinAllowedMemory()})
	results.add(row{what: "Bytes per delivery, " + c.what, figure: fmt.Sprintf("%.0f", spent.bytesEach())})
}

func BenchmarkFromKafka(b *testing.B) {
	c := costCase{what: "events from Kafka", to: healthy(endpoints), via: viaKafka, deliveries: 100_000, limit: 5}
	if !embedded {
		c.limit = 8
	}
	c.run(b)
}

func BenchmarkOverHTTP(b *testing.B) {
	c := costCase{what: "events over HTTP", to: healthy(endpoints), via: viaHTTP, deliveries: 50_000}
	if embedded {
		c.limit = 8
	}
	c.run(b)
}

func BenchmarkHTTPSReceivers(b *testing.B) {
	costCase{what: "HTTPS receivers (HTTP/1.1)", base: baseline{secure: true}, to: healthy(endpoints), via: viaKafka, deliveries: 50_000}.run(b)
}

func BenchmarkFanOut(b *testing.B) {
	to := healthy(endpoints / 10)
	to.fanOut = 10
	costCase{what: "a fan-out of 10", to: to, via: viaKafka, deliveries: 50_000}.run(b)
}

func BenchmarkPayloadFile(b *testing.B) {
	if *payloadFile == "" {
		results.note("%s was left out: it needs -payloads.", b.Name())
		b.SkipNow()
	}
	costCase{what: "payloads from the file", base: baseline{file: *payloadFile}, to: healthy(endpoints), via: viaKafka, deliveries: 20_000}.run(b)
}

func BenchmarkIdle(b *testing.B) {
	s := newTestbed(b, baseline{})
	s.warmUp(s.create(healthy(endpoints)), viaKafka)
	time.Sleep(2 * time.Second) // Let the garbage collector finish with the warm-up.
	defer s.profile()()
	before, span := s.usage(), scaledTime(10*time.Second)
	time.Sleep(span)
	used := s.usage().since(before)
	percent := func(cpu time.Duration) float64 { return 100 * cpu.Seconds() / span.Seconds() }
	figure := fmt.Sprintf("%.1f%% of a core", percent(used.hookferry))
	if !embedded {
		figure += fmt.Sprintf(" (%.1f%% with the backends)", percent(used.total()))
	}
	results.add(row{what: "Idle", figure: figure, target: "under 2%", met: percent(used.hookferry) < 2})
}
