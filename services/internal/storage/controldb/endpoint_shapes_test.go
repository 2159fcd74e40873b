package controldb

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

func TestAShapeAndAModeOutlastAnEarlierReleasesSaveButNotADeletion(t *testing.T) {
	ctx := t.Context()
	db, err := sqldb.OpenSQLite(filepath.Join(t.TempDir(), "test.db"), false)
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.Migrate(ctx))
	tables := New(db)
	for _, id := range []string{"kept", "deleted", "deleted earlier"} {
		e := &endpoint.Endpoint{ID: id, Tenant: "acme", PayloadVersion: "v2", Transform: "data", Kind: endpoint.Pull}
		require.NoError(t, tables.Endpoints.Batch(ctx, false, func(b *EndpointBatch) error { return b.Create(ctx, e, 10) }))
	}
	stored := func() []string {
		endpointIDs, err := sqldb.QueryAll(ctx, db.Reader, sqldb.ScanValue[string], `SELECT endpoint_id FROM endpoint_shapes ORDER BY 1`)
		require.NoError(t, err)
		withModes, err := sqldb.QueryAll(ctx, db.Reader, sqldb.ScanValue[string], `SELECT endpoint_id FROM endpoint_modes ORDER BY 1`)
		require.NoError(t, err)
		assert.Equal(t, endpointIDs, withModes)
		return endpointIDs
	}

	_, err = tables.Endpoints.Update(ctx, "acme", "deleted", func(e *endpoint.Endpoint) error {
		e.Delete(time.Now())
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"deleted earlier", "kept"}, stored())

	// An earlier release replaces rows, and knows no other table.
	require.NoError(t, sqldb.Exec(ctx, db.Writer, `CREATE TABLE saved AS SELECT `+endpointColumns+` FROM endpoints; DELETE FROM endpoints;
		UPDATE saved SET deleted_at = 1 WHERE id = 'deleted earlier'; INSERT INTO endpoints (`+endpointColumns+`) SELECT * FROM saved`))
	for id, want := range map[string]string{"kept": "v2datapull", "deleted earlier": "http"} {
		e, err := tables.Endpoints.GetAny(ctx, id)
		require.NoError(t, err)
		assert.Equal(t, want, e.PayloadVersion+e.Transform+e.Kind.String(), id)
	}
	require.NoError(t, tables.Expire(ctx, time.Now(), time.Now()))
	assert.Equal(t, []string{"kept"}, stored())
}
