//go:build chaos && linux

package chaos

import (
	"context"
	"database/sql"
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
)

// patience ends a wait for what may never come, so that the run goes on to report it.
const patience = 40 * time.Second

// run is one system under load.
type run struct {
	t         *testing.T
	random    *rand.Rand
	fleet     *fleet
	back      *backEnds
	kafka     *kgo.Client
	admin     *kadm.Client
	database  *sql.DB
	ledger    *ledger
	receivers *receivers
	history   []episode
	// produced counts the events that were handed to the Kafka client, and answered those that it is done with.
	produced, answered atomic.Int64
}

// episode is a round as it went.
type episode struct {
	round
	struck, ended, recovered moment
	inFlight                 int
	// parked is the backlog in SQL just before it.
	parked int
	// unnoticed says that a sender did not report a network outage.
	unnoticed bool
}

func newRun(t *testing.T, f *fleet, brokers []string, database *sql.DB, random *rand.Rand) *run {
	client, err := kgo.NewClient(kgo.SeedBrokers(brokers...), kgo.DefaultProduceTopic(prefix.Events()),
		// An outage must neither hold the publisher up nor be prolonged by it.
		kgo.MaxBufferedRecords(1<<20), kgo.MetadataMinAge(250*time.Millisecond),
		kgo.RetryBackoffFn(func(int) time.Duration { return 250 * time.Millisecond }))
	require.NoError(t, err)
	t.Cleanup(client.Close)
	l := &ledger{began: time.Now()}
	return &run{
		t: t, random: random, fleet: f, kafka: client, admin: kadm.NewClient(client), database: database,
		ledger: l, receivers: startReceivers(t, f.client(), l),
	}
}

// play is the whole of a run.
func (r *run) play(rounds []round, events int, rate float64) {
	r.burst(disabled, int(kinds[disabled].attempts))
	rig.Until(r.t, "an endpoint to be disabled", func() (string, bool) {
		status := r.endpoint(r.receivers.targets[disabled][0]).Status
		return status, status == "disabled"
	})
	stop := r.publish(rate)
	time.Sleep(crashTraffic)
	require.True(r.t, r.catchUp(0), "the system does not work before any fault")

	disabledAt := r.ledger.now()
	for _, next := range rounds {
		r.suffer(next)
	}
	r.resumeAllBut(-1)
	for r.ledger.size() < events {
		time.Sleep(100 * time.Millisecond)
	}
	stop()
	r.drain()
	r.reconcile(disabledAt).report(r.t)
}

func (r *run) suffer(next round) {
	from := r.ledger.size()
	// More than these lanes may keep in memory, so that the faults meet parked rows.
	r.burst(limited, 200)
	r.burst(slow, 110)
	paused := r.beginHolds()
	time.Sleep(holdNotice)

	r.history = append(r.history, episode{round: next})
	e := r.current()
	for _, k := range []kind{limited, slow} {
		for _, to := range r.receivers.targets[k] {
			e.parked += r.endpoint(to).Backlog.Count
		}
	}
	// So the fault meets a Resume too.
	r.resumeAllBut(paused)
	r.strike()
	next.inject(r)
	e.ended = r.ledger.now()
	r.catchUp(from)
	e.recovered = r.ledger.now()
	r.t.Logf("%s %s: lasted %.1f s, recovered in %.1f s", time.Now().Format(time.TimeOnly), e.name, (e.ended - e.struck).Seconds(), (e.recovered - e.ended).Seconds())
	if next.allows != noDuplicates {
		// Or this round would be blamed for duplicates of the next one's parked rows.
		time.Sleep(aftermath)
	}
}

func (r *run) current() *episode { return &r.history[len(r.history)-1] }

// strike notes that the current round's fault comes now.
func (r *run) strike() {
	e := r.current()
	e.struck, e.inFlight = r.ledger.now(), int(r.receivers.inFlight.Load())
}

// catchUp waits until every service has done its part for all events so far, but for those of receivers that set their own pace.
func (r *run) catchUp(from int) bool {
	ctx, cancel := context.WithTimeout(r.t.Context(), patience)
	defer cancel()
	// Enough to touch every endpoint, and so every partition that is in use.
	r.burst(healthy, 2*kinds[healthy].endpoints)
	r.burst(flaky, kinds[flaky].endpoints)
	to, produced := r.ledger.size(), r.produced.Load()
	return eventually(ctx, func() bool { return r.answered.Load() >= produced }) && eventually(ctx, r.apisAnswer) &&
		r.consumed(ctx, topics.Fanout, prefix.Events()) && r.awaitServed(ctx, from, to, prompt...) &&
		r.consumed(ctx, topics.Projector, prefix.Log())
}

func (r *run) awaitServed(ctx context.Context, from, to int, among ...kind) bool {
	return eventually(ctx, func() bool {
		from = r.ledger.firstUnserved(from, to, among...)
		return from == to
	})
}

func (r *run) apisAnswer() bool {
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

// drain gives up in silence: reconcile says what is missing.
func (r *run) drain() {
	ctx, cancel := context.WithTimeout(r.t.Context(), patience)
	defer cancel()
	require.NoError(r.t, r.kafka.Flush(ctx))
	r.awaitServed(ctx, 0, r.ledger.size(), allKinds()...)
	// A forked chain's copies would trail by this much.
	time.Sleep(retryDelay)
	r.consumed(ctx, topics.Fanout, prefix.Events())
	r.consumed(ctx, topics.Fanout, prefix.Overflow())
	r.consumed(ctx, topics.Sender, prefix.Deliveries())
	r.consumed(ctx, topics.Projector, prefix.Log())
	eventually(ctx, func() bool { return r.countPending() == 0 })
}

func (r *run) endpoint(to *target) rig.Endpoint {
	return rig.Decode[rig.Endpoint](r.t, r.fleet.client().Call(r.t, "GET "+to.path(), ""), http.StatusOK)
}

func eventually(ctx context.Context, holds func() bool) bool {
	for !holds() {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(100 * time.Millisecond):
		}
	}
	return true
}
