//go:build integration && linux

package secured

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestKeyQueuesWorkThroughThePoolerAndLeaveItsSessionsAsTheyWere(t *testing.T) {
	t.Parallel()
	ctx, pooled := t.Context(), startPgBouncer(t, storetest.PostgresURL(t), "transaction")
	s, db := openStore(t, pooled), openDB(t, pooled)
	require.NoError(t, s.Migrate(ctx))
	for _, id := range []string{"first", "second", "third"} {
		row := keyqueue.Row{DeliveryID: id, EndpointID: "e", KeyID: "k", DueAt: time.UnixMilli(1), Attempt: 1, Record: []byte(id)}
		_, err := s.KeyQueue.Apply(ctx, keyqueue.Changes{Add: []keyqueue.Row{row}})
		require.NoError(t, err)
		rows, _, err := s.KeyQueue.Due(ctx, keyqueue.Want{EndpointID: "e", Now: time.Now(), Rows: 10, Bytes: 10, Run: 1})
		require.NoError(t, err)
		require.Len(t, rows, 1)
		assert.Equal(t, id, string(rows[0].Record))
		require.NoError(t, s.KeyQueue.End(ctx, row))

		sorts, err := sqldb.QueryOne(ctx, db.Reader, sqldb.ScanValue[string], `SHOW enable_sort`)
		require.NoError(t, err)
		assert.Equal(t, "on", sorts)
	}
}
