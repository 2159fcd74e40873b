//go:build linux

package bench

import (
	"fmt"
	"testing"
	"time"
)

func BenchmarkTransform(b *testing.B) {
	benchmarkTransform(b, "picks fields", `{"event": type, "at": occurred_at, "order": data.id, "total": data.total, "currency": data.currency,
		"text": data.customer.name + " in " + data.customer.address.city + " paid " + string(data.total), "items": size(data.items)}`)
}

// BenchmarkTransformOfEveryItem has a result that is nearly as large as the order.
func BenchmarkTransformOfEveryItem(b *testing.B) {
	benchmarkTransform(b, "rebuilds every item", `{"event": type, "at": occurred_at, "order": data.id, "total": data.total, "note": data.note,
		"buyer": data.customer.without("phone"),
		"lines": data.items.map(item, {"sku": item.sku, "name": item.title, "amount": item.quantity * item.unit_price})}`)
}

func benchmarkTransform(b *testing.B, what, transform string) {
	s, transformed := newTestbed(b, baseline{}), healthy(endpoints)
	transformed.name, transformed.transform = "transformed", transform
	s.compareWithPlain("with a transform that "+what, "without", load{s.create(transformed), viaKafka}, load{s.create(healthy(endpoints)), viaKafka})
}

// load is a way to publish, and the endpoints that get the events.
type load struct {
	to  group
	via publisher
}

// compareWithPlain floods with two loads in turns, so that both meet the same conditions, and reports the ratio of their CPU times.
func (s *testbed) compareWithPlain(what, plainWhat string, measured, plain load) {
	s.compareWithin(1.3, what, plainWhat, measured, plain)
}

func (s *testbed) compareWithin(limit float64, what, plainWhat string, measured, plain load) {
	const deliveries, turns = 80_000, 4
	loads := [2]load{plain, measured}
	for _, l := range loads {
		s.warmUp(l.to, l.via)
	}
	if !embedded {
		// Kafka's JVM needs a longer warm-up than Go does.
		s.fill(plain.to, plain.via, scaled(deliveries/2))
	}
	var spent [2]time.Duration
	for turn := range 2 * turns {
		// The order is 0, 1, 1, 0 and so on, because the log grows meanwhile.
		which := (turn + 1) / 2 % 2
		s.scenario = []string{"Plain", "Measured"}[which]
		flood := s.flood(loads[which].to, loads[which].via, scaled(deliveries/turns))
		s.b.Log(s.scenario, flood)
		spent[which] += flood.each() / turns
	}
	ratio := float64(spent[1]) / float64(spent[0])
	results.add(row{
		what:   "CPU per delivery, " + what,
		figure: fmt.Sprintf("%d CPU-µs, against %d %s", spent[1].Microseconds(), spent[0].Microseconds(), plainWhat),
		ratio:  times(ratio), target: fmt.Sprintf("at most %g× plain JSON", limit), met: ratio <= limit,
	})
}
