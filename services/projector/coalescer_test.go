package projector

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// pairs returns the two entries of each of count deliveries.
func pairs(count int) (queued, delivered []*hookferryv1.LogEntry) {
	for range count {
		event, state := storetest.NewEvent("acme", time.Now()), storetest.NewState(time.Now(), delivery.Pending)
		queued = append(queued, event.First(state))
		delivered = append(delivered, event.Update(storetest.Attempted(state, 1, delivery.Delivered)))
	}
	return queued, delivered
}

type fixture struct {
	*kafkatest.Broker
	t     *testing.T
	store *store.Store
}

func withFixture(t *testing.T, test func(*testing.T, fixture)) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) { test(t, fixture{b, t, storetest.SQLite(t)}) })
}

func (f fixture) start() (stop func()) {
	config := Config{Kafka: f.Writer, Store: f.store, Retention: time.Hour, Drain: time.Second, Log: f.Log}
	return kafkatest.Start(f.t, config.project)
}

// writeAndWait waits for as long as a result may take to show.
func (f fixture) writeAndWait(entries ...*hookferryv1.LogEntry) {
	var records []*kgo.Record
	for _, entry := range entries {
		records = append(records, f.Prefix.LogRecord(entry))
	}
	require.NoError(f.t, f.Write(f.t.Context(), records...))
	time.Sleep(time.Second)
}

// shown counts the deliveries that have their event in the log.
func (f fixture) shown(status delivery.Status) int {
	return len(storetest.ListAll(f.t, f.store.Log, deliverylog.Filter{Tenant: "acme", Statuses: []delivery.Status{status}}, 1000))
}

func TestInABusyLogOnlyPendingDeliveriesWait(t *testing.T) {
	withFixture(t, func(t *testing.T, f fixture) {
		f.start()
		queued, delivered := pairs(4*busyEntries + 1)
		f.writeAndWait(queued[0])
		time.Sleep(5 * time.Second)
		f.writeAndWait(delivered[0], delivered[1])

		f.writeAndWait(queued[1:]...)
		assert.Equal(t, 2, f.shown(delivery.Delivered), "a result that overtook its event")
		f.writeAndWait(delivered[2:10]...)
		assert.Equal(t, 10, f.shown(delivery.Delivered))
		assert.Zero(t, f.shown(delivery.Pending))

		time.Sleep(maxWait)
		assert.Equal(t, len(queued)-10, f.shown(delivery.Pending), "though no further record has come")
		require.NoError(t, f.AwaitLog(t.Context(), nil))
	})
}

func TestInAQuietLogNothingWaits(t *testing.T) {
	withFixture(t, func(t *testing.T, f fixture) {
		f.start()
		time.Sleep(5 * time.Second)
		queued, _ := pairs(busyEntries - 1)
		f.writeAndWait(queued...)
		assert.Equal(t, len(queued), f.shown(delivery.Pending))
	})
}

func TestWhatWaitsAtAStopIsReadAgain(t *testing.T) {
	withFixture(t, func(t *testing.T, f fixture) {
		stop := f.start()
		time.Sleep(5 * time.Second)
		queued, delivered := pairs(4 * busyEntries)
		f.writeAndWait(append(queued, delivered[:10]...)...)
		stop()
		require.Zero(t, f.shown(delivery.Pending))

		f.start()
		require.NoError(t, f.AwaitLog(t.Context(), nil))
		assert.Equal(t, []int{10, len(queued) - 10}, []int{f.shown(delivery.Delivered), f.shown(delivery.Pending)})
	})
}

func TestAFullCoalescerEmptiesInSeveralWrites(t *testing.T) {
	const count = 256
	queued, _ := pairs(count)
	var polled []polledEntry
	for _, entry := range queued {
		polled = append(polled, polledEntry{entry: entry, bytes: maxWaitingBytes / count})
	}
	buffer, now := newCoalescer(), time.Now()
	buffer.add(polled, now)
	var sizes []int
	for !buffer.nextDue().IsZero() {
		due, _ := buffer.add(nil, now.Add(maxWait))
		sizes = append(sizes, len(due))
	}
	assert.Equal(t, []int{64, 64, 64, 64}, sizes)
}

func TestEveryEntryLeavesTheCoalescerOnceAndInTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	queued, delivered := pairs(3000)
	// Entries come twice and in any order, and some results never do.
	entries := slices.Concat(queued, delivered[:2000], queued[:300])
	random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })

	buffer, now, waited := newCoalescer(), time.Now(), 0
	inside := map[*hookferryv1.LogEntry]int{}
	for len(entries) > 0 || !buffer.nextDue().IsZero() {
		var polled []polledEntry
		for range min(random.IntN(3*busyEntries), len(entries)) {
			polled, entries = append(polled, polledEntry{entry: entries[0], bytes: random.IntN(maxWaitingBytes / 200)}), entries[1:]
			inside[polled[len(polled)-1].entry]++
		}
		now = now.Add(time.Duration(random.IntN(1000)) * time.Millisecond)
		due, kept := buffer.add(polled, now)
		waited += len(kept)
		left := 0
		for _, each := range due {
			if each.waited {
				left += each.bytes
			}
			inside[each.entry]--
			require.False(t, !isOnlyQueued(each.entry) && buffer.byRef[each.entry.GetEventRef()] != nil, "a result left without its event")
		}
		require.LessOrEqual(t, buffer.bytes, maxWaitingBytes)
		require.True(t, buffer.nextDue().IsZero() || buffer.nextDue().After(now) || left >= maxOverdueBytes)
	}
	assert.Greater(t, waited, busyEntries)
	assert.Zero(t, buffer.bytes)
	for _, count := range inside {
		require.Zero(t, count)
	}
}
