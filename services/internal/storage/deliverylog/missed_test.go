package deliverylog_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// history collects the entries of one endpoint's deliveries, which are a second apart.
type history struct {
	endpointID string
	now        time.Time
	entries    []*hookferryv1.LogEntry
}

// logged is a delivery in its final state.
type logged struct {
	*hookferryv1.DeliveryState
	event Event
}

func newHistory() *history { return &history{endpointID: ids.Endpoint.New(Noon), now: Noon} }

func (h *history) tick() time.Time {
	h.now = h.now.Add(time.Second)
	return h.now
}

func (h *history) publish(id, data string, status delivery.Status) logged {
	e, state := NewEvent("acme", h.tick()), NewState(h.now, Pending)
	e.Id, e.Data, state.EndpointId = h.endpointID+id, []byte(data), h.endpointID
	h.entries = append(h.entries, e.First(state))
	return h.end(logged{state, e}, status, delivery.NoReason)
}

func (h *history) replay(of logged, status delivery.Status) logged {
	replay := delivery.NewReplay(ids.Delivery.New(h.tick()), of.DeliveryState, of.event.Ref, of.event.Event)
	h.entries = append(h.entries, replay.Entry)
	return h.end(logged{delivery.Queued(replay.Delivery), of.event}, status, delivery.NoReason)
}

func (h *history) end(d logged, status delivery.Status, reason delivery.Reason) logged {
	state := &hookferryv1.DeliveryState{Id: d.GetId(), EndpointId: d.GetEndpointId(), ReplayOf: d.GetReplayOf(), Status: status, Reason: reason}
	h.entries = append(h.entries, d.event.Update(state))
	return logged{state, d.event}
}

func (h *history) missed() deliverylog.Filter {
	return deliverylog.Filter{Tenant: "acme", EndpointID: h.endpointID, Missed: true}
}

func idsOf(deliveries ...logged) (found []string) {
	for _, d := range deliveries {
		found = append(found, d.GetId())
	}
	return found
}

func TestMissedCountsEachEventOnceAndNoneThatArrived(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		for name, play := range map[string]func(h *history, failed logged) []string{
			"no replay": func(_ *history, failed logged) []string { return idsOf(failed) },
			"three replays in vain": func(h *history, failed logged) []string {
				h.replay(failed, Failed)
				h.replay(failed, Skipped)
				return idsOf(h.replay(failed, Failed))
			},
			"the second replay arrived": func(h *history, failed logged) []string {
				h.replay(failed, Failed)
				h.replay(failed, Delivered)
				return nil
			},
			"a replay failed after one arrived": func(h *history, failed logged) []string {
				h.replay(h.replay(failed, Delivered), Failed)
				return nil
			},
			"a replay waits": func(h *history, failed logged) []string {
				h.replay(failed, Pending)
				h.replay(failed, Failed)
				return nil
			},
			"the last replay was cancelled": func(h *history, failed logged) []string {
				h.replay(failed, Failed)
				h.end(h.replay(failed, Pending), Failed, delivery.Cancelled)
				return nil
			},
			"a replay arrived, and the entry that links it was lost": func(h *history, failed logged) []string {
				h.replay(failed, Delivered)
				h.entries = slices.Delete(h.entries, len(h.entries)-2, len(h.entries)-1)
				return nil
			},
			"it arrived at another endpoint": func(h *history, failed logged) []string {
				h.entries = append(h.entries, failed.event.Update(NewState(h.tick(), Delivered)))
				return idsOf(failed)
			},
			"published twice": func(h *history, _ logged) []string { return idsOf(h.publish("one", `1`, Skipped)) },
			"published again, and arrived": func(h *history, _ logged) []string {
				h.publish("one", `1`, Delivered)
				return nil
			},
			"published again by mistake, and that was cancelled": func(h *history, failed logged) []string {
				h.end(h.publish("one", `1`, Pending), Failed, delivery.Cancelled)
				return idsOf(failed)
			},
			"its id was used for other data": func(h *history, failed logged) []string {
				h.publish("one", `2`, Delivered)
				return idsOf(h.publish("one", `3`, Failed), failed)
			},
			"its id was used for another type": func(h *history, failed logged) []string {
				h.publish("one", `1`, Delivered).event.Type = "order.shipped"
				return idsOf(failed)
			},
		} {
			h := newHistory()
			want := play(h, h.publish("one", `1`, Failed))
			Project(t, log, h.entries...)
			assert.Equal(t, want, ListAll(t, log, h.missed(), 10), name)
		}
	})
}

func TestMissedIsTheSameInAnyOrderOfEntries(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		rapid.Check(t, func(draw *rapid.T) {
			h, byEvent := newHistory(), map[string][]logged{}
			for range rapid.IntRange(1, 12).Draw(draw, "deliveries") {
				name := rapid.SampledFrom([]string{"a", "b", "c", "d"}).Draw(draw, "event")
				status := rapid.SampledFrom([]delivery.Status{Failed, Failed, Skipped, Skipped, Pending, Delivered}).Draw(draw, "status")
				if earlier := byEvent[name]; len(earlier) > 0 && rapid.Bool().Draw(draw, "replay") {
					byEvent[name] = append(earlier, h.replay(rapid.SampledFrom(earlier).Draw(draw, "original"), status))
				} else {
					byEvent[name] = append(earlier, h.publish(name, `1`, status))
				}
			}
			var want []string
			for _, all := range byEvent {
				if !slices.ContainsFunc(all, func(d logged) bool { return d.GetStatus() == Pending || d.GetStatus() == Delivered }) {
					want = append(want, all[len(all)-1].GetId())
				}
			}
			slices.Sort(want)
			for batch := range slices.Chunk(rapid.Permutation(slices.Repeat(h.entries, 2)).Draw(draw, "order"), 7) {
				require.NoError(draw, log.Project(t.Context(), batch))
			}

			count, err := log.Count(t.Context(), h.missed(), math.MaxInt64)
			require.NoError(draw, err)
			require.EqualValues(draw, len(want), count)
			oldest, err := log.IDs(t.Context(), h.missed(), deliverylog.Scan{Limit: 2})
			require.NoError(draw, err)
			require.Equal(draw, fmt.Sprint(want[:min(len(want), 2)]), fmt.Sprint(oldest))
			slices.Reverse(want)
			require.Equal(draw, want, ListAll(draw, log, h.missed(), 1))
		})
	})
}

func TestMissedCombinesWithStatuses(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		h := newHistory()
		failed, skipped := h.publish("a", `1`, Failed), h.publish("b", `1`, Skipped)
		h.publish("c", `1`, Delivered)
		Project(t, log, h.entries...)
		for status, want := range map[delivery.Status][]string{Failed: idsOf(failed), Skipped: idsOf(skipped), Delivered: nil} {
			filter := h.missed()
			filter.Statuses = []delivery.Status{status}
			assert.Equal(t, want, ListAll(t, log, filter, 10))
		}
	})
}

func TestAnEventThatArrivedIsNotMissedOnceItsDeliveryIsOld(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		expire(t, log, Noon, Retention)
		h := newHistory()
		arrived, failed, failedAtFirst := h.publish("a", `1`, Delivered), h.publish("b", `1`, Failed), h.publish("c", `1`, Failed)
		h.replay(failedAtFirst, Delivered)
		h.now = Noon.Add(10 * Day)
		h.replay(arrived, Failed)
		h.replay(failedAtFirst, Failed)
		want := idsOf(h.replay(failed, Failed))
		Project(t, log, h.entries...)

		expire(t, log, Noon.Add(Retention+2*Day), Retention)
		assert.Equal(t, want, ListAll(t, log, h.missed(), 10))

		for range 2 {
			expire(t, log, Noon.Add(Retention+12*Day), Retention)
		}
		assert.Empty(t, ListAll(t, log, deliverylog.Filter{Tenant: "acme"}, 10), "the proof goes after what needed it")
	})
}

func TestLatestPrefersWhatIsPending(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		h := newHistory()
		original := h.publish("a", `1`, Failed)
		latest := func() string {
			Project(t, log, h.entries...)
			found, err := log.Latest(t.Context(), ReadDelivery(t, log, "acme", original.GetId()))
			require.NoError(t, err)
			return found.State.GetId()
		}
		h.entries = append(h.entries, original.event.Update(NewState(h.tick(), Pending)))
		assert.Equal(t, original.GetId(), latest(), "another endpoint's delivery does not count")
		waiting, newest := h.replay(original, Pending), h.replay(original, Failed)
		assert.Equal(t, waiting.GetId(), latest())
		h.end(waiting, Failed, delivery.NotRetryable)
		assert.Equal(t, newest.GetId(), latest())
	})
}

func TestNotReplayedCanKeepCancelledDeliveries(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		h := newHistory()
		cancelled := h.end(h.publish("a", `1`, Pending), Failed, delivery.Cancelled)
		replay := h.replay(h.end(h.publish("b", `1`, Pending), Failed, delivery.Cancelled), Delivered)
		// Its request was in flight when it was cancelled.
		overtaken := h.end(h.publish("c", `1`, Pending), Failed, delivery.Cancelled)
		Project(t, log, append(h.entries, overtaken.event.Update(Attempted(overtaken.DeliveryState, 1, Failed)))...)
		filter := deliverylog.Filter{Tenant: "acme", NotReplayed: true}
		assert.Equal(t, idsOf(replay), ListAll(t, log, filter, 10))
		filter.WithCancelled = true
		assert.Equal(t, idsOf(overtaken, replay, cancelled), ListAll(t, log, filter, 10))
	})
}

func TestRetryAfterKeepsTheRetriesThatAreNotDue(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		ahead, due, queued := Attempted(NewState(Noon, Pending), 1, Pending), Attempted(NewState(Noon, Pending), 1, Pending), NewState(Noon, Pending)
		later := timestamppb.New(Noon.Add(time.Minute))
		ahead.NextAttemptAt, due.NextAttemptAt, queued.NextAttemptAt = later, timestamppb.New(Noon), later
		Project(t, log, NewEvent("acme", Noon).First(ahead, due, queued))
		assert.Equal(t, []string{ahead.GetId()}, ListAll(t, log, deliverylog.Filter{Tenant: "acme", RetryAfter: Noon}, 10))
	})
}

func TestStatesHasEachLoggedDeliveryOfMany(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		h := newHistory()
		failed := h.publish("a", `1`, Failed)
		replay := h.replay(failed, Pending)
		Project(t, log, append(h.entries, failed.event.Update(Attempted(replay.DeliveryState, 3, Delivered)))...)
		unknown := slices.Repeat([]string{ids.Delivery.New(Noon)}, MoreThanAChunk)

		states, err := log.States(t.Context(), slices.Concat(idsOf(failed), unknown, idsOf(replay)))
		require.NoError(t, err)
		require.Len(t, states, 2)
		slices.SortFunc(states, func(a, b *hookferryv1.DeliveryState) int { return strings.Compare(a.GetId(), b.GetId()) })
		RequireSame(t, &hookferryv1.DeliveryState{Id: failed.GetId(), Status: Failed, ReplayedBy: replay.GetId()}, states[0])
		RequireSame(t, &hookferryv1.DeliveryState{Id: replay.GetId(), Status: Delivered, AttemptCount: 3}, states[1])
	})
}

func TestMissedIsCountedRightPastManyThatAreNot(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		const missed = 300
		var entries []*hookferryv1.LogEntry
		for i := range missed + MoreThanAChunk {
			entry := OfType(fmt.Sprint("type.", i%6), SomeEndpoint, second(i), Failed)
			if i >= missed {
				entry.Deliveries = append(entry.Deliveries, NewState(second(i), Delivered))
			}
			// Another tenant uses the newest missed event's id for all of its own.
			theirs := NewEvent("globex", second(i))
			if theirs.Id = "reused"; i == missed-1 {
				entry.Event.Id = theirs.Id
			}
			entries = append(entries, entry, theirs.First())
		}
		again := OfType("type.5", SomeEndpoint, second(-1), Failed)
		again.Event.Id = entries[2*(missed-7)].GetEvent().GetId()
		Project(t, log, append(entries, again)...)

		filter := deliverylog.Filter{Tenant: "acme", EndpointID: SomeEndpoint, Missed: true}
		for atMost, want := range map[int64]int64{1: 1, 100: 100, 1000: missed, math.MaxInt64: missed} {
			count, err := log.Count(t.Context(), filter, atMost)
			require.NoError(t, err)
			assert.Equal(t, want, count)
		}
		assert.Len(t, ListAll(t, log, filter, 100), missed)
	})
}
