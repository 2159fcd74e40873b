//go:build chaos && linux

package chaos

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// waitTimeout bounds each wait, so that the run goes on and reports what is missing.
const waitTimeout = 40 * time.Second

// run is one system under load.
type run struct {
	t      *testing.T
	random *rand.Rand
	fleet  *fleet
	back   *backEnds
	// source is nil in a run of dev.
	source    *avroSource
	kafka     *kgo.Client
	admin     *kadm.Client
	log       deliverylog.Reader
	recorder  *recorder
	receivers *receivers
	keyed     *keyed
	history   []roundResult
	// produced counts the events that were handed to the Kafka client, and produceDone those that it is done with.
	produced, produceDone atomic.Int64
}

// roundResult is what was measured during a round.
type roundResult struct {
	round
	started, ended, recovered moment
	inFlight                  int
	// parked is the backlog in SQL just before it.
	parked int
	// unnoticed says that an outage of the network or the registry was not reported.
	unnoticed bool
	// stalled says that the events topic was not delivered while the registry was down.
	stalled bool
}

func newRun(t *testing.T, f *fleet, brokers []string, log deliverylog.Reader, random *rand.Rand) *run {
	client, l := newProducer(t, brokers), &recorder{began: time.Now()}
	r := &run{
		t: t, random: random, fleet: f, kafka: client, admin: kadm.NewClient(client), log: log,
		recorder: l, receivers: startReceivers(t, f.client(), l),
		keyed: &keyed{ledger: &ledger{now: l.now}, kafka: newProducer(t, brokers, kgo.RecordPartitioner(kgo.ManualPartitioner()))},
	}
	r.keyed.endpoints = startKeyedEndpoints(t, f.client(), r.keyed.ledger, r.receivers)
	r.startConsumers()
	return r
}

func newProducer(t *testing.T, brokers []string, options ...kgo.Opt) *kgo.Client {
	client, err := kgo.NewClient(append(options, kgo.SeedBrokers(brokers...), kgo.DefaultProduceTopic(prefix.Events()),
		// An outage must neither hold the publisher up nor be prolonged by it.
		kgo.MaxBufferedRecords(1<<20), kgo.MetadataMinAge(250*time.Millisecond),
		kgo.RetryBackoffFn(func(int) time.Duration { return 250 * time.Millisecond }))...)
	require.NoError(t, err)
	t.Cleanup(client.Close)
	return client
}

// execute publishes events, injects the rounds one after another, and checks the result.
func (r *run) execute(rounds []round, events int, rate float64) {
	r.burst(disabled, int(kinds[disabled].attempts))
	rig.Until(r.t, "an endpoint to be disabled", func() (string, bool) {
		status := r.endpoint(r.receivers.targets[disabled][0]).Status
		return status, status == "disabled"
	})
	stop := r.publish(rate)
	time.Sleep(crashTraffic)
	require.True(r.t, r.catchUp(0), "the system does not work before any fault")

	disabledAt := r.recorder.now()
	for _, next := range rounds {
		r.runRound(next)
	}
	r.resumeAllBut(-1)
	r.releaseKeys()
	for r.recorder.size() < events {
		time.Sleep(100 * time.Millisecond)
	}
	stop()
	r.drain()
	r.t.Logf("%d events of the noisy ordered tenant went through the overflow topic", r.countOverflowed(r.keyed.endpoints[overflowing].tenant))
	r.reconcile(disabledAt).report(r.t)
}

func (r *run) runRound(next round) {
	from := r.recorder.size()
	// More than these lanes may keep in memory, so that rows are parked when the faults begin.
	r.burst(limited, 200)
	r.burst(slow, 110)
	paused := r.beginHolds()
	tolerated := time.After(holdTolerance)
	r.holdKeys()
	<-tolerated

	r.history = append(r.history, roundResult{round: next})
	e := r.current()
	for _, k := range []kind{limited, slow} {
		for _, to := range r.receivers.targets[k] {
			e.parked += r.endpoint(to).Backlog.Count
		}
	}
	// Resume now, so that the fault overlaps a Resume too.
	r.resumeAllBut(paused)
	r.markFaultStart()
	next.inject(r)
	e.ended = r.recorder.now()
	r.catchUp(from)
	e.recovered = r.recorder.now()
	r.t.Logf("%s %s: lasted %.1f s, recovered in %.1f s", time.Now().Format(time.TimeOnly), e.name, (e.ended - e.started).Seconds(), (e.recovered - e.ended).Seconds())
	if next.allows != noDuplicates {
		// Without this wait, the next round's duplicates of parked rows would be blamed on this one.
		time.Sleep(duplicateGrace)
	}
}

func (r *run) current() *roundResult { return &r.history[len(r.history)-1] }

// markFaultStart records that the current round's fault begins now.
func (r *run) markFaultStart() {
	e := r.current()
	e.started, e.inFlight = r.recorder.now(), int(r.receivers.inFlight.Load())
}

// catchUp waits until every service has processed all events so far. It waits only for endpoints of fastKinds.
func (r *run) catchUp(from int) bool {
	ctx, cancel := context.WithTimeout(r.t.Context(), waitTimeout)
	defer cancel()
	// Enough to touch every endpoint, and so every partition that is in use.
	r.burst(healthy, 2*kinds[healthy].endpoints)
	r.burst(flaky, kinds[flaky].endpoints)
	to, produced := r.recorder.size(), r.produced.Load()
	return eventually(ctx, func() bool { return r.produceDone.Load() >= produced }) && eventually(ctx, r.apisRespond) &&
		r.consumed(ctx, topics.Fanout, prefix.Events()) && r.awaitCompleted(ctx, from, to, fastKinds...) &&
		r.consumed(ctx, topics.Projector, prefix.Log())
}

func (r *run) awaitCompleted(ctx context.Context, from, to int, among ...kind) bool {
	return eventually(ctx, func() bool {
		from = r.recorder.firstIncomplete(from, to, among...)
		return from == to
	})
}

func (r *run) apisRespond() bool {
	return !slices.ContainsFunc(r.fleet.apiURLs(), func(url string) bool {
		return r.call(http.MethodGet, url+"/v1/tenants/"+r.receivers.targets[healthy][0].tenant+"/endpoints", "") != http.StatusOK
	})
}

// consumed waits until the service has committed all that the topic holds now.
func (r *run) consumed(ctx context.Context, service, topic string) bool {
	var ends kadm.ListedOffsets
	return eventually(ctx, func() bool {
		var err error
		ends, err = r.admin.ListEndOffsets(ctx, topic)
		return err == nil && ends.Error() == nil
	}) && eventually(ctx, func() bool {
		committed, err := r.admin.FetchOffsets(ctx, prefix.Group(service))
		for partition, end := range ends[topic] {
			if committed[topic][partition].At < end.Offset {
				return false
			}
		}
		return err == nil
	})
}

// drain waits for all work to finish. It does not fail on a timeout, because reconcile reports what is missing.
func (r *run) drain() {
	ctx, cancel := context.WithTimeout(r.t.Context(), waitTimeout)
	defer cancel()
	require.NoError(r.t, r.kafka.Flush(ctx))
	require.NoError(r.t, r.keyed.kafka.Flush(ctx))
	r.awaitCompleted(ctx, 0, r.recorder.size(), allKinds()...)
	// If a delivery has a second series of retries, its requests arrive this much later.
	time.Sleep(retryDelay)
	r.consumed(ctx, topics.Fanout, prefix.Events())
	r.consumed(ctx, topics.Fanout, prefix.Overflow())
	r.consumed(ctx, topics.Sender, prefix.Deliveries())
	r.consumed(ctx, topics.Projector, prefix.Log())
	eventually(ctx, func() bool {
		r.freeStuckKeys()
		return r.keyed.ledger.allCompleted() && !r.hasPending() && !r.hasKeyedBacklog()
	})
}

// hasKeyedBacklog is true for a moment after the log has an outcome, because the delivery's row is removed after that.
func (r *run) hasKeyedBacklog() bool {
	return slices.ContainsFunc(r.keyed.endpoints[:], func(e *keyedEndpoint) bool { return r.endpoint(&e.target).Backlog.Count > 0 })
}

func (r *run) endpoint(to *target) rig.Endpoint {
	return rig.Decode[rig.Endpoint](r.t, r.fleet.client().Call(r.t, "GET "+to.path(), ""), http.StatusOK)
}

func eventually(ctx context.Context, done func() bool) bool {
	for !done() {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(100 * time.Millisecond):
		}
	}
	return true
}
