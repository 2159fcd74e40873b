//go:build linux

package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const (
	orderingKeys = 10_000
	// oneKeyIn is the share of the keys that stuckKeys refuses.
	oneKeyIn = 100
)

func keyed(name string, endpoints int, ordered bool) group {
	g := healthy(endpoints)
	g.name, g.keys, g.ordered = name, orderingKeys, ordered
	return g
}

func BenchmarkOrdered(b *testing.B) { benchmarkOrdered(b, endpoints) }

func BenchmarkOrderedOneEndpoint(b *testing.B) { benchmarkOrdered(b, 1) }

func benchmarkOrdered(b *testing.B, endpoints int) {
	s := newTestbed(b, baseline{})
	s.compareWithPlain(fmt.Sprintf("in order, with %d keys (endpoints: %d)", orderingKeys, endpoints), "in any order",
		load{s.create(keyed("ordered", endpoints, true)), viaKafka}, load{s.create(keyed("unordered", endpoints, false)), viaKafka})
	for _, f := range s.receiver.flows {
		f.requireOrder(b)
	}
}

// BenchmarkStuckKeys sends to one ordered endpoint, which refuses some of the keys until the end.
func BenchmarkStuckKeys(b *testing.B) {
	const rate = 1000
	s, g := newTestbed(b, baseline{}), keyed("stuck", 1, true)
	g.profile = "persistent"
	s.warmUp(s.create(g), viaKafka)
	g.behaviour = stuckKeys
	f := s.flow(g, eventsIn(scaledTime(30*time.Second), rate))
	require.NoError(b, viaKafka(s, f, rate))
	// Wait longer than the target, so that healing cannot make a missed target look met.
	time.Sleep(time.Second)
	s.receiver.heal()
	f.await(b)
	f.requireOrder(b)

	var others []time.Duration
	for event, latency := range f.latencies() {
		if event%oneKeyIn != 0 {
			others = append(others, latency)
		}
	}
	p99 := percentile(others, 99)
	results.add(row{
		what:   fmt.Sprintf("Other keys at %d events/s, while one key in %d is stuck", rate, oneKeyIn),
		figure: fmt.Sprintf("p50 %s, p99 %s", millis(percentile(others, 50)), millis(p99)),
		target: "p99 under 100 ms", met: p99 < 100*time.Millisecond,
	})
}

// BenchmarkWaitingKeys lets deliveries wait for a paused ordered endpoint, each in a key of its own, and then sends them.
func BenchmarkWaitingKeys(b *testing.B) {
	s, g := newTestbed(b, baseline{}), keyed("waiting", 1, true)
	g.paused, g.keys = true, scaled(500_000)
	f := s.flow(s.create(g), g.keys)
	require.NoError(b, viaKafka(s, f, unlimitedRate))
	for _, topic := range []string{s.prefix.Events(), s.prefix.Overflow(), s.prefix.Deliveries()} {
		s.awaitConsumed(topic)
	}
	spent := s.measure(f, func() {
		s.postToEndpoint(g, "resume")
		f.await(b)
	})
	results.add(row{
		what:   fmt.Sprintf("Memory while %d keys wait, and are then sent", g.keys),
		figure: fmt.Sprintf("%s; %s", s.peaks(), spent),
		target: "each within its sizing", met: s.withinAllowedMemory(),
	})
}

// BenchmarkOneKeyWaits lets a key wait behind a retry that is a day off, while a million other keys pass. It is then tried early.
func BenchmarkOneKeyWaits(b *testing.B) {
	needLong(b)
	s, g := newTestbed(b, baseline{}), keyed("passed", 1, true)
	others := scaled(1_000_000)
	g.profile, g.behaviour, g.keys = "daily", stuckFirst, others+1
	// The last event has the key of the first.
	f := s.flow(s.create(g), g.keys+1)
	spent := s.measure(f, func() {
		require.NoError(b, viaKafka(s, f, unlimitedRate))
		f.awaitAllBut(b, 2)
	})
	require.Equal(b, 2, f.missing())
	s.receiver.heal()
	s.postToEndpoint(g, "retry")
	f.await(b)
	f.requireOrder(b)
	results.add(row{
		what:   fmt.Sprintf("Memory while one key waits, and %d others pass", others),
		figure: fmt.Sprintf("%s; %s", s.peaks(), spent),
		target: "each within its sizing", met: s.withinAllowedMemory(),
	})
}

// postToEndpoint calls an action of a group's only endpoint.
func (s *testbed) postToEndpoint(g group, action string) {
	s.b.Helper()
	route := "/v1/tenants/" + g.tenant(0) + "/endpoints"
	listed, err := s.call(http.MethodGet, route, "")
	require.NoError(s.b, err)
	var page struct{ Items []rig.Endpoint }
	require.NoError(s.b, json.Unmarshal([]byte(listed.Body), &page))
	response, err := s.call(http.MethodPost, route+"/"+page.Items[0].ID+"/"+action, "")
	require.NoError(s.b, err)
	require.Less(s.b, response.Status, http.StatusMultipleChoices, response.Body)
}

// requireOrder fails if an event of an ordered flow arrived before the previous one of its key.
func (f *flow) requireOrder(b *testing.B) {
	b.Helper()
	for event := f.to.keys; f.to.ordered && event < len(f.arrived); event++ {
		require.Less(b, f.arrived[event-f.to.keys].get(), f.arrived[event].get(), "event %d is out of order", event)
	}
}
