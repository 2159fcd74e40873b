package logmove

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestTheComparisonFindsWhatTheCopyLacks(t *testing.T) {
	from, to := storetest.SQLite(t).Log, storetest.SQLite(t).Log
	var firsts, results []*hookferryv1.LogEntry
	for hour := range 20 {
		at := storetest.Noon.Add(time.Duration(hour) * time.Hour)
		event, state := storetest.NewEvent("acme", at), storetest.NewState(at, storetest.Pending)
		firsts, results = append(firsts, event.First(state)), append(results, event.Update(storetest.Attempted(state, 1, storetest.Delivered)))
	}
	storetest.Project(t, from, firsts...)
	storetest.Project(t, from, results...)

	var expired time.Time
	c := comparison{
		from: from, to: to, maxCount: 4, tries: 2,
		expiredBefore: func(context.Context) (time.Time, error) { return expired, nil },
		retry:         func(ctx context.Context, _ string, step func(context.Context) error) error { return step(ctx) },
	}
	requireDifference := func(why string) {
		_, err := c.tenant(t.Context(), "acme")
		require.ErrorContains(t, err, "lacks deliveries or results of the tenant acme", why)
	}
	requireCompared := func(want int64) {
		compared, err := c.tenant(t.Context(), "acme")
		require.NoError(t, err)
		assert.Equal(t, want, compared)
	}

	storetest.Project(t, to, firsts[1:]...)
	storetest.Project(t, to, results[1:]...)
	requireDifference("the oldest delivery is missing")
	expired = storetest.Noon.Add(time.Minute)
	requireCompared(19)

	expired = time.Time{}
	storetest.Project(t, to, firsts[0])
	requireDifference("its result is missing")
	storetest.Project(t, to, results[0])
	requireCompared(20)
}
