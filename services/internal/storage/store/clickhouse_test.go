//go:build integration

package store_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// watchedLog is a log in ClickHouse whose requests are counted.
type watchedLog struct {
	*store.ClickHouse
	db                 *clickhouse.Client
	requests, rowsRead atomic.Int64
	// after, if set, is called with each response's count, before the log gets it.
	after atomic.Pointer[func(request int64)]
}

func watchClickHouse(t *testing.T) *watchedLog {
	t.Helper()
	direct := ClickHouseURL(t)
	server, err := url.Parse(direct)
	require.NoError(t, err)
	w := &watchedLog{db: ClickHouseClient(t, direct)}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: server.Scheme, Host: server.Host})
	proxy.ModifyResponse = func(response *http.Response) error {
		var summary map[string]string
		_ = json.Unmarshal([]byte(response.Header.Get("X-ClickHouse-Summary")), &summary) // An error has none.
		rows, _ := strconv.ParseInt(summary["read_rows"], 10, 64)
		w.rowsRead.Add(rows)
		if request, after := w.requests.Add(1), w.after.Load(); after != nil {
			(*after)(request)
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	server.Host = front.Listener.Addr().String()
	w.ClickHouse = ClickHouseAt(t, server.String())
	return w
}

func (w *watchedLog) exec(t *testing.T, statement string) {
	t.Helper()
	require.NoError(t, w.db.Exec(t.Context(), statement, nil))
}

func (w *watchedLog) count(t *testing.T, from string) int64 {
	t.Helper()
	count, err := clickhouse.QueryOne(t.Context(), w.db, (*clickhouse.Row).Int, "SELECT count() FROM "+from, nil)
	require.NoError(t, err)
	return count
}

const ownMutations = "system.mutations WHERE database = currentDatabase()"

func (w *watchedLog) awaitMutations(t *testing.T) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); w.count(t, ownMutations+" AND NOT is_done") > 0; time.Sleep(20 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "a mutation does not end")
	}
}

// stored counts the rows that have a text, masked ones too.
func (w *watchedLog) stored(t *testing.T, text string) int64 {
	t.Helper()
	return w.count(t, "log WHERE position(concat(scope, bucket, meta, body), '"+text+"') > 0 SETTINGS apply_deleted_mask = 0")
}

func withSecret(tenant, secret string, at time.Time) *hookferryv1.LogEntry {
	e := NewEvent(tenant, at)
	e.Data, e.SearchKeys = []byte(strconv.Quote(secret)), []string{"key"}
	return e.First(WithBodies(Attempted(NewState(at, Pending), 1, Delivered), secret), WithBodies(Attempted(NewState(at.Add(Day), Pending), 1, Failed), secret))
}

func TestClickHouseShowsNoBodiesOfAPayloadThatIsRemovedAmidTheRead(t *testing.T) {
	w := watchClickHouse(t)
	for query := int64(1); query <= 2; query++ {
		entry := withSecret("acme", "quoted", Noon)
		Project(t, w, entry)
		at := w.requests.Load() + query
		w.after.Store(new(func(request int64) {
			if request == at {
				assert.NoError(t, w.RemovePayloads(t.Context(), "acme", []string{entry.GetEventRef()}))
			}
		}))
		d, err := w.Get(t.Context(), "acme", entry.GetDeliveries()[0].GetId())
		require.NoError(t, err)
		require.True(t, d.PayloadRemoved)
		require.NotContains(t, fmt.Sprint(d.Event, d.State, d.Attempts), "quoted")
	}
}

func TestClickHouseTakesRemovedBytesOffTheDiskAtMostHourly(t *testing.T) {
	w := watchClickHouse(t)
	removed, later := withSecret("acme", "removed", Noon), withSecret("acme", "later", Noon)
	Project(t, w, removed, later, withSecret("acme", "expired", Noon.Add(-Day)), withSecret("globex", "erased", Noon), withSecret("acme", "kept", Noon))
	require.NoError(t, w.Optimize(t.Context()))
	require.NoError(t, w.RemovePayloads(t.Context(), "acme", []string{removed.GetEventRef()}))
	require.NoError(t, w.ExpirePayloads(t.Context(), Noon, deliverylog.PayloadRetention{Default: time.Hour}))
	require.Zero(t, w.count(t, ownMutations), "a removal alone starts no mutation")
	for range 2 {
		require.NoError(t, w.Erase(t.Context(), storage.Erasure{Tenant: "globex", At: Noon.Add(2 * Day)}, nil))
	}
	require.EqualValues(t, 1, w.count(t, ownMutations), "the second erasure finds nothing")

	require.NoError(t, w.Optimize(t.Context()))
	w.awaitMutations(t)
	for text, want := range map[string]int64{"removed": 0, "expired": 0, "erased": 0, "globex": 0, "later": 3, "kept": 3} {
		assert.Equal(t, want, w.stored(t, text), text)
	}

	require.NoError(t, w.RemovePayloads(t.Context(), "acme", []string{later.GetEventRef()}))
	before := w.count(t, ownMutations)
	require.NoError(t, w.Optimize(t.Context()))
	require.Equal(t, before, w.count(t, ownMutations), "an hour has not passed")
	w.exec(t, "INSERT INTO progress SELECT task, toString(toInt64OrZero(detail) - 3600000), version + 1 FROM progress FINAL")
	require.NoError(t, w.Optimize(t.Context()))
	w.awaitMutations(t)
	assert.Zero(t, w.stored(t, "later"))
}

func TestClickHouseAnswersTheSameBeforeAndAfterMerges(t *testing.T) {
	w := watchClickHouse(t)
	w.exec(t, "SYSTEM STOP MERGES log")
	e, traffic := NewEvent("tenant-0", Noon), NewTraffic(1)
	queued, delivered := traffic.Next(Noon)
	retried, cancelled := NewState(Noon, Pending), NewState(Noon, Failed)
	cancelled.Reason = delivery.Cancelled
	replay := delivery.NewReplay(ids.Delivery.New(Noon.Add(time.Second)), retried, e.Ref, e.Event)
	entries := []*hookferryv1.LogEntry{
		delivered, e.Update(Attempted(retried, 2, Failed), Attempted(cancelled, 1, Failed)), replay.Entry, e.Update(Attempted(retried, 1, Pending)),
		queued, e.First(retried, cancelled), delivered,
	}
	w.requests.Store(0)
	for _, entry := range entries {
		Project(t, w, entry)
	}
	require.Less(t, int(w.requests.Load()), 2*len(entries), "a batch is one request, and one more once a minute")
	answers := func() (all []string) {
		for _, id := range ListAll(t, w, deliverylog.Filter{Tenant: "tenant-0"}, 10) {
			d := ReadDelivery(t, w, "tenant-0", id)
			all = append(all, fmt.Sprint(d.State, d.Attempts, d.Event))
		}
		rollups, err := w.Rollups(t.Context(), []string{queued.GetDeliveries()[0].GetEndpointId()}, time.Hour, Noon, Noon)
		require.NoError(t, err)
		require.EqualValues(t, 1, rollups[0].Delivered)
		return slices.Concat(all, ListAll(t, w, deliverylog.Filter{Tenant: "tenant-0", NotReplayed: true}, 10),
			ListAll(t, w, deliverylog.Filter{Tenant: "tenant-0", Statuses: []delivery.Status{Pending}}, 10))
	}
	before := answers()
	require.Len(t, before, 4+2+1)
	require.NoError(t, w.Optimize(t.Context()))
	w.exec(t, "SYSTEM START MERGES log")
	w.exec(t, "OPTIMIZE TABLE log FINAL")
	assert.Equal(t, before, answers())
}

func TestClickHouseFindsWhatExpireHasKeptInEveryWay(t *testing.T) {
	w := watchClickHouse(t)
	e, waiting := NewEvent("acme", Noon), NewState(Noon.Add(2*Day), Pending)
	e.Data, e.SearchKeys = []byte(`"needle"`), []string{"key"}
	Project(t, w, e.First(NewState(Noon, Failed), waiting))
	for _, days := range []time.Duration{5, 6} {
		_, err := w.Expire(t.Context(), Noon.Add(days*Day), Day)
		require.NoError(t, err)
	}
	w.exec(t, "OPTIMIZE TABLE log FINAL")
	require.EqualValues(t, 1, w.count(t, "system.parts WHERE database = currentDatabase() AND table = 'log' AND active"))

	ctx, page := t.Context(), storage.Page{Limit: 10}
	for _, term := range []string{"key", e.GetId(), waiting.GetId(), SomeEndpoint} {
		found, err := lengthOf(w.Find(ctx, term, deliverylog.Filter{}, page))
		require.NoError(t, err)
		assert.Equal(t, 1, found, term)
	}
	grepped, err := w.Grep(ctx, deliverylog.NewText("needle"), deliverylog.Filter{}, page, time.Now().Add(time.Hour))
	require.NoError(t, err)
	assert.Len(t, grepped.Items, 1)
	payload, err := w.Payload(ctx, e.Ref)
	require.NoError(t, err)
	assert.Equal(t, e.Data, payload)

	require.NoError(t, w.RemovePayloads(ctx, "acme", []string{e.Ref}))
	require.NoError(t, w.Optimize(ctx))
	w.awaitMutations(t)
	assert.Zero(t, w.stored(t, "needle"))
}

func TestNoProcessWritesToADayThatClickHouseIsDropping(t *testing.T) {
	url := ClickHouseURL(t)
	projector, copier := ClickHouseAt(t, url), ClickHouseAt(t, url)
	_, err := projector.Expire(t.Context(), Noon.Add(5*Day), Day)
	require.NoError(t, err)
	waiting := NewState(Noon, Pending)
	Project(t, copier, NewEvent("acme", Noon).First(waiting))

	// This ends an Expire that had kept the day's pending deliveries just before the write.
	require.NoError(t, ClickHouseClient(t, url).Exec(t.Context(), "ALTER TABLE log DROP PARTITION "+Noon.Format("'2006-01-02'"), nil))
	assert.Equal(t, []string{waiting.GetId()}, ListAll(t, projector, deliverylog.Filter{Tenant: "acme"}, 10))
}

func TestMultiplyingAClickHouseLogMakesWholeCopies(t *testing.T) {
	url, traffic := ClickHouseURL(t), NewTraffic(1)
	log := ClickHouseAt(t, url)
	// The copies cross midnight.
	queued, delivered := traffic.Next(Noon.Add(12*time.Hour + 5*time.Minute))
	Project(t, log, queued, delivered)
	MultiplyClickHouse(t, url, 4)

	assert.Len(t, ListAll(t, log, deliverylog.Filter{Tenant: "tenant-0"}, 10), 4)
	found, err := log.Find(t.Context(), queued.GetEvent().GetId()+"-3", deliverylog.Filter{}, storage.Page{Limit: 10})
	require.NoError(t, err)
	require.Len(t, found.Items, 1)
	assert.Equal(t, queued.GetEvent().GetId()+"-3", found.Items[0].Event.GetId())
	assert.Equal(t, queued.GetEvent().GetData(), ReadDelivery(t, log, "tenant-0", found.Items[0].State.GetId()).Event.GetData())
}

func TestClickHouseChartsAddLateAttemptsToStoredTotals(t *testing.T) {
	w, traffic := watchClickHouse(t), NewTraffic(1)
	_, first := traffic.Next(Noon)
	_, late := traffic.Next(Noon.Add(time.Second))
	endpointID := first.GetDeliveries()[0].GetEndpointId()
	delivered := func() (byHour []int64) {
		for _, hour := range []time.Time{Noon.Add(-time.Hour), Noon} {
			activity, err := deliverylog.ActivityOf(t.Context(), w, []string{endpointID}, time.Hour, hour, hour)
			require.NoError(t, err)
			byHour = append(byHour, activity[endpointID].Delivered)
		}
		return byHour
	}
	imported := deliverylog.Activity{Totals: deliverylog.Totals{Delivered: 1}}
	for range 2 {
		require.NoError(t, w.ImportRollups(t.Context(), []deliverylog.Rollup{
			{EndpointID: endpointID, Start: Noon.Add(-time.Hour), Activity: imported}, {EndpointID: endpointID, Start: Noon, Activity: imported},
		}))
	}
	Project(t, w, first)
	require.NoError(t, w.Optimize(t.Context()))
	w.exec(t, "ALTER TABLE log UPDATE written = written - 600 WHERE true SETTINGS mutations_sync = 1")
	assert.Equal(t, []int64{1, 1}, delivered())
	Project(t, w, late)
	assert.Equal(t, []int64{1, 2}, delivered())
	Project(t, w, first, late)
	require.NoError(t, w.Optimize(t.Context()))
	assert.Equal(t, []int64{1, 2}, delivered())
}

func TestClickHousePruneTakesOutdatedStatesOutOfSearches(t *testing.T) {
	w := watchClickHouse(t)
	w.exec(t, "ALTER TABLE log MODIFY SETTING merge_selector_base = 1000000, min_parts_to_merge_at_once = 100")
	e, waiting, missed := NewEvent("acme", Noon), NewState(Noon, Pending), NewState(Noon, Failed)
	early, late := []*hookferryv1.DeliveryState{waiting}, []*hookferryv1.DeliveryState{missed}
	for range MoreThanAChunk {
		queued, failed := NewState(Noon, Pending), NewState(Noon, Failed)
		linked := &hookferryv1.DeliveryState{Id: failed.GetId(), EndpointId: SomeEndpoint, Status: Failed, ReplayedBy: queued.GetId()}
		early, late = append(early, queued, failed), append(late, Attempted(queued, 1, Delivered), linked)
	}
	Project(t, w, e.First(early...))
	Project(t, w, e.Update(late...))
	unfinished := deliverylog.Filter{Tenant: "acme", Statuses: []delivery.Status{Pending, Failed}, NotReplayed: true}
	require.ElementsMatch(t, []string{waiting.GetId(), missed.GetId()}, ListAll(t, w, unfinished, 10))

	require.NoError(t, w.Prune(t.Context()))
	w.awaitMutations(t)
	assert.EqualValues(t, 2, w.count(t, "log WHERE status IN (1, 3) AND flags = 0"))
	assert.ElementsMatch(t, []string{waiting.GetId(), missed.GetId()}, ListAll(t, w, unfinished, 10))
}

func TestClickHouseReadsLittleOfALargeLog(t *testing.T) {
	const events = 30_000
	w, traffic := watchClickHouse(t), NewTraffic(1)
	// Small granules stand in for a larger log.
	w.exec(t, "CREATE TABLE small AS log SETTINGS index_granularity = 32")
	w.exec(t, "DROP TABLE log SYNC")
	w.exec(t, "RENAME TABLE small TO log")
	var entries []*hookferryv1.LogEntry
	for i := range events {
		entry, ended := traffic.Next(Noon.Add(time.Duration(i) * time.Second))
		entry.Event.Data, entry.Event.SearchKeys, entry.Deliveries = []byte("1"), []string{fmt.Sprint("key-", i), "all"}, ended.GetDeliveries()
		entry.Deliveries[0].Attempt, entries = nil, append(entries, entry)
	}
	rare := entries[events/2]
	state := rare.GetDeliveries()[0]
	rare.Event.Type, state.Status = "rare", Failed
	Project(t, w, entries...)

	ctx, page, tenant := t.Context(), storage.Page{Limit: 20}, "tenant-0"
	list := func(f deliverylog.Filter) func() (int, error) {
		f.Tenant = tenant
		return func() (int, error) { return lengthOf(w.List(ctx, f, page)) }
	}
	find := func(term string) func() (int, error) {
		return func() (int, error) { return lengthOf(w.Find(ctx, term, deliverylog.Filter{}, page)) }
	}
	for name, read := range map[string]func() (int, error){
		"all": list(deliverylog.Filter{}), "status": list(deliverylog.Filter{Statuses: []delivery.Status{Failed}}),
		"type": list(deliverylog.Filter{EventType: "rare"}), "event": list(deliverylog.Filter{EventID: rare.GetEvent().GetId()}),
		"missed":   list(deliverylog.Filter{EndpointID: state.GetEndpointId(), Missed: true}),
		"find key": find("KEY-77"), "find id": find(state.GetId()), "find endpoint": find(state.GetEndpointId()),
		"events":  func() (int, error) { return lengthOf(w.Events(ctx, rare.GetEvent().GetId(), "", page)) },
		"states":  func() (int, error) { return lengthOfSlice(w.States(ctx, []string{state.GetId()})) },
		"payload": func() (int, error) { return lengthOfSlice(w.Payload(ctx, rare.GetEventRef())) },
		"types":   func() (int, error) { return lengthOfSlice(w.EventTypes(ctx, tenant, 10)) },
	} {
		w.rowsRead.Store(0)
		found, err := read()
		require.NoError(t, err, name)
		assert.Positive(t, found, name)
		assert.Positive(t, w.rowsRead.Load(), name)
		assert.Less(t, w.rowsRead.Load(), int64(events/5), name)
	}

	// A key that every event has is searched a window at a time.
	found, err := w.Find(ctx, "all", deliverylog.Filter{Tenant: tenant, EventType: "rare"}, page)
	require.NoError(t, err)
	assert.Len(t, found.Items, 1)
	requireGrepGetsThrough(ctx, t, w, events)
}

// requireGrepGetsThrough takes one step at a time through a log in which every payload matches.
func requireGrepGetsThrough(ctx context.Context, t *testing.T, log deliverylog.Log, events int) {
	t.Helper()
	var found, steps int
	for page := (storage.Page{Limit: 20}); steps == 0 || page.Before != ""; steps++ {
		step, err := log.Grep(ctx, deliverylog.NewText("1"), deliverylog.Filter{EventType: "rare"}, page, time.Time{})
		require.NoError(t, err)
		require.Equal(t, step.Next != "", step.StoppedEarly)
		found, page.Before = found+len(step.Items), step.Next
	}
	assert.Equal(t, 1, found)
	assert.Greater(t, steps, events/5000)
}

func lengthOf[T any](list storage.List[T], err error) (int, error) { return len(list.Items), err }

func lengthOfSlice[T any](items []T, err error) (int, error) { return len(items), err }
