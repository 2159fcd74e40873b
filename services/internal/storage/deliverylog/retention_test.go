package deliverylog_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestExpireKeepsWhatIsStillNeeded(t *testing.T) {
	t.Run("Expire ran before the writes", func(t *testing.T) {
		OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
			// An engine may prepare for new rows here: PostgreSQL creates partitions.
			expire(t, log, Noon, Retention)
			checkExpiry(t, log)
		})
	})
	t.Run("Expire did not", func(t *testing.T) { OnEveryEngine(t, checkExpiry) })
}

func checkExpiry(t *testing.T, log deliverylog.Log) {
	later := Noon.Add(Retention + 2*Day)
	finished, waiting, replayed := NewEvent("acme", Noon), NewEvent("acme", Noon), NewEvent("acme", Noon)
	retrying, lateReplay := Attempted(NewState(Noon, Pending), 1, Pending), NewState(later, Delivered)
	old := make([]*hookferryv1.DeliveryState, MoreThanAChunk)
	for i := range old {
		old[i] = Attempted(NewState(Noon, Pending), 1, Delivered)
	}
	Project(t, log, finished.First(old...), waiting.First(retrying), replayed.First(NewState(Noon, Failed), lateReplay))

	expire(t, log, Noon, Retention)
	expire(t, log, Noon.Add(Retention), Retention)
	require.Len(t, ListAll(t, log, deliverylog.Filter{Tenant: "acme"}, 250), MoreThanAChunk+3, "nothing expires early")

	expire(t, log, later, Retention)
	assert.Equal(t, []string{lateReplay.GetId(), retrying.GetId()}, ListAll(t, log, deliverylog.Filter{Tenant: "acme"}, 250))
	assert.Len(t, ReadDelivery(t, log, "acme", retrying.GetId()).Attempts, 1)
	assert.Equal(t, replayed.Data, ReadDelivery(t, log, "acme", lateReplay.GetId()).Event.GetData())
	_, err := log.Payload(t.Context(), finished.Ref)
	require.ErrorIs(t, err, storage.ErrNotFound)

	Project(t, log, waiting.Update(Attempted(retrying, 2, Delivered)))
	expire(t, log, later.Add(Day), Retention)
	_, err = log.Payload(t.Context(), waiting.Ref)
	assert.ErrorIs(t, err, storage.ErrNotFound, "a delivery expires within a day once it has ended")
}

func expire(t *testing.T, log deliverylog.Log, now time.Time, keep time.Duration) {
	t.Helper()
	cutoff, err := log.Expire(t.Context(), now, keep)
	require.NoError(t, err)
	require.WithinRange(t, cutoff, now.Add(-keep-Day), now.Add(-keep))
}
