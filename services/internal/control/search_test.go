package control

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func searchOf(s *store.Store) *Search {
	ops := &Operations{
		Deliveries:  &Deliveries{deliveryLog: s.Log, log: slog.New(slog.DiscardHandler)},
		DeadLetters: &DeadLetters{store: s.DeadLetters, kafka: &kafka.Writer{Cluster: kafka.Cluster{Layout: topics.Layout{Prefix: "hf"}}}},
		Endpoints:   &Endpoints{store: s.Endpoints}, Repairs: &Repairs{store: s.Repairs}, maxReadTime: time.Minute,
		tenantNames: &tenantNameCache{store: s.Endpoints},
	}
	return newSearch(Config{Store: s}, ops)
}

func searchingAs(t *testing.T, scope Scope) context.Context {
	return WithPrincipal(t.Context(), Staff("key", "key", []Scope{scope}))
}

func TestPagesOfAnEventSearchHaveEachMatchOnce(t *testing.T) {
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		want := recordOrders(t, s.Log)
		for _, limit := range []int{1, 5, 12, 50} {
			var listed []string
			for page, more := (storage.Page{Limit: limit}), true; more; more = page.Before != "" {
				found, err := searchOf(s).Events(t.Context(), "Order 1042", deliverylog.EventFilter{}, page)
				require.NoError(t, err)
				for _, hit := range found.Items {
					listed = append(listed, hit.Deliveries[0].State.GetId())
				}
				page.Before = found.Next
			}
			assert.Equal(t, want, listed, limit)
		}
	})
}

// findLetters follows a search to its end, and returns "offset by match" for each result.
func findLetters(t *testing.T, s *store.Store, scope Scope, q string, filter controldb.DeadLetterFilter) (found []string) {
	t.Helper()
	for page, more := (storage.Page{Limit: 1}), true; more; more = page.Before != "" {
		list, err := searchOf(s).DeadLetters(searchingAs(t, scope), q, filter, page)
		require.NoError(t, err)
		for _, hit := range list.Items {
			found = append(found, fmt.Sprint(hit.Offset, " by ", hit.By))
		}
		page.Before = list.Next
	}
	return found
}

func TestDeadLettersAreSearchedAsTheyAreShown(t *testing.T) {
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		const events = "hf.events"
		binary := []kgo.RecordHeader{{Key: "ce_specversion", Value: []byte("1.0")}, {Key: "ce_id", Value: []byte("in-header")}}
		letters := []topics.DeadLetter{
			{Topic: events, Value: []byte(`{"tenant":"acme","id":"pay.7","data":{"order":1042}`), Key: []byte("Cart-9")},
			{Topic: events, Value: []byte(`{"tenant":"acme","data":"` + strings.Repeat("x", 70<<10) + `far","id":"late"}`)},
			{Topic: "orders", Value: []byte(`{"id":"row-5","card":"4242"}`), Key: []byte("row-key"), Reason: "no such field"},
			{Topic: events, Value: []byte(`{"id":"of-data"}`), Headers: binary},
			{Topic: events, Reason: "bad header token12345", Headers: []kgo.RecordHeader{{Key: "auth", Value: []byte("token12345")}}},
			{Topic: events, Value: []byte(`{"tenant":"erased","id":"gone"}`)},
			{Topic: events, Value: []byte(`{"tenant":"acme","id":"removed","data":"private"}`)},
			{Topic: events, Value: []byte(`{"data":"oldest"}`)},
		}
		letters = append(letters, make([]topics.DeadLetter, 2*lettersPerStep)...)
		for i := range letters {
			letters[i].Offset, letters[i].Timestamp = int64(i), storetest.Noon.Add(time.Duration(i)*time.Second)
		}
		require.NoError(t, s.DeadLetters.Add(t.Context(), letters))
		_, err := s.Erasures.Erase(t.Context(), "erased", time.Now(), auditEntry(t.Context(), "tenant.erase", "erased", "erased"))
		require.NoError(t, err)
		_, err = s.RemovePayload(t.Context(), "acme", "removed", time.Now(), auditEntry(t.Context(), "payload.remove", "acme", "removed"))
		require.NoError(t, err)

		for q, want := range map[string]struct{ admin, support string }{
			"pay.7": {"0 by event_id", "0 by event_id"}, "order 1042": {"0 by payload", "0 by payload"}, "cart-9": {"0 by record_key", "0 by record_key"},
			"far": {"1 by payload", "1 by payload"}, "LATE": {"1 by event_id", "1 by event_id"},
			"row-5": {"2 by event_id", ""}, "4242": {"2 by payload", ""}, "row-key": {"2 by record_key", ""}, "such field": {"2 by reason", "2 by reason"},
			"in-header": {"3 by event_id", ""}, "of-data": {"3 by payload", "3 by payload"}, "token123": {"4 by reason", ""},
			"gone": {}, "private": {}, "removed": {"6 by event_id", ""}, "oldest": {"7 by payload", "7 by payload"},
		} {
			assert.Equal(t, want.admin, strings.Join(findLetters(t, s, ScopeAdmin, q, controldb.DeadLetterFilter{}), ","), q)
			assert.Equal(t, want.support, strings.Join(findLetters(t, s, ScopeSupport, q, controldb.DeadLetterFilter{}), ","), q)
		}
		assert.Empty(t, findLetters(t, s, ScopeSupport, "bad header", controldb.DeadLetterFilter{Reason: "token1"}))
		assert.Len(t, findLetters(t, s, ScopeAdmin, "bad header", controldb.DeadLetterFilter{Reason: "token1"}), 1)
		assert.Empty(t, findLetters(t, s, ScopeAdmin, "pay.7", controldb.DeadLetterFilter{Tenant: "other"}))
	})
}

// downLog is a log on a server that is down.
type downLog struct{ deliverylog.Log }

func (downLog) Spellings(context.Context, ids.Kind, string) ([]string, error) {
	return nil, deliverylog.ErrUnavailable
}

func TestASearchOfEverything(t *testing.T) {
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		search := searchOf(s)
		all := func(q string) SearchResults {
			results, err := search.All(searchingAs(t, ScopeRead), SearchRequest{Query: q, Limit: 10})
			require.NoError(t, err)
			return results
		}
		tenants := func(q string) (names []string) {
			for _, tenant := range all(q).Tenants {
				names = append(names, tenant.Name)
			}
			return names
		}
		e := storetest.CreateEndpoint(t, s, "Acme_Corp", storetest.Noon)
		storetest.CreateEndpoint(t, s, "acme-corp-eu", storetest.Noon)
		storetest.DeleteEndpoint(t, s, storetest.CreateEndpoint(t, s, "acme-left", storetest.Noon), storetest.Noon)
		for i := range maxNamed + 2 {
			storetest.CreateEndpoint(t, s, fmt.Sprint("a-shop-", i), storetest.Noon)
		}
		storetest.CreateEndpoint(t, s, "shop", storetest.Noon)
		assert.Equal(t, []string{"Acme_Corp", "acme-corp-eu"}, tenants("ACME"))
		assert.Equal(t, []string{"Acme_Corp", "acme-corp-eu"}, tenants("acme corp"))
		assert.Equal(t, []string{"Acme_Corp"}, tenants("e_c"))
		assert.Equal(t, []string{"Acme_Corp"}, tenants("acne-corp"), "a typo")
		assert.Equal(t, []string{"Acme_Corp"}, tenants("acme_corp_inc"), "a word too many")
		assert.Empty(t, tenants("%"))
		assert.Equal(t, "shop", tenants("Shop")[0])
		assert.True(t, all("shop").MoreTenants)

		event, erased := storetest.NewEvent("Acme_Corp", storetest.Noon), storetest.NewEvent("erased", storetest.Noon)
		state, erasedState := storetest.NewState(storetest.Noon, storetest.Failed), storetest.NewState(storetest.Noon, storetest.Failed)
		event.SearchKeys, erased.SearchKeys = []string{"1042"}, []string{"1042"}
		storetest.Project(t, s.Log, event.First(state), erased.First(erasedState))
		_, err := s.Erasures.Erase(t.Context(), "erased", time.Now(), auditEntry(t.Context(), "tenant.erase", "erased", "erased"))
		require.NoError(t, err)
		letter := topics.DeadLetter{Timestamp: storetest.Noon}
		require.NoError(t, s.DeadLetters.Add(t.Context(), []topics.DeadLetter{letter}))

		hits := all("#1042").Events.Items
		require.Len(t, hits, 1, "an erased tenant's event is hidden before it is purged")
		assert.Equal(t, EventHit{Event: hits[0].Event, By: MatchSearchKey, Key: "1042", Outcome: deliverylog.Outcome{Failed: 1}}, hits[0])
		for q, want := range map[string]*ExactMatch{
			strings.ToLower(event.Id): {ExactEvent, "", event.Ref}, letter.ID(): {ExactDeadLetter, "", letter.ID()},
			strings.ToUpper(state.GetId()): {ExactDelivery, "Acme_Corp", state.GetId()}, `"` + e.ID + `"`: {ExactEndpoint, "Acme_Corp", e.ID},
			erasedState.GetId(): nil, erased.Id: nil, ids.Repair.New(storetest.Noon): nil, ids.Endpoint.New(storetest.Noon): nil,
		} {
			assert.Equal(t, want, all(q).Exact, q)
		}

		search.deliveries.deliveryLog = downLog{s.Log}
		assert.True(t, all(state.GetId()).LogDown)
		assert.True(t, all("acme").LogDown)
		assert.Len(t, tenants("acme"), 2)
	})
}
