package deliverylog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestCountFromOldestStartsAtTheOldestMissedEvent(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		missed := deliverylog.Filter{Tenant: "acme", EndpointID: SomeEndpoint, Missed: true}
		count := func(atMost int64) deliverylog.Counted {
			counted, err := log.CountFromOldest(t.Context(), missed, atMost)
			require.NoError(t, err)
			return counted
		}
		Project(t, log, NewEvent("acme", Noon).First(NewState(Noon, Failed), NewState(second(1), Delivered)))
		assert.Zero(t, count(10))

		oldest := Noon.Add(Day)
		for _, days := range []int{0, 3, 12} {
			at := oldest.AddDate(0, 0, days)
			Project(t, log, NewEvent("acme", at).First(NewState(at, Failed)))
		}
		assert.Equal(t, deliverylog.Counted{Count: 3, Oldest: oldest}, count(10))
		assert.Equal(t, deliverylog.Counted{Count: 2, Oldest: oldest}, count(2))
	})
}
