package deliverylog_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func plentyOfTime() time.Time { return time.Now().Add(time.Hour) }

// grepAll follows Grep's cursors to the end, and returns the deliveries' ids.
func grepAll(t *testing.T, log deliverylog.Log, text string, filter deliverylog.Filter, limit int, stop time.Time) (found []string) {
	t.Helper()
	for page := (storage.Page{Limit: limit}); ; {
		result, err := log.Grep(t.Context(), deliverylog.NewText(text), filter, page, stop)
		require.NoError(t, err)
		found = append(found, deliveryIDs(result.Items)...)
		if result.StoppedEarly {
			require.False(t, time.Now().Before(stop), "it stopped before its time")
			require.Less(t, len(result.Items), limit)
		} else if result.Next == "" {
			require.LessOrEqual(t, len(result.Items), limit)
			return found
		} else {
			require.Len(t, result.Items, limit, "a page with more to come is full")
		}
		require.True(t, ids.Delivery.Valid(result.Next), result.Next)
		require.Less(t, result.Next, page.UpperBound(), "every call gets on")
		page.Before = result.Next
	}
}

func withData(tenant string, at time.Time, data string) *hookferryv1.LogEntry {
	e := NewEvent(tenant, at)
	e.Data = []byte(data)
	return e.First(NewState(at, Delivered))
}

func TestGrepTakesTextAsItIs(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		padding := string(bytes.Repeat([]byte(" "), 2000))
		plain := withData("acme", second(1), `{"note":"50% off_all (a.b*c) [x] ^$ Jürgen O'Neil","path":"a/b\\c"}`)
		escaped := withData("acme", second(2), `{"note":"J\u00DCRGEN O\u0027Neil \ud83d\uded2","path":"a\/b"}`+padding)
		other := withData("acme", second(3), "{\"note\":\"50 offXall aXbbc x\xff\"}")
		theirs := withData("globex", second(4), `"jürgen"`)
		Project(t, log, plain, escaped, other, theirs)

		for text, want := range map[string][]*hookferryv1.LogEntry{
			"jürgen": {escaped, plain}, "o'neil": {escaped, plain}, "A/B": {escaped, plain}, "🛒": {escaped}, "NOTE": {other, escaped, plain},
			"50%": {plain}, "%": {plain}, "off_all": {plain}, "a.b*c": {plain}, "(a": {plain}, "[x]": {plain}, "^$": {plain}, `b\c`: {plain},
			"5%f": nil, ".*": nil, "a|b": nil, `' OR '1' = '1`: nil, "acme": nil, "order.paid": nil, "\x00": nil,
		} {
			assert.Equal(t, firstIDs(want...), grepAll(t, log, text, ofAcme, 2, plentyOfTime()), "%q", text)
		}
		assert.Equal(t, firstIDs(theirs, escaped, plain), grepAll(t, log, "JÜRGEN", ofAllTenants, 10, plentyOfTime()))
		assert.Empty(t, grepAll(t, log, "note", deliverylog.Filter{Tenant: "nobody"}, 10, plentyOfTime()))

		result, err := log.Grep(t.Context(), deliverylog.NewText("50%"), ofAcme, storage.Page{Limit: 10}, plentyOfTime())
		require.NoError(t, err)
		assert.Equal(t, plain.GetEvent().GetId(), result.Items[0].Event.GetId())
		assert.Empty(t, result.Items[0].Event.GetData())
	})
}

func TestGrepWithoutTimeLeavesNoGapsOrRepeats(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		var entries []*hookferryv1.LogEntry
		var want []string
		for i := range MoreThanAChunk {
			// Several share each millisecond.
			entry := withData("acme", second(i/3*60), `"hay"`)
			if i%97 == 0 {
				entry.Event.Data = []byte(`"needle"`)
				for range i % 200 {
					entry.Deliveries = append(entry.Deliveries, NewState(second(i/3*60), Failed))
				}
				for _, state := range entry.GetDeliveries() {
					want = append(want, state.GetId())
				}
			}
			entries = append(entries, entry)
		}
		Project(t, log, entries...)
		slices.Sort(want)
		slices.Reverse(want)

		for _, filter := range []deliverylog.Filter{ofAcme, ofAllTenants} {
			assert.Equal(t, want, grepAll(t, log, "needle", filter, 150, time.Time{}))
			assert.Equal(t, want, grepAll(t, log, "needle", filter, 250, plentyOfTime()))
			assert.Empty(t, grepAll(t, log, "absent", filter, 10, time.Time{}))
		}
	})
}

func TestGrepReadsLargePayloadsToTheirEnd(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		// Together they are more than an engine should hold at once.
		hay := bytes.Repeat([]byte("7"), 1<<20)
		var entries, want []*hookferryv1.LogEntry
		for i := range 70 {
			entry := withData("acme", second(-i), "")
			if entry.Event.Data = hay; i%23 == 0 || i == 65 {
				entry.Event.Data, want = append(slices.Clone(hay), "1042"...), append(want, entry)
			}
			entries = append(entries, entry)
		}
		for batch := range slices.Chunk(entries, 10) {
			Project(t, log, batch...)
		}
		assert.Equal(t, firstIDs(want...), grepAll(t, log, "1042", ofAcme, 10, plentyOfTime()))
	})
}

// The SQL engines expect payloads to be as large as the last ones, and break off a read if they are not.
func TestGrepMissesNothingWhenPayloadsTurnLarge(t *testing.T) {
	log, hay := SQLite(t).Log, bytes.Repeat([]byte("7"), 256<<10)
	var entries, want []*hookferryv1.LogEntry
	for i := range 430 {
		entry := withData("acme", second(-i), "7")
		if i >= 128 {
			entry.Event.Data = hay
		}
		if i%7 == 0 {
			entry.Event.Data, want = append(slices.Clone(entry.GetEvent().GetData()), "1042"...), append(want, entry)
		}
		entries = append(entries, entry)
	}
	Project(t, log, entries...)
	assert.Equal(t, firstIDs(want...), grepAll(t, log, "1042", ofAcme, 250, plentyOfTime()))
}
