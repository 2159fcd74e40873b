package deliverylog_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestTheTotalsOfAllEndpointsCountEachAttemptOnce(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		attempt := func(tenant string, at time.Time, status delivery.Status) *hookferryv1.LogEntry {
			state := timed(Attempted(NewState(Noon, Pending), 1, status), at, time.Second)
			state.EndpointId = ids.Endpoint.New(Noon)
			return NewEvent(tenant, Noon).First(state)
		}
		totals := func(span time.Duration) map[time.Time][2]int64 {
			require.NoError(t, log.Optimize(t.Context()))
			rollups, err := log.Rollups(t.Context(), []string{deliverylog.AllEndpoints}, span, Noon, Noon.Add(time.Hour))
			require.NoError(t, err)
			byStart := map[time.Time][2]int64{}
			for _, r := range rollups {
				assert.Equal(t, time.Duration(r.Attempts())*time.Second, r.Duration)
				byStart[r.Start] = [2]int64{r.Delivered, r.Failed}
			}
			require.Len(t, byStart, len(rollups), "one rollup for each period")
			return byStart
		}
		next := Noon.Add(time.Minute)
		entries := []*hookferryv1.LogEntry{attempt("acme", Noon, Delivered), attempt("globex", Noon, Pending), attempt("acme", next, Delivered), attempt("acme", next, Delivered)}
		entries[3].Deliveries[0].Test = true
		Project(t, log, entries[0])
		Project(t, log, entries...)
		assert.Equal(t, map[time.Time][2]int64{Noon: {1, 1}, next: {1, 0}}, totals(time.Minute))

		Project(t, log, append(entries, attempt("late", Noon, Delivered))...)
		assert.Equal(t, map[time.Time][2]int64{Noon: {2, 1}, next: {1, 0}}, totals(time.Minute))
		hour := map[time.Time][2]int64{Noon: {3, 1}}
		assert.Equal(t, hour, totals(time.Hour))

		expire(t, log, Noon.Add(30*Day), Day)
		assert.Equal(t, hour, totals(time.Hour), "the month's chart outlives a short log")
		expire(t, log, Noon.Add(33*Day), Day)
		assert.Empty(t, totals(time.Hour))
	})
}

func TestEndpointsWithExpressionErrorsAreListedFromAnHourOn(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		skipped := func(at time.Time, reason delivery.Reason) string {
			state := NewState(at, delivery.Skipped)
			state.EndpointId, state.Reason = ids.Endpoint.New(Noon), reason
			Project(t, log, NewEvent("acme", at).First(state))
			return state.GetEndpointId()
		}
		want := []string{skipped(Noon, delivery.FilterError), skipped(Noon.Add(time.Hour), delivery.TransformError)}
		skipped(Noon.Add(-time.Second), delivery.FilterError)
		skipped(Noon, delivery.EndpointDisabled)
		require.NoError(t, log.Optimize(t.Context()))

		found, err := log.EndpointsWithExpressionErrors(t.Context(), Noon.Add(time.Minute), 10)
		require.NoError(t, err)
		assert.ElementsMatch(t, want, found)
		found, err = log.EndpointsWithExpressionErrors(t.Context(), Noon, 1)
		require.NoError(t, err)
		assert.Len(t, found, 1)
	})
}
