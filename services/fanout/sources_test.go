package fanout

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// orders is a source whose records' keys are their events' ids.
type orders struct {
	t *testing.T
	*kafkatest.Broker
	topic         string
	store         *store.Store
	producer, log *kgo.Client
}

func newOrders(t *testing.T, b *kafkatest.Broker) *orders {
	return &orders{
		t: t, Broker: b, topic: string(b.Prefix) + "-orders", store: storetest.SQLite(t),
		producer: b.Client(t, kgo.RecordPartitioner(kgo.ManualPartitioner())), log: b.Client(t, kgo.ConsumeTopics(b.Prefix.Log())),
	}
}

func (o *orders) create() { kafkatest.EnsureTopic(o.t, o.Admin(), o.topic, 1) }

func (o *orders) produce(partition int32, id string, at time.Time) {
	o.await(func() bool {
		o.producer.ForceMetadataRefresh()
		record := &kgo.Record{Topic: o.topic, Partition: partition, Key: []byte(id), Value: []byte("1"), Timestamp: at}
		return o.producer.ProduceSync(o.t.Context(), record).FirstErr() == nil
	})
}

func (o *orders) unreadable() bool {
	return testutil.ToFloat64(sourceUnreadable.WithLabelValues(o.topic)) == 1
}

// byKey is the mapping of most sources here.
const byKey = `tenant: '"acme"', type: '"paid"', id: key`

func (o *orders) run(start string) (stop func()) {
	return o.runWith(`sources: [{topic: ` + o.topic + `, start: "` + start + `", ` + byKey + `}]`)
}

func (o *orders) config(text string) Config {
	path := filepath.Join(o.t.TempDir(), "config.yaml")
	require.NoError(o.t, os.WriteFile(path, []byte(text), 0o600))
	file, err := config.Load(path)
	require.NoError(o.t, err)
	return Config{
		Kafka: o.Writer, Positions: o.store.Sources, EndpointCache: endpointcache.New(o.store), Sources: file.Sources, Versions: file.Versions,
		Drain: 10 * time.Second, Log: o.Log,
	}
}

func (o *orders) runWith(text string) (stop func()) {
	config := o.config(text)
	return kafkatest.Start(o.t, func(ctx context.Context) error { return Run(ctx, config) })
}

// another returns a further topic of the same installation.
func (o *orders) another(suffix string) *orders {
	other := *o
	other.topic += suffix
	return &other
}

func (o *orders) await(condition func() bool) {
	require.Eventually(o.t, condition, kafkatest.Timeout, 50*time.Millisecond)
}

func (o *orders) awaitStart() {
	o.await(func() bool {
		positions, _ := o.store.Sources.Positions(o.t.Context())
		_, started := positions[o.topic]
		return started
	})
}

// awaitProblem waits until the status would show a cause with that text.
func (o *orders) awaitProblem(text string) {
	o.await(func() bool {
		problems, _ := o.store.Sources.Problems(o.t.Context(), time.Now())
		return slices.ContainsFunc(problems, func(p controldb.SourceProblem) bool { return strings.Contains(p.Cause, text) })
	})
}

// expireCommits does what Kafka does to a group that has been away for a week.
func (o *orders) expireCommits() {
	_, err := o.Admin().DeleteGroups(o.t.Context(), o.Prefix.Group(topics.Fanout))
	require.NoError(o.t, err)
}

func (o *orders) next() *hookferryv1.LogEntry {
	entry, err := topics.DecodeLogEntry(kafkatest.Poll(o.t, o.log, 1, kafkatest.Timeout)[0].Value)
	require.NoError(o.t, err)
	return entry
}

// expectAll checks the next events, in any order, by their type and id.
func (o *orders) expectAll(typesAndIDs ...string) {
	o.t.Helper()
	var got []string
	for range typesAndIDs {
		e := o.next().GetEvent()
		got = append(got, e.GetType()+" "+e.GetId())
	}
	require.ElementsMatch(o.t, typesAndIDs, got)
}

func (o *orders) expect(id string) {
	o.t.Helper()
	require.Equal(o.t, id, o.next().GetEvent().GetId())
}

// finish stops fan-out, and checks that it has logged no more than was expected.
func (o *orders) finish(stop func(), logged int64) {
	stop()
	ends, err := o.Admin().ListEndOffsets(o.t.Context(), o.Prefix.Log())
	require.NoError(o.t, err)
	log := ends[o.Prefix.Log()]
	assert.Equal(o.t, logged, log[0].Offset+log[1].Offset)
}

func TestLatestIsFixedOnceAndOutlivesTheCommits(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		o, longAgo := newOrders(t, b), time.Now().AddDate(-1, 0, 0)
		o.create()
		o.produce(0, "history", time.Now().Add(time.Hour))
		stop := o.run("latest")
		o.awaitStart()
		stop()

		for _, id := range []string{"before-any-commit", "after-expiry"} {
			o.expireCommits()
			o.produce(0, id, longAgo)
			stop = o.run("latest")
			o.expect(id)
			stop()
		}

		_, err := o.Admin().CreatePartitions(t.Context(), 1, o.topic)
		require.NoError(t, err)
		o.produce(1, "on-a-new-partition", longAgo)
		stop = o.run("latest")
		o.expect("on-a-new-partition")
		o.finish(stop, 3)
	})
}

func TestAMissingTopicHoldsUpNothingAndIsReadWhole(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		stop := o.run("latest")
		require.NoError(t, b.Write(t.Context(), &kgo.Record{Topic: b.Prefix.Events(), Value: []byte(`{"tenant": "a", "type": "b", "id": "native", "data": 1}`)}))
		o.expect("native")
		o.awaitStart()
		o.await(o.unreadable)
		o.create()
		o.produce(0, "first", time.Now())
		o.expect("first")
		assert.False(t, o.unreadable())
		o.finish(stop, 2)
	})
}

func TestLatestKeepsWhatWasProducedWhileTheTopicWasDenied(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		o.create()
		o.produce(0, "history", time.Now().Add(-time.Second))
		time.Sleep(time.Second) // The client's metadata expires.
		denied := b.Fake.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Metadata}, Topic: o.topic, Err: kerr.TopicAuthorizationFailed, Count: -1})
		stop := o.run("latest")
		o.await(o.unreadable)
		o.awaitProblem("TOPIC_AUTHORIZATION_FAILED")
		stop()
		denied.Remove()
		o.produce(0, "meanwhile", time.Now())
		time.Sleep(time.Minute)

		stop = o.run("latest")
		o.expect("meanwhile")
		o.finish(stop, 1)
	})
}

func TestAStartTimeSplitsTheHistory(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		o, start := newOrders(t, b), time.Now().Add(-48*time.Hour).Truncate(time.Second)
		o.create()
		o.produce(0, "before", start.Add(-time.Millisecond))
		o.produce(0, "at", start)
		stop := o.run(start.Format(time.RFC3339))
		o.expect("at")
		o.finish(stop, 1)
	})
}

func TestAFutureStartIsWaitedFor(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		o.create()
		stop := o.run(time.Now().Add(20 * time.Second).Format(time.RFC3339))
		time.Sleep(10 * time.Second)
		assert.False(t, o.unreadable(), "a planned start is no fault")
		o.produce(0, "before", time.Now())
		time.Sleep(11 * time.Second)
		o.produce(0, "after", time.Now())
		o.expect("after")
		o.finish(stop, 1)
	})
}

func TestARecordThatComesWhileAStartTimeIsLookedUpIsRead(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		o.create()
		o.produce(0, "before", time.Now().Add(-time.Second))
		// The client asks for the time, finds nothing, and then asks for the end.
		var askedByTime, produced bool
		b.Fake.ControlKey(kmsg.ListOffsets.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
			// While this sleeps, another request can enter it.
			if askedByTime && !produced {
				produced = true
				b.Fake.DropControl()
				b.Fake.SleepControl(func() { o.produce(0, "between", time.Now()) })
			}
			askedByTime = request.(*kmsg.ListOffsetsRequest).Topics[0].Partitions[0].Timestamp > 0
			return nil, nil, false
		})
		stop := o.run(time.Now().Format(time.RFC3339))
		o.expect("between")
		o.finish(stop, 1)
	})
}

func TestATopicThatIsMadeAgainIsNotSkipped(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		o.create()
		o.produce(0, "history", time.Now())
		stop := o.run("latest")
		o.awaitStart()
		stop()
		o.expireCommits()
		_, err := o.Admin().DeleteTopic(t.Context(), o.topic)
		require.NoError(t, err)
		o.create()
		o.producer = b.Client(t)
		o.produce(0, "new", time.Now())
		stop = o.run("latest")
		o.expect("new")
		o.finish(stop, 1)
	})
}

func TestOldRecordsAreDatedNowAndKeepTheirIDsWhenReadAgain(t *testing.T) {
	for name, age := range map[string]time.Duration{"old": 90 * 24 * time.Hour, "on the border": 24*time.Hour - time.Minute} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				// Virtual time starts before the earliest time that an id can hold.
				time.Sleep(time.Until(time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)))
				o := newOrders(t, kafkatest.Fake(t))
				o.create()
				o.produce(0, "", time.Now().Add(-age))
				stop := o.run("earliest")
				first := o.next()
				stop()
				logged, _ := ids.Ref.Time(first.GetEventRef())
				assert.WithinDuration(t, time.Now(), logged, 24*time.Hour)

				time.Sleep(3 * time.Minute)
				o.expireCommits()
				require.NoError(t, o.store.Sources.SetPositions(t.Context(), map[string]controldb.SourcePosition{o.topic: {}}))
				o.run("earliest")
				again := o.next()
				assert.Equal(t, first.GetEventRef(), again.GetEventRef())
				assert.Equal(t, first.GetEvent().GetId(), again.GetEvent().GetId())
			})
		})
	}
}
