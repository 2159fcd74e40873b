package control

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// shortSteps is a log whose time runs out after a few matches.
type shortSteps struct {
	deliverylog.Log
	matches int
}

func (l shortSteps) Grep(ctx context.Context, text deliverylog.Text, filter deliverylog.Filter, page storage.Page, stop time.Time) (deliverylog.Grepped, error) {
	grepped, err := l.Log.Grep(ctx, text, filter, storage.Page{Before: page.Before, Limit: min(page.Limit, l.matches)}, stop)
	grepped.StoppedEarly = grepped.Next != "" && len(grepped.Items) < page.Limit
	return grepped, err
}

// recordOrders returns the ids that a search for "Order 1042" must list, in their order. Twelve match by id or key.
func recordOrders(t *testing.T, log deliverylog.Log) []string {
	t.Helper()
	converted, _ := eventrule.ConvertedIDs("Order 1042")
	var byIndex, byText []string
	var entries []*hookferryv1.LogEntry
	for i, kind := range slices.Repeat([]string{"text", "key", "both", "both", "none", "id", "text", "text", "converted", "two keys"}, 2) {
		at := time.Now().Add(-time.Duration(i+1) * time.Minute)
		e, state := storetest.NewEvent("acme", at), storetest.NewState(at, delivery.Skipped)
		if kind != "key" && kind != "none" {
			e.Data = []byte(`{"order":1042}`)
		}
		switch kind {
		case "key", "both":
			e.SearchKeys = []string{"1042"}
		case "two keys":
			e.SearchKeys = []string{"ORDER 1042", "1042"}
		case "id":
			e.Id = "1042"
		case "converted":
			e.Id = converted
		}
		if kind == "text" {
			byText = append(byText, state.GetId())
		} else if kind != "none" {
			byIndex = append(byIndex, state.GetId())
		}
		entries = append(entries, e.First(state))
	}
	storetest.Project(t, log, entries...)
	return slices.Concat(byIndex, byText)
}

func searchOrders(t *testing.T, log deliverylog.Log, limit int) (listed []string) {
	t.Helper()
	for page, more := (storage.Page{Limit: limit}), true; more; more = page.Before != "" {
		found, err := (&Deliveries{deliveryLog: log}).Search(t.Context(), "Order 1042", deliverylog.Filter{Tenant: "acme"}, page)
		require.NoError(t, err)
		require.LessOrEqual(t, len(found.Items), limit)
		assert.Equal(t, found.Next != "" && len(found.Items) < limit, found.StoppedEarly())
		for _, hit := range found.Items {
			listed = append(listed, hit.State.GetId())
		}
		page.Before = found.Next
	}
	return listed
}

func TestASearchListsIDsAndKeysBeforeText(t *testing.T) {
	storetest.OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		want := recordOrders(t, log)
		assert.Equal(t, want, searchOrders(t, log, 10))
	})
}

func TestPagesOfASearchHaveEachMatchOnce(t *testing.T) {
	log := storetest.SQLite(t).Log
	want := recordOrders(t, log)
	for _, step := range []int{1, 3, 100} {
		for _, limit := range []int{1, 2, 5, 12, 13, 50} {
			assert.Equal(t, want, searchOrders(t, shortSteps{log, step}, limit), "step %d, limit %d", step, limit)
		}
	}
}

// busyLog has one match for any key, and no connection free for a scan.
type busyLog struct {
	deliverylog.Log
	scanner storage.Caller
}

func (*busyLog) Find(_ context.Context, key string, _ deliverylog.Filter, _ storage.Page) (storage.List[*deliverylog.Delivery], error) {
	e := storetest.NewEvent("acme", time.Now())
	e.SearchKeys = []string{key}
	return storage.List[*deliverylog.Delivery]{Items: []*deliverylog.Delivery{{Event: e.Event}}}, nil
}

func (l *busyLog) Grep(ctx context.Context, _ deliverylog.Text, _ deliverylog.Filter, _ storage.Page, _ time.Time) (deliverylog.Grepped, error) {
	l.scanner = storage.CallerOf(ctx)
	<-ctx.Done()
	return deliverylog.Grepped{}, ctx.Err()
}

func TestAMatchByKeyIsNotLostBehindOtherScans(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := &busyLog{}
		ctx, cancel := beginRead(t.Context(), "acme", 10*time.Second)
		defer cancel()
		found, err := (&Deliveries{deliveryLog: log}).Search(ctx, "1042", deliverylog.Filter{Tenant: "acme"}, storage.Page{Limit: 50})
		require.NoError(t, err)
		require.Len(t, found.Items, 1)
		assert.True(t, found.StoppedEarly())
		assert.Equal(t, scanCursor, found.Next)
		assert.Equal(t, storage.Caller{Workload: storage.Searches, Tenant: "acme"}, log.scanner)
	})
}

// unindexed is a log that an earlier release wrote, whose ids in mixed case are not among the search keys.
type unindexed struct{ deliverylog.Log }

func (unindexed) Find(context.Context, string, deliverylog.Filter, storage.Page) (list storage.List[*deliverylog.Delivery], _ error) {
	return list, nil
}

func TestAPayloadWithItsOwnIDInAnotherCaseIsListedOnce(t *testing.T) {
	storetest.OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		var want []string
		for i := range 3 {
			at := time.Now().Add(-time.Duration(i+1) * time.Minute)
			e, state := storetest.NewEvent("acme", at), storetest.NewState(at, delivery.Skipped)
			e.Id, e.Data, want = "oRDER 1042", []byte(`{"id":"Order 1042"}`), append(want, state.GetId())
			storetest.Project(t, log, e.First(state))
		}
		for _, limit := range []int{1, 2, 10} {
			assert.Equal(t, want, searchOrders(t, log, limit), "by id, %d a page", limit)
			assert.Equal(t, want, searchOrders(t, unindexed{log}, limit), "by text, %d a page", limit)
		}
	})
}
