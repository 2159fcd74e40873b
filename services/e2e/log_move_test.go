//go:build integration && linux

package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// startTraffic publishes events until stop, which returns how many.
func startTraffic(t *testing.T, s *rig.System, tenant *rig.Tenant) (stop func() int) {
	client, published := s.Client(t), 0
	ctx, cancel := context.WithCancel(t.Context())
	var publishing sync.WaitGroup
	publishing.Go(func() {
		background.Every(ctx, 100*time.Millisecond, func(context.Context) {
			record := kgo.StringRecord(tenant.Event("order.paid", fmt.Sprint("live-", published), "1"))
			if assert.NoError(t, client.ProduceSync(context.WithoutCancel(ctx), record).FirstErr()) {
				published++
			}
		})
	})
	stop = func() int {
		cancel()
		publishing.Wait()
		return published
	}
	t.Cleanup(func() { stop() })
	return stop
}

// oldLog is a tenant with every kind of delivery, to which nothing happens during the move.
type oldLog struct {
	*rig.Tenant
	endpoint rig.Endpoint
}

func newOldLog(t *testing.T, s *rig.System) oldLog {
	tenant, receiver, database := s.NewTenant(t), rig.NewReceiver(t, http.StatusBadGateway), s.Store(t)
	e := tenant.CreateEndpoint(receiver.URL, twice)
	// Only the charts remember this one.
	tenant.Record(database, rig.PastDelivery{Endpoint: e, At: time.Now().Add(-20 * 24 * time.Hour), Status: delivery.Delivered})
	require.NoError(t, database.Expire(t.Context(), time.Now(), 10*24*time.Hour))
	for i, status := range []delivery.Status{delivery.Pending, delivery.Skipped, delivery.Failed, delivery.Delivered} {
		tenant.Record(database, rig.PastDelivery{Endpoint: e, At: time.Now().Add(-time.Duration(i+1) * 30 * time.Hour), Status: status})
	}
	tenant.Post(fmt.Sprintf(`{"tenant": %q, "type": "order.made", "id": "made", "search_keys": ["Order-1042"], "data": {"city": "Zürich"}}`, tenant.Name))
	failed := tenant.AwaitOne("event_id=made&status=failed")
	receiver.RespondWith(http.StatusOK)
	tenant.Replay(failed.ID)
	tenant.AwaitOne("event_id=made&status=delivered")
	return oldLog{tenant, e}
}

// searchToTheEnd returns the JSON of each match. Where a search's pages end depends on how fast the machine is.
func (l oldLog) searchToTheEnd(t *testing.T, q string) (found []string) {
	for cursor := ""; ; {
		page := rig.Decode[rig.List[json.RawMessage]](t, l.Call("GET /deliveries?q="+q+"&cursor="+cursor, ""), http.StatusOK)
		for _, item := range page.Items {
			found = append(found, string(item))
		}
		if cursor = page.NextCursor; cursor == "" {
			return found
		}
	}
}

// answers is all that the API and the charts say about the tenant.
func (l oldLog) answers(t *testing.T, s *rig.System) []string {
	routes := []string{"/deliveries?status=failed", "/deliveries?event_type=order.paid"}
	deliveries := l.Deliveries("")
	require.Len(t, deliveries, 6)
	for _, d := range deliveries {
		routes = append(routes, "/deliveries/"+d.ID)
	}
	answers := []string{
		s.Call(t, "GET /v1/events?id=made", "").Body,
		fmt.Sprint("missed: ", l.Recover(l.endpoint.ID, rig.SinceStart, `"dry_run": true`).Total),
	}
	for _, q := range []string{"order-1042", "rich"} {
		found := l.searchToTheEnd(t, q)
		require.Len(t, found, 2, q)
		answers = append(answers, found...)
	}
	for _, route := range routes {
		answer := l.Call("GET "+route, "")
		require.Equal(t, http.StatusOK, answer.Status, answer.Body)
		answers = append(answers, answer.Body)
	}
	// A store of its own reads the stage afresh.
	now := time.Now()
	activity, err := deliverylog.ActivityOf(t.Context(), s.Store(t).Log, []string{l.endpoint.ID}, time.Hour, now.Add(-30*24*time.Hour), now)
	require.NoError(t, err)
	return append(answers, fmt.Sprintf("%+v", activity[l.endpoint.ID].Totals))
}

func TestTheLogMovesToClickHouseUnderTraffic(t *testing.T) {
	t.Parallel()
	s := start(t, noClickHouse, "--max-read-time="+rig.Timeout.String())
	old, clickHouse := newOldLog(t, s), rig.ClickHouseFlag(t)
	before := old.answers(t, s)

	// These are the oldest events, so the first page of the copy has them. The large ones fill that page.
	erased, private, large := s.NewTenant(t), s.NewTenant(t), s.NewTenant(t)
	record := func(tenant *rig.Tenant, eventID, data string, age time.Duration) string {
		e := tenant.CreateEndpoint(unused)
		past := rig.PastDelivery{Endpoint: e, EventID: eventID, Data: data, At: time.Now().Add(-age), Status: delivery.Delivered}
		return tenant.Record(s.Store(t), past)[0]
	}
	record(erased, "gone", "1", 9*24*time.Hour)
	removed := map[string]string{}
	for eventID, age := range map[string]time.Duration{"before": 9 * 24 * time.Hour, "copied": 9 * 24 * time.Hour, "not-yet-copied": time.Hour} {
		removed[eventID] = record(private, eventID, `"private"`, age)
	}
	for _, eventID := range eventIDs(3) {
		record(large, eventID, `"`+strings.Repeat("x", 4<<20)+`"`, 8*24*time.Hour)
	}
	// At one event a second, these make the copy rest after its first page, until it is killed.
	small := rig.PastDelivery{Endpoint: large.CreateEndpoint(unused), At: time.Now().Add(-9 * 24 * time.Hour), Status: delivery.Delivered}
	large.Record(s.Store(t), slices.Repeat([]rig.PastDelivery{small}, 200)...)
	removePayload := func(eventID string) {
		require.Less(t, private.Call("DELETE /events/"+eventID+"/payload", "").Status, http.StatusMultipleChoices)
	}
	removePayload("before")

	live, receiver := s.NewTenant(t), rig.NewReceiver(t, http.StatusOK)
	live.CreateEndpoint(receiver.URL)
	stopTraffic := startTraffic(t, s, live)

	requireFailure(t, runLikeTheAPI(t, s, "serve", clickHouse), "start hookferry log copy")
	requireFailure(t, runWithStorage(t, s, "log", "free", clickHouse), "let hookferry log copy finish first")
	copying := rig.LaunchAsync(t, "log", "copy", "--rate=1", clickHouse, "--database-url="+s.Flag("--database-url"))
	copying.AwaitOutput("Now restart every api, sender and projector")
	copying.AwaitOutput("still runs without --clickhouse-url")
	s.Flags = append(s.Flags, clickHouse)
	s.Roll()
	copying.AwaitOutput(`Copied \d+ events, up to`)
	copying.Kill()

	requireFailure(t, runLikeTheAPI(t, s, "serve", noClickHouse), "set --clickhouse-url")
	requireSuccess(t, runLikeTheAPI(t, s, "doctor"), "a move has copied")
	assert.Equal(t, before, old.answers(t, s))
	require.Equal(t, http.StatusAccepted, erased.Call("DELETE ", "").Status)
	removePayload("copied")
	removePayload("not-yet-copied")

	resumed := runWithStorage(t, s, "log", "copy", clickHouse)
	requireSuccess(t, resumed, "The log is now read from ClickHouse")
	assert.Regexp(t, `Going on after \d+ events`, resumed.Stdout)
	assert.Equal(t, before, old.answers(t, s))
	requireSuccess(t, runWithStorage(t, s, "log", "free", clickHouse), "The move is complete")
	assert.Equal(t, before, old.answers(t, s))

	published := stopTraffic()
	live.Await(published, "status=delivered")
	assert.Len(t, receiver.Requests(), published)
	large.Await(203, "")
	erased.Await(0, "")
	for eventID, id := range removed {
		assert.Empty(t, private.Delivery(id).Payload, eventID)
	}
	postgres, _ := s.Store(t).Engines()
	left, _, err := postgres.Export(t.Context(), "", 1)
	require.NoError(t, err)
	assert.Empty(t, left)
	_, err = postgres.Get(t.Context(), private.Name, removed["copied"])
	require.ErrorIs(t, err, storage.ErrNotFound)
}
