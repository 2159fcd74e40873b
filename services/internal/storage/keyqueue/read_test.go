package keyqueue

import (
	"context"
	"database/sql"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// interrupted runs meanwhile between the query of the keys and that of their rows.
type interrupted struct {
	sqldb.Querier
	meanwhile func()
}

func (i interrupted) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if strings.Contains(query, "FROM queued_deliveries") {
		i.meanwhile()
	}
	return i.Querier.QueryContext(ctx, query, args...)
}

// A pull endpoint would otherwise hand out two deliveries of one key at once.
func TestAKeyThatGrowsDuringAReadGivesNoMoreThanItsRun(t *testing.T) {
	db, err := sqldb.OpenSQLiteBacklog(filepath.Join(t.TempDir(), "queue.db"), false)
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.Migrate(t.Context()))
	add := func(id string) {
		_, err := New(db).Apply(t.Context(), Changes{Add: []Row{{DeliveryID: id, EndpointID: "e", KeyID: "k", Attempt: 1, Record: []byte{1}}}})
		require.NoError(t, err)
	}
	add("first")
	rows, _, err := due(t.Context(), interrupted{db.Reader, func() { add("second") }}, Want{EndpointID: "e", Now: time.Now(), Rows: 10, Bytes: 10, Run: 1})
	require.NoError(t, err)
	require.Len(t, rows, 1)
	require.Equal(t, "first", rows[0].DeliveryID)
}
