package fanout

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestAnEventFromBeforeAnErasureDoesNotReachANewEndpoint(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// Virtual time starts before the earliest time that an id can hold.
		time.Sleep(time.Until(time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)))
		b, s := kafkatest.Fake(t), storetest.SQLite(t)
		subscribeAndPublish(t, b, s)
		_, err := s.Erasures.Erase(t.Context(), "acme", time.Now(), controldb.AuditEntry{ID: ids.Audit.New(time.Now())})
		require.NoError(t, err)
		time.Sleep(time.Second)
		subscribeAndPublish(t, b, s)

		startOn(t, b, s)
		time.Sleep(5 * time.Second)
		assert.EqualValues(t, 1, recordsOf(b, b.Prefix.Deliveries()))
		assert.EqualValues(t, 1, recordsOf(b, b.Prefix.Log()), "the erased payload is not copied to the log topic")
	})
}
