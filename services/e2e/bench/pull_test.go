//go:build linux

package bench

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const (
	pollers = 1000
	// pollWait is what hookferry listen asks for.
	pollWait = 20 * time.Second
)

// pollers gives each of that many tenants a pull endpoint with one consumer, and sends the time of each arrival. The consumers start
// evenly over spread, as real ones do not poll in step.
func (s *testbed) pollers(count int, spread time.Duration) <-chan time.Time {
	ctx, stop := context.WithCancel(s.b.Context())
	var polling sync.WaitGroup
	s.b.Cleanup(func() {
		stop()
		polling.Wait()
	})
	arrivals, connections := make(chan time.Time, 1), &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: count}}
	pullers := make([]*client.Puller, count)
	for i := range pullers {
		e := rig.Decode[struct {
			URL   string `json:"pull_url"`
			Token string `json:"pull_token"`
		}](s.b, s.Tenant(s.b, "puller-"+strconv.Itoa(i)).Call("POST /endpoints", `{"kind": "pull"}`), http.StatusCreated)
		var err error
		pullers[i], err = client.NewPuller(client.PullConfig{URL: e.URL, Token: e.Token, HTTPClient: connections})
		require.NoError(s.b, err)
	}
	for i, puller := range pullers {
		polling.Go(func() {
			background.Sleep(ctx, spread*time.Duration(i)/time.Duration(count))
			if err := consume(ctx, puller, arrivals); ctx.Err() == nil {
				assert.NoError(s.b, err)
			}
		})
	}
	time.Sleep(spread)
	return arrivals
}

func consume(ctx context.Context, puller *client.Puller, arrivals chan<- time.Time) error {
	for {
		items, err := puller.Receive(ctx, client.ReceiveOptions{Max: 1, Wait: pollWait})
		if arrived := time.Now(); len(items) == 1 {
			_, err = puller.Ack(ctx, items[0].Receipt)
			arrivals <- arrived
		}
		if err != nil {
			return err
		}
	}
}

// coresInUse is the CPU that is taken over a span: with the back ends, and by Hookferry alone.
func (s *testbed) coresInUse(span time.Duration) (all, own float64) {
	before := s.usage()
	time.Sleep(span)
	used := s.usage().since(before)
	return used.total().Seconds() / span.Seconds(), used.hookferry.Seconds() / span.Seconds()
}

func BenchmarkPull(b *testing.B) {
	s := newTestbed(b, baseline{})
	s.fill(s.create(healthy(1)), viaKafka, scaled(pollers))
	span, count := scaledTime(2*pollWait), scaled(pollers)
	time.Sleep(span / 4)
	atRest, ownAtRest := s.coresInUse(span / 2)
	arrivals := s.pollers(count, scaledTime(pollWait))
	defer s.profile()()
	all, own := s.coresInUse(span)
	results.add(row{
		what:   fmt.Sprintf("%d idle pollers, each with its own endpoint", count),
		figure: fmt.Sprintf("%.1f%% of a core (Hookferry %.1f%%), above the %.1f%% at rest", (all-atRest)*100, (own-ownAtRest)*100, atRest*100),
		target: "under 5% of a core", met: all-atRest < 0.05,
	})

	producer := s.Client(b, kgo.ProducerLinger(0))
	latencies := make([]time.Duration, max(scaled(500), 20))
	for i := range latencies {
		event := s.Tenant(b, "puller-"+strconv.Itoa(i%count)).Event("order.paid", "pulled-"+strconv.Itoa(i), `{"total":1999}`)
		sent := time.Now()
		require.NoError(b, producer.ProduceSync(b.Context(), kgo.StringRecord(event)).FirstErr())
		select {
		case arrived := <-arrivals:
			latencies[i] = arrived.Sub(sent)
		case <-time.After(rig.Timeout):
			b.Fatal("an event was not pulled")
		}
		time.Sleep(time.Second / lowRate)
	}
	took := steady{p50: percentile(latencies, 50), p99: percentile(latencies, 99)}
	results.add(row{what: "Publish to a waiting pull, from Kafka", figure: took.latency(), target: "p50 under 25 ms", met: took.p50 < 25*time.Millisecond})
}
