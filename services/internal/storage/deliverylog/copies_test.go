package deliverylog_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// The copies have one id and one millisecond, so their refs and their deliveries' ids are in unrelated orders.
func TestASearchPagesThroughTheCopiesOfABroadcast(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		var entries []*hookferryv1.LogEntry
		var failed []string
		for i := range 1200 {
			state := NewState(Noon, delivery.Pending)
			if i%30 == 0 {
				state.Status, failed = delivery.Failed, append(failed, state.GetId())
			}
			entry := NewEvent("tenant-"+strconv.Itoa(i), Noon).First(state)
			entry.Event.Id, entry.Event.SearchKeys = "news", []string{"spring"}
			entries = append(entries, entry)
		}
		Project(t, log, entries...)
		slices.Sort(failed)
		slices.Reverse(failed)

		for _, term := range []string{"news", "spring"} {
			var found []string
			for page := (storage.Page{Before: storage.AfterAllIDs, Limit: 12}); page.Before != ""; {
				list, err := log.Find(t.Context(), term, deliverylog.Filter{Statuses: []delivery.Status{delivery.Failed}}, page)
				require.NoError(t, err)
				for _, d := range list.Items {
					found = append(found, d.State.GetId())
				}
				page.Before = list.Next
			}
			assert.Equal(t, failed, found, term)
		}
	})
}
