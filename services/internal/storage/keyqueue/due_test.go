package keyqueue_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestAReadThatReachesItsBytesHasTheOldestKeys(t *testing.T) {
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		// The older a key, the later its id. Every other key has a second row, and every third has small records.
		var rows []keyqueue.Row
		for age := range 12 {
			for n := range 1 + age%2 {
				rows = append(rows, keyqueue.Row{
					DeliveryID: fmt.Sprint(age, "-", n), EndpointID: "e", KeyID: fmt.Sprint(99 - age), Attempt: 1,
					DueAt: time.UnixMilli(int64(1 + age)), Record: bytes.Repeat([]byte{byte(age)}, 1+1000*min(age%3, 1)),
				})
			}
		}
		_, err := s.KeyQueue.Apply(t.Context(), keyqueue.Changes{Add: rows})
		require.NoError(t, err)

		want := keyqueue.Want{EndpointID: "e", Now: time.Now(), Rows: 100, Bytes: 2500, Run: 1}
		got, next, err := s.KeyQueue.Due(t.Context(), want)
		require.NoError(t, err)
		require.Equal(t, want.Now, next)
		var deliveryIDs []string
		for _, row := range got {
			deliveryIDs = append(deliveryIDs, row.DeliveryID)
		}
		require.Equal(t, []string{"0-0", "1-0", "2-0", "3-0", "4-0"}, deliveryIDs)
		for age, row := range got {
			require.Equal(t, bytes.Repeat([]byte{byte(age)}, 1+1000*min(age%3, 1)), row.Record)
		}
	})
}
