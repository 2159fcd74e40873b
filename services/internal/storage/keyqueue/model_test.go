package keyqueue_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// model is one endpoint's queue as a list, in the order in which its rows were added.
type model struct {
	endpointID string
	rows       []keyqueue.Row
	ended      map[string]bool
}

func (m *model) index(id string) int {
	return slices.IndexFunc(m.rows, func(r keyqueue.Row) bool { return r.DeliveryID == id })
}

func (m *model) apply(changes keyqueue.Changes) {
	own := func(rows []keyqueue.Row) []keyqueue.Row {
		return slices.DeleteFunc(slices.Clone(rows), func(r keyqueue.Row) bool { return r.EndpointID != m.endpointID })
	}
	for _, row := range own(changes.Add) {
		if m.index(row.DeliveryID) < 0 && !m.ended[row.DeliveryID] {
			m.rows = append(m.rows, row)
		}
	}
	for _, row := range own(changes.Reschedule) {
		if i := m.index(row.DeliveryID); i >= 0 && m.rows[i].Attempt <= row.Attempt {
			m.rows[i] = row
		}
	}
	for _, row := range own(slices.Concat(changes.Remove, changes.End)) {
		if i := m.index(row.DeliveryID); i >= 0 {
			m.rows = slices.Delete(m.rows, i, i+1)
		}
	}
	for _, row := range own(changes.End) {
		m.ended[row.DeliveryID] = true
	}
}

func byKey(rows []keyqueue.Row) map[string][]keyqueue.Row {
	keys := map[string][]keyqueue.Row{}
	for _, row := range rows {
		row.Position = 0
		keys[row.KeyID] = append(keys[row.KeyID], row)
	}
	return keys
}

// due returns each key's rows up to its first that is not due.
func (m *model) due(now time.Time) map[string][]keyqueue.Row {
	keys := byKey(m.rows)
	for id, rows := range keys {
		if later := slices.IndexFunc(rows, func(r keyqueue.Row) bool { return r.DueAt.After(now) }); later == 0 {
			delete(keys, id)
		} else if later > 0 {
			keys[id] = rows[:later]
		}
	}
	return keys
}

func drawTime(t *rapid.T) time.Time {
	return storetest.Noon.Add(time.Duration(rapid.IntRange(0, 3).Draw(t, "second")) * time.Second)
}

// drawRows draws from few deliveries, so that changes repeat and meet each other. Every fourth has a key to itself.
func drawRows(t *rapid.T, models []*model, most int) []keyqueue.Row {
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) keyqueue.Row {
		id, number := rapid.SampledFrom(models).Draw(t, "endpoint").endpointID, rapid.IntRange(0, 11).Draw(t, "delivery")
		row := keyqueue.Row{
			DeliveryID: fmt.Sprint(id, "-", number), EndpointID: id, KeyID: keyqueue.KeyID(id, fmt.Sprint(number%4)), Record: []byte{byte(number)},
			Since: drawTime(t), DueAt: drawTime(t), Attempt: rapid.Int32Range(1, 3).Draw(t, "attempt"), ExtraAttempts: rapid.Int32Range(0, 1).Draw(t, "extra"),
		}
		if number%4 == 3 {
			row.KeyID = row.DeliveryID
		}
		return row
	}), 0, most).Draw(t, "rows")
}

func TestAQueueBehavesLikeAList(t *testing.T) {
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		storetest.FewerChecks(t)
		rapid.Check(t, func(t *rapid.T) {
			models := []*model{{ids.Endpoint.New(time.Now()), nil, map[string]bool{}}, {ids.Endpoint.New(time.Now()), nil, map[string]bool{}}}
			for range rapid.IntRange(1, 12).Draw(t, "steps") {
				changeBoth(t, s.KeyQueue, models)
				m, now := rapid.SampledFrom(models).Draw(t, "checked"), drawTime(t)
				m.checkDue(t, s.KeyQueue, now)
				m.checkCounts(t, s.KeyQueue, now)
				m.checkLines(t, s.KeyQueue)
			}
			require.NoError(t, s.KeyQueue.Erase(t.Context(), []*endpoint.Endpoint{{ID: models[0].endpointID}}))
			models[1].checkCounts(t, s.KeyQueue, storetest.Noon)
			require.NoError(t, s.KeyQueue.Erase(t.Context(), []*endpoint.Endpoint{{ID: models[1].endpointID}}))
			left, err := s.KeyQueue.Ages(t.Context(), "", 10)
			require.NoError(t, err)
			require.NotContains(t, fmt.Sprint(left), models[0].endpointID)
			require.NotContains(t, fmt.Sprint(left), models[1].endpointID)
		})
	})
}

func changeBoth(t *rapid.T, queue *keyqueue.Store, models []*model) {
	switch m := models[0]; rapid.IntRange(0, 9).Draw(t, "action") {
	case 8:
		forgotten, err := queue.Forget(t.Context(), m.endpointID, keyqueue.Forever)
		require.NoError(t, err)
		require.Len(t, m.ended, int(forgotten))
		clear(m.ended)
	case 9:
		rows := drawRows(t, models[:1], 4)
		require.NoError(t, queue.End(t.Context(), rows...))
		remembered := slices.DeleteFunc(slices.Clone(rows), func(r keyqueue.Row) bool { return m.index(r.DeliveryID) < 0 || !r.InOrder() })
		m.apply(keyqueue.Changes{Remove: rows, End: remembered})
	default:
		changes := keyqueue.Changes{Add: drawRows(t, models, 10), Reschedule: drawRows(t, models, 3), Remove: drawRows(t, models, 3), End: drawRows(t, models, 1)}
		// Of two schedules with one attempt, either may hold.
		slices.SortFunc(changes.Reschedule, func(a, b keyqueue.Row) int { return cmp.Compare(a.DeliveryID, b.DeliveryID) })
		changes.Reschedule = slices.CompactFunc(changes.Reschedule, func(a, b keyqueue.Row) bool { return a.DeliveryID == b.DeliveryID })
		applied, err := queue.Apply(t.Context(), changes)
		require.NoError(t, err)
		for _, m := range models {
			before := byKey(m.rows)
			m.apply(changes)
			did, after := cmp.Or(applied[m.endpointID], &keyqueue.Applied{}), byKey(m.rows)
			for key := range before {
				require.Equal(t, after[key] == nil, slices.Contains(did.Emptied, key), "whether the key is reported as emptied")
			}
			if applied[m.endpointID] != nil {
				require.Equal(t, []int{len(m.rows), len(m.ended)}, []int{int(did.Size), int(did.Ended)})
				require.Equal(t, did.Size+did.Ended == 0, did.Revision == 0)
			}
		}
	}
}

func (m *model) checkDue(t *rapid.T, queue *keyqueue.Store, now time.Time) {
	due := m.due(now)
	rows, next, err := queue.Due(t.Context(), keyqueue.Want{EndpointID: m.endpointID, Now: now, Rows: 100, Bytes: 100, Run: 100})
	require.NoError(t, err)
	require.Equal(t, due, byKey(rows))
	var wantNext time.Time
	for key, rows := range byKey(m.rows) {
		if due[key] == nil && (wantNext.IsZero() || rows[0].DueAt.Before(wantNext)) {
			wantNext = rows[0].DueAt
		}
	}
	require.Equal(t, wantNext, next)

	// However a read is limited, it has the first rows of its keys, and makes progress.
	limit, skipped := rapid.IntRange(1, 5), keyqueue.KeyID(m.endpointID, "0")
	want := keyqueue.Want{
		EndpointID: m.endpointID, Now: now, Rows: limit.Draw(t, "rows"), Bytes: limit.Draw(t, "bytes"), Run: limit.Draw(t, "run"),
		Stretch: rapid.Bool().Draw(t, "stretch"), Skip: map[string]bool{skipped: true},
	}
	rows, _, err = queue.Due(t.Context(), want)
	require.NoError(t, err)
	delete(due, skipped)
	require.Equal(t, len(due) > 0, len(rows) > 0)
	require.LessOrEqual(t, len(rows), min(want.Rows, want.Bytes))
	for key, run := range byKey(rows) {
		require.Equal(t, due[key][:min(len(run), len(due[key]))], run)
	}
}

func (m *model) checkCounts(t *rapid.T, queue *keyqueue.Store, now time.Time) {
	var want []keyqueue.Summary
	if len(m.rows) > 0 {
		oldest := slices.MinFunc(m.rows, func(a, b keyqueue.Row) int { return a.Since.Compare(b.Since) })
		want = append(want, keyqueue.Summary{EndpointID: m.endpointID, Size: int64(len(m.rows)), DueKeys: int64(len(m.due(now))), Since: oldest.Since})
	}
	summaries, err := queue.Summaries(t.Context(), []string{m.endpointID}, now)
	require.NoError(t, err)
	require.Equal(t, want, summaries)

	occupied, whole, err := queue.Occupied(t.Context(), []string{"other", m.endpointID}, 100)
	require.NoError(t, err)
	require.True(t, whole)
	require.ElementsMatch(t, slices.AppendSeq(slices.Collect(maps.Keys(m.ended)), maps.Keys(byKey(m.rows))), occupied[m.endpointID])
	_, whole, err = queue.Occupied(t.Context(), []string{m.endpointID}, 1)
	require.NoError(t, err)
	require.Equal(t, len(occupied[m.endpointID]) == 0, whole)
}

func (m *model) checkLines(t *rapid.T, queue *keyqueue.Store) {
	keys, previous := byKey(m.rows), keyqueue.Forever
	for page := (storage.Page{Limit: 2}); ; {
		list, err := queue.Lines(t.Context(), m.endpointID, page)
		require.NoError(t, err)
		for _, line := range list.Items {
			rows := keys[line.First.KeyID]
			require.Len(t, rows, int(line.Size))
			require.Equal(t, rows[0].DeliveryID, line.First.DeliveryID)
			require.False(t, line.First.DueAt.After(previous))
			previous = line.First.DueAt
			delete(keys, line.First.KeyID)
		}
		if page.Before = list.Next; list.Next == "" {
			break
		}
	}
	require.Empty(t, keys, "keys that were not listed")
}

func TestWritersAtOnceKeepTheCountsAndEachKeysOrder(t *testing.T) {
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		const writers, each = 4, 20
		endpointIDs := []string{ids.Endpoint.New(time.Now()), ids.Endpoint.New(time.Now())}
		var group errgroup.Group
		for writer := range writers {
			group.Go(func() error {
				var previous []keyqueue.Row
				for i := range each {
					var rows []keyqueue.Row
					for _, id := range []string{endpointIDs[writer%2], endpointIDs[1-writer%2]} {
						rows = append(rows, keyqueue.Row{
							DeliveryID: fmt.Sprintf("%s-%02d-%d", id, i, writer), EndpointID: id, KeyID: keyqueue.KeyID(id, fmt.Sprint(writer)), Attempt: 1, Record: []byte{1},
						})
					}
					// In the first half, the queues keep emptying.
					changes := keyqueue.Changes{Add: rows}
					if i < each/2 {
						changes = keyqueue.Changes{Add: rows, Remove: slices.Concat(previous, rows[:1])}
					} else if i == each/2 {
						changes.Remove = previous
					}
					if _, err := s.KeyQueue.Apply(t.Context(), changes); err != nil {
						return err
					}
					previous = rows
				}
				return nil
			})
		}
		require.NoError(t, group.Wait())
		totals, _, err := s.KeyQueue.Largest(t.Context(), 1)
		require.NoError(t, err)
		require.Equal(t, keyqueue.Totals{Pulled: writers * each}, totals)
		rows, _, err := s.KeyQueue.Due(t.Context(), keyqueue.Want{EndpointID: endpointIDs[0], Now: time.Now(), Rows: 1000, Bytes: 1000, Run: 1000})
		require.NoError(t, err)
		require.Len(t, rows, writers*each/2)
		for _, run := range byKey(rows) {
			require.True(t, slices.IsSortedFunc(run, func(a, b keyqueue.Row) int { return cmp.Compare(a.DeliveryID, b.DeliveryID) }))
		}
	})
}
