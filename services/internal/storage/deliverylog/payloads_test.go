package deliverylog_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// answered is the entries of an event with two deliveries, whose receivers quote the payload. The first is delivered by its second attempt.
func answered(tenant string, at time.Time) []*hookferryv1.LogEntry {
	e, retried, prompt := NewEvent(tenant, at), NewState(at, Pending), NewState(at, Pending)
	e.Data, e.SearchKeys = []byte(`{"card":"secret"}`), []string{"key"}
	return []*hookferryv1.LogEntry{
		e.First(retried, prompt),
		e.Update(WithBodies(Attempted(retried, 1, Pending), strings.Repeat("bad card: secret. ", 250))),
		e.Update(WithBodies(Attempted(retried, 2, Delivered), "got secret")),
		e.Update(WithBodies(Attempted(prompt, 1, Delivered), "got secret")),
	}
}

// requireAnswered checks all that Get says of the deliveries that answered made.
func requireAnswered(t *testing.T, log deliverylog.Log, entries []*hookferryv1.LogEntry, removed bool) {
	t.Helper()
	if entries = slices.Clone(entries); removed {
		for i := range entries {
			entries[i] = deliverylog.WithoutPayload(entries[i])
		}
	}
	for _, updates := range [][]*hookferryv1.LogEntry{entries[1:3], entries[3:]} {
		last := updates[len(updates)-1].GetDeliveries()[0]
		got, err := log.Get(t.Context(), entries[0].GetEvent().GetTenant(), last.GetId())
		require.NoError(t, err)
		require.Equal(t, removed, got.PayloadRemoved)
		RequireSame(t, entries[0].GetEvent(), got.Event)
		RequireSame(t, last, got.State)
		require.Len(t, got.Attempts, len(updates))
		for i, update := range updates {
			RequireSame(t, update.GetDeliveries()[0].GetAttempt(), got.Attempts[i])
		}
	}
}

func removePayloads(t *testing.T, log deliverylog.Log, tenant string, refs ...string) {
	t.Helper()
	require.NoError(t, log.RemovePayloads(t.Context(), tenant, refs))
}

func TestRemovePayloadsLeavesAllButPayloadsAndBodies(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		removed, kept, theirs := answered("acme", second(2)), answered("acme", second(1)), answered("globex", Noon)
		all := slices.Concat(removed, kept, theirs)
		Project(t, log, all...)
		requireAnswered(t, log, removed, false)

		removePayloads(t, log, "acme")
		for range 2 {
			removePayloads(t, log, "acme", removed[0].GetEventRef(), theirs[0].GetEventRef(), ids.Ref.New(Noon))
			Project(t, log, all...)
			requireAnswered(t, log, removed, true)
		}
		requireAnswered(t, log, kept, false)
		requireAnswered(t, log, theirs, false)

		_, err := log.Payload(t.Context(), removed[0].GetEventRef())
		require.ErrorIs(t, err, deliverylog.ErrPayloadRemoved)
		list, err := log.List(t.Context(), ofAcme, storage.Page{Limit: 10})
		require.NoError(t, err)
		require.Len(t, list.Items, 4)
		for i, d := range list.Items {
			assert.Equal(t, i < 2, d.PayloadRemoved)
			assert.Equal(t, i < 2, d.State.GetAttempt().GetResponse().GetBody() == "")
		}
		events, err := log.Events(t.Context(), removed[0].GetEvent().GetId(), "acme", storage.Page{Limit: 1})
		require.NoError(t, err)
		assert.True(t, events.Items[0].PayloadRemoved)
		assert.Equal(t, second(2), events.Items[0].OccurredAt)
		assert.Equal(t, deliveryIDs(list.Items), findAll(t, log, "key", ofAcme, 10))
		assert.Equal(t, deliveryIDs(list.Items[2:]), grepAll(t, log, "secret", ofAcme, 10, plentyOfTime()))
	})
}

func TestAnEventWithoutDataWinsInAnyOrder(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		random := rand.New(rand.NewPCG(1, 1))
		var events [][]*hookferryv1.LogEntry
		var entries []*hookferryv1.LogEntry
		for i := range 40 {
			events = append(events, answered("acme", second(i)))
			entries = append(entries, deliverylog.WithoutPayload(events[i][0]))
			for _, entry := range events[i] {
				stripped := deliverylog.WithoutPayload(entry)
				entries = append(entries, [][]*hookferryv1.LogEntry{{entry}, {stripped}, {entry, stripped}, {entry, entry}}[random.IntN(4)]...)
			}
		}
		random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		for batch := range slices.Chunk(entries, 50) {
			Project(t, log, batch...)
		}
		for _, each := range events {
			requireAnswered(t, log, each, true)
		}
	})
}

func TestAnAttemptCountsOnceWithAndWithoutItsBodies(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		entries := answered("acme", Noon)
		for _, entry := range entries[1:] {
			timed(entry.GetDeliveries()[0], Noon, time.Second)
		}
		Project(t, log, entries...)
		for _, entry := range entries {
			Project(t, log, deliverylog.WithoutPayload(entry))
		}
		rollups, err := log.Rollups(t.Context(), []string{SomeEndpoint}, time.Hour, Noon, Noon)
		require.NoError(t, err)
		require.Len(t, rollups, 1)
		assert.Equal(t, []int64{2, 1}, []int64{rollups[0].Delivered, rollups[0].Failed})
	})
}

func TestAnEventWithoutItsPayloadIsNotMissed(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		removed, kept := OfType("a", SomeEndpoint, second(1), Failed), OfType("a", SomeEndpoint, second(2), Skipped)
		// Nothing shows that the delivered one had the same data.
		arrived, again := OfType("a", SomeEndpoint, second(3), Delivered), OfType("a", SomeEndpoint, second(4), Failed)
		again.Event.Id = arrived.GetEvent().GetId()
		Project(t, log, removed, kept, arrived, again)
		removePayloads(t, log, "acme", removed.GetEventRef(), arrived.GetEventRef())

		missed := deliverylog.Filter{Tenant: "acme", EndpointID: SomeEndpoint, Missed: true}
		assert.Equal(t, firstIDs(again, kept), ListAll(t, log, missed, 1))
		count, err := log.Count(t.Context(), missed, 10)
		require.NoError(t, err)
		assert.EqualValues(t, 2, count)
		oldest, err := log.IDs(t.Context(), missed, deliverylog.Scan{Limit: 1})
		require.NoError(t, err)
		assert.Equal(t, firstIDs(kept), oldest)
	})
}

func expirePayloads(t *testing.T, log deliverylog.Log, now time.Time, keep deliverylog.PayloadRetention) {
	t.Helper()
	require.NoError(t, log.ExpirePayloads(t.Context(), now, keep))
}

// withoutPayloads returns the ids of acme's deliveries that have lost their payload, newest first.
func withoutPayloads(t *testing.T, log deliverylog.Log) (found []string) {
	t.Helper()
	for page := (storage.Page{Limit: 200}); ; {
		list, err := log.List(t.Context(), ofAcme, page)
		require.NoError(t, err)
		found = append(found, deliveryIDs(slices.DeleteFunc(list.Items, func(d *deliverylog.Delivery) bool { return !d.PayloadRemoved }))...)
		if page.Before = list.Next; list.Next == "" {
			return found
		}
	}
}

func TestPayloadsExpireByTheirType(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		expire(t, log, Noon, Retention)
		keep := deliverylog.PayloadRetention{Default: time.Hour, ByType: map[string]time.Duration{"brief": 10 * time.Second, "long": 2 * Day, "kept": 0}}
		brief, long, kept := OfType("brief", SomeEndpoint, Noon, Failed), OfType("long", SomeEndpoint, second(2), Skipped), OfType("kept", SomeEndpoint, Noon, Failed)
		usual := answered("acme", second(1))
		Project(t, log, append(usual, brief, long, kept)...)

		expirePayloads(t, log, Noon.Add(10*Day), deliverylog.PayloadRetention{})
		expirePayloads(t, log, second(9), keep)
		assert.Empty(t, withoutPayloads(t, log))
		expirePayloads(t, log, second(11), keep)
		assert.Equal(t, firstIDs(brief), withoutPayloads(t, log))
		expirePayloads(t, log, second(3600), keep)
		requireAnswered(t, log, usual, false)
		expirePayloads(t, log, second(3602), keep)
		requireAnswered(t, log, usual, true)
		assert.Len(t, withoutPayloads(t, log), 3)

		expirePayloads(t, log, Noon.Add(10*Day), keep)
		assert.Len(t, withoutPayloads(t, log), 4)
		assert.Equal(t, kept.GetEvent().GetData(), ReadDelivery(t, log, "acme", firstIDs(kept)[0]).Event.GetData())
		Project(t, log, usual...)
		requireAnswered(t, log, usual, true)
	})
}

func TestAPendingDeliveryKeepsItsPayloadUntilItEnds(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		keep, later := deliverylog.PayloadRetention{Default: time.Hour}, Noon.Add(5*Day)
		retried, replayed, deleted := answered("acme", second(3)), NewEvent("acme", second(2)), OfType("a", ids.Endpoint.New(Noon), second(1), Pending)
		replay := NewState(Noon.Add(4*Day), Pending)
		Project(t, log, retried[0], retried[1], retried[3], replayed.First(NewState(second(2), Failed), replay), deleted)
		expirePayloads(t, log, later, keep)
		expirePayloads(t, log, later, keep)
		assert.Empty(t, withoutPayloads(t, log))
		assert.NotEmpty(t, ReadDelivery(t, log, "acme", firstIDs(retried[3])[0]).State.GetAttempt().GetResponse().GetBody())

		Project(t, log, retried[2], replayed.Update(Attempted(replay, 1, Delivered)))
		require.NoError(t, log.FailPending(t.Context(), &endpoint.Endpoint{ID: deleted.GetDeliveries()[0].GetEndpointId(), Tenant: "acme"}))
		expirePayloads(t, log, later, keep)
		assert.Equal(t, ListAll(t, log, ofAcme, 10), withoutPayloads(t, log))
		requireAnswered(t, log, retried, true)
	})
}

func TestPayloadsThatComeLateExpireToo(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		keep, later := deliverylog.PayloadRetention{Default: time.Hour}, Noon.Add(5*Day)
		var entries []*hookferryv1.LogEntry
		for i := range 2 * MoreThanAChunk {
			entries = append(entries, withData("acme", second(i/2), "1"))
		}
		Project(t, log, entries[:MoreThanAChunk]...)
		expirePayloads(t, log, later, keep)
		assert.Len(t, withoutPayloads(t, log), MoreThanAChunk)

		// Replicas expire payloads while a rebuild goes on.
		var busy errgroup.Group
		for batch := range slices.Chunk(entries[MoreThanAChunk:], 300) {
			busy.Go(func() error { return log.Project(t.Context(), batch) })
			busy.Go(func() error { return log.ExpirePayloads(t.Context(), later, keep) })
		}
		require.NoError(t, busy.Wait())
		expirePayloads(t, log, later, keep)
		assert.Len(t, withoutPayloads(t, log), len(entries))
	})
}

// However retention changes and whenever events arrive, each call removes exactly those that are due by then.
func TestPayloadsExpireAsTheLatestRetentionSays(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		random := rand.New(rand.NewPCG(2, 2))
		types, durations := []string{"a", "b", "c"}, []time.Duration{0, time.Minute, time.Hour, 3 * time.Hour}
		var waiting []*hookferryv1.LogEntry
		var want []string
		for round, now := 0, Noon; round < 25; round, now = round+1, now.Add(20*time.Minute) {
			arrivals := make([]*hookferryv1.LogEntry, 6)
			for i := range arrivals {
				age := time.Duration(random.IntN(4*60))*time.Minute + time.Second
				arrivals[i] = OfType(types[i%len(types)], SomeEndpoint, now.Add(-age), Delivered)
			}
			Project(t, log, arrivals...)
			keep := deliverylog.PayloadRetention{Default: durations[random.IntN(len(durations))], ByType: map[string]time.Duration{}}
			for range random.IntN(3) {
				keep.ByType[types[random.IntN(len(types))]] = durations[random.IntN(len(durations))]
			}
			expirePayloads(t, log, now, keep)

			waiting = slices.DeleteFunc(append(waiting, arrivals...), func(entry *hookferryv1.LogEntry) bool {
				kept := keep.Of(entry.GetEvent().GetType())
				isDue := kept > 0 && entry.GetEvent().GetOccurredAt().AsTime().Before(now.Add(-kept))
				if isDue {
					want = append(want, firstIDs(entry)...)
				}
				return isDue
			})
			require.ElementsMatch(t, want, withoutPayloads(t, log), "round %d, %v", round, keep)
		}
	})
}
