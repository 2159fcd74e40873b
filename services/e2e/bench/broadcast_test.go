//go:build linux

package bench

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// BenchmarkBroadcast sends one event to every tenant, while another tenant publishes at lowRate.
func BenchmarkBroadcast(b *testing.B) {
	b.Run("AnyOrder", func(b *testing.B) { measureBroadcast(b, "tenants", healthy(1)) })
	b.Run("Ordered", func(b *testing.B) { measureBroadcast(b, "tenants with ordered endpoints", keyed("ordered", 1, true)) })
}

func measureBroadcast(b *testing.B, audience string, each group) {
	needLong(b)
	s, tenants := newTestbed(b, baseline{}), scaled(100_000)
	s.createAudience(tenants, each)
	other := s.create(healthy(1))
	s.warmUp(other, viaKafka)
	before := s.peaks()

	// The receiver counts the copies as one event's deliveries to that many endpoints. The other tenant's has the first number.
	broadcast := s.flow(group{name: "audience", tenants: 1, fanOut: tenants + 1}, 1)
	event := fmt.Sprintf(`{"tenant": "*", "type": "news.posted", "id": "%d-0", "data": %s}`, broadcast.id, s.payloads[0].Data)
	arriving, arrived := context.WithCancel(b.Context())
	defer arrived()
	var latencies []time.Duration
	var publishing errgroup.Group
	publishing.Go(func() (err error) {
		latencies, err = s.probe(arriving, other)
		return err
	})
	save := s.profile()
	broadcast.sent[0].mark()
	s.Produce(b, event)
	broadcast.await(b)
	arrived()
	require.NoError(b, publishing.Wait())
	save()
	s.awaitLog()

	results.add(row{
		what:   fmt.Sprintf("A broadcast to %d %s", tenants, audience),
		figure: "the last arrives after " + slices.Max(broadcast.latencies()).Round(10*time.Millisecond).String(),
	})
	results.add(row{
		what: "Memory during that broadcast", figure: s.peaks() + "; before it, " + before,
		target: "within the Helm chart's limits", met: s.withinAllowedMemory(),
	})
	worst := slices.Max(latencies)
	results.add(row{
		what:   "Another tenant, during that broadcast",
		figure: fmt.Sprintf("median %s, p99 %s, worst %s", millis(percentile(latencies, 50)), millis(percentile(latencies, 99)), millis(worst)),
		target: "none later than 2 s", met: worst <= 2*time.Second,
	})
	s.timeLookups(strconv.Itoa(broadcast.id)+"-0", tenants)
}

// createAudience numbers the endpoints from 1, each in a tenant of its own.
func (s *testbed) createAudience(tenants int, each group) {
	creating, ctx := errgroup.WithContext(s.b.Context())
	creating.SetLimit(8)
	for i := 1; i <= tenants && ctx.Err() == nil; i++ {
		creating.Go(func() error { return s.createEndpoint(each, "audience-"+strconv.Itoa(i), i) })
	}
	require.NoError(s.b, creating.Wait())
}

// probe publishes at lowRate, a second at a time, until ctx ends. It returns the latencies.
func (s *testbed) probe(ctx context.Context, to group) (latencies []time.Duration, _ error) {
	var flows []*flow
	for len(flows) == 0 || ctx.Err() == nil {
		flows = append(flows, s.flow(to, lowRate))
		if err := viaKafka(s, flows[len(flows)-1], lowRate); err != nil {
			return nil, err
		}
	}
	for deadline := time.Now().Add(rig.Timeout); slices.ContainsFunc(flows, func(f *flow) bool { return f.missing() > 0 }); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("deliveries to %s are lost", to.name)
		}
	}
	for _, f := range flows {
		latencies = append(latencies, f.latencies()...)
	}
	return latencies, nil
}

// timeLookups reads an event by its id, which all of its copies have.
func (s *testbed) timeLookups(id string, copies int) {
	var figures []string
	for _, lookup := range [][2]string{
		{"all tenants", "/v1/events?id="}, {"a search of all", "/v1/deliveries?q="},
		{"one tenant", "/v1/events?tenant=audience-1&id="}, {"its search", "/v1/tenants/audience-1/deliveries?q="},
	} {
		began := time.Now()
		response := s.Call(s.b, "GET "+lookup[1]+id, "")
		figures = append(figures, lookup[0]+" "+millis(time.Since(began)))
		require.Equal(s.b, http.StatusOK, response.Status, response.Body)
		require.Contains(s.b, response.Body, `"status":"delivered"`)
	}
	results.add(row{what: fmt.Sprintf("Finding an event that has %d copies", copies), figure: strings.Join(figures, ", ")})
}
