package store_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

var beforeNoon = Noon.Add(-time.Minute)

// publication is an event with one delivery.
type publication struct {
	Event
	state *hookferryv1.DeliveryState
}

func published(tenant, id string, at time.Time) publication {
	p := publication{NewEvent(tenant, at), NewState(at, Pending)}
	p.Id = id
	return p
}

func (p publication) entry() *hookferryv1.LogEntry { return p.First(p.state) }

func (p publication) attempt(number int32) *hookferryv1.LogEntry {
	state := Attempted(p.state, number, Failed)
	state.Attempt.Response.Body = p.echo()
	return p.Update(state)
}

func (p publication) echo() string { return "<" + p.Ref + ">" }

// bodies counts the payload and the responses' bodies that are stored. A reader hides the bodies of an event without a payload.
func (p publication) bodies(t *testing.T, s *store.Store) int {
	t.Helper()
	payload := ReadDelivery(t, s.Log, p.Tenant, p.state.GetId()).Event.GetData()
	return min(len(payload), 1) + strings.Count(store.StoredAttempts(t, s), p.echo())
}

func remove(t *testing.T, s *store.Store, id string, at time.Time) store.Removed {
	t.Helper()
	removed, err := s.RemovePayload(t.Context(), "acme", id, at, controldb.AuditEntry{ID: ids.Audit.New(at), Tenant: "acme"})
	require.NoError(t, err)
	return removed
}

func TestARemovalCoversEveryEarlierPublicationOfItsID(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		logged := []publication{published("acme", "1042", Noon.Add(time.Second)), published("acme", eventrule.ScopeID("1042", "/shop"), beforeNoon)}
		for range 25 {
			logged = append(logged, published("acme", "1042", beforeNoon))
		}
		for _, p := range logged {
			Project(t, s.Log, p.entry(), p.attempt(1))
		}
		assert.Equal(t, store.Removed{Events: 27}, remove(t, s, "1042", Noon))
		assert.Zero(t, logged[26].bodies(t, s))
		audit, err := s.Audit.List(t.Context(), controldb.AuditFilter{Tenant: "acme"}, storage.Page{Limit: 5})
		require.NoError(t, err)
		assert.Len(t, audit.Items, 1)

		removed := append(logged[:3:3], published("acme", "1042", Noon), published("acme", eventrule.ScopeID("1042", "/till"), beforeNoon))
		kept := []publication{published("acme", "1042", Noon.Add(time.Minute)), published("acme", "10420", beforeNoon), published("other", "1042", beforeNoon)}
		var rebuilt []*hookferryv1.LogEntry
		for _, p := range append(removed, kept...) {
			rebuilt = append(rebuilt, p.entry(), p.attempt(1), p.attempt(2))
		}
		Project(t, s.Log, rebuilt...)
		for _, p := range removed {
			assert.Zero(t, p.bodies(t, s), p.Id)
		}
		for _, p := range kept {
			assert.Equal(t, 3, p.bodies(t, s), p.Id)
		}

		remove(t, s, "1042", Noon.Add(time.Hour))
		Project(t, s.Log, kept[0].attempt(3))
		assert.Zero(t, kept[0].bodies(t, s), "a second removal reaches further")
	})
}

func TestSweepsFinishARemovalAndCatchWhatWasWrittenPastIt(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx, p := t.Context(), published("acme", "1042", beforeNoon)
		Project(t, s.Log, p.entry())
		isDue := func(at time.Time) bool {
			due, err := s.Due(ctx, at, at, time.Minute)
			require.NoError(t, err)
			assert.False(t, due.Deletions || due.Erasures)
			return due.Removals
		}
		assert.False(t, isDue(Noon))
		// The process that removes it crashes after this step.
		crashed := controldb.Removal{Tenant: "acme", EventID: "1042", FirstKeptRef: ids.Ref.Floor(Noon), At: Noon}
		require.NoError(t, s.Removals.Add(ctx, crashed, controldb.AuditEntry{ID: ids.Audit.New(Noon)}))

		for i, age := range []time.Duration{time.Second, time.Minute, 2 * Day, 7 * Day, 40 * Day} {
			Project(t, store.Unguarded(s), p.attempt(int32(i+1)))
			require.Positive(t, p.bodies(t, s))
			require.True(t, isDue(Noon.Add(age)), age)
			require.NoError(t, s.SweepRemovals(ctx, Noon.Add(age)))
			assert.Zero(t, p.bodies(t, s), age)
			assert.False(t, isDue(Noon.Add(age)), age)
		}
	})
}

func isRecorded(t *testing.T, s *store.Store, id string) bool {
	t.Helper()
	p := controldb.Publication{Tenant: "acme", EventID: id, Ref: ids.Ref.New(beforeNoon)}
	gone, err := s.Removals.Check(t.Context(), []controldb.Publication{p})
	require.NoError(t, err)
	return gone.PayloadOf(p)
}

func TestARemovalIsForgottenOnlyOnceNothingCanBringThePayloadBack(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		Project(t, s.Log, published("acme", "pending", beforeNoon).entry())
		remove(t, s, "pending", Noon)
		remove(t, s, "gone", Noon)
		sweepAndExpire := func(now, oldestRecord time.Duration) {
			require.NoError(t, s.SweepRemovals(ctx, Noon.Add(now)))
			require.NoError(t, s.Removals.Expire(ctx, Noon.Add(oldestRecord)))
		}

		sweepAndExpire(7*Day, 8*Day)
		assert.True(t, isRecorded(t, s, "gone"), "it may still be on its way to the log")
		sweepAndExpire(40*Day, 39*Day)
		assert.True(t, isRecorded(t, s, "gone"), "the log topic may have its last attempt")
		sweepAndExpire(90*Day, 91*Day)
		assert.False(t, isRecorded(t, s, "gone"))
		assert.True(t, isRecorded(t, s, "pending"))

		_, err := s.Erasures.Erase(ctx, "acme", Noon.Add(Day), controldb.AuditEntry{ID: ids.Audit.New(Noon)})
		require.NoError(t, err)
		require.NoError(t, s.PurgeErased(ctx, Noon.Add(Day), time.Minute))
		assert.False(t, isRecorded(t, s, "pending"))
	})
}

func deadLetter(tenant, eventType, id string, at time.Time) topics.DeadLetter {
	value := fmt.Sprintf(`{"tenant": %q, "type": %q, "id": %q, "data": "secret"}`, tenant, eventType, id)
	return topics.DeadLetter{Reason: "data: 'secret' is too short", Topic: tenant + eventType + id, Timestamp: at, Key: []byte("secret"), Value: []byte(value)}
}

// emptied says which of the letters have lost their payloads.
func emptied(t *testing.T, s *store.Store, letters ...topics.DeadLetter) (each []bool) {
	t.Helper()
	for _, letter := range letters {
		stored, err := s.DeadLetters.Get(t.Context(), letter.ID())
		require.NoError(t, err)
		if stored.PayloadRemoved {
			letter = letter.WithoutPayload()
		}
		assert.Equal(t, []string{letter.Reason, string(letter.Key), string(letter.Value)}, []string{stored.Reason, string(stored.Key), string(stored.Value)})
		assert.False(t, stored.Truncated)
		each = append(each, stored.PayloadRemoved)
	}
	return each
}

func TestARemovalReachesDeadLetters(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx, later := t.Context(), Noon.Add(time.Minute)
		old, stored := deadLetter("acme", "old", "a.b", beforeNoon), deadLetter("acme", "paid", "a.b", beforeNoon)
		others := deadLetter("other", "paid", "a.b", beforeNoon)
		require.NoError(t, s.DeadLetters.Add(ctx, []topics.DeadLetter{old}))
		store.Tamper(t, s, `UPDATE dead_letters SET event_ref = '', event_id = '', event_type = ''`) // As an older release stores it.
		require.NoError(t, s.DeadLetters.Add(ctx, []topics.DeadLetter{stored, others}))
		require.NoError(t, s.DeadLetters.MarkRepublished(ctx, []string{stored.ID()}, Noon))

		assert.Equal(t, store.Removed{DeadLetters: 2}, remove(t, s, "a.b", Noon))
		assert.Equal(t, []bool{true, true, false}, emptied(t, s, old, stored, others))

		failedAgain, anew := deadLetter("acme", "again", "a.b", later), deadLetter("acme", "paid", "a.b", later)
		failedAgain.Headers = topics.WithFirstArrival(nil, beforeNoon)
		all := []topics.DeadLetter{old, stored, failedAgain, anew, others}
		store.Tamper(t, s, `DELETE FROM dead_letters`)
		require.NoError(t, s.DeadLetters.Add(ctx, all))
		assert.Equal(t, []bool{true, true, true, false, false}, emptied(t, s, all...))
	})
}

func TestDeadLettersLoseTheirPayloadsByAgeAndType(t *testing.T) {
	OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		letters := []topics.DeadLetter{deadLetter("acme", "short", "1", Noon), deadLetter("acme", "", "", Noon), deadLetter("acme", "long", "1", Noon)}
		for i := range 250 {
			letters = append(letters, deadLetter("acme", "plain", fmt.Sprint(i), beforeNoon))
		}
		require.NoError(t, s.DeadLetters.Add(t.Context(), letters))
		keep := deliverylog.PayloadRetention{ByType: map[string]time.Duration{"short": time.Hour, "long": 7 * Day}}
		after := func(age time.Duration) []bool {
			require.NoError(t, s.ExpirePayloads(t.Context(), Noon.Add(age), keep))
			return emptied(t, s, letters[:3]...)
		}

		assert.Equal(t, []bool{false, false, false}, after(time.Minute))
		assert.Equal(t, []bool{true, false, false}, after(2*Day), "there is no default")
		keep.Default = Day
		assert.Equal(t, []bool{true, true, false}, after(2*Day))
		assert.Equal(t, []bool{true, true, true}, after(8*Day))
	})
}
