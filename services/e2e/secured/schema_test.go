//go:build integration && linux

package secured

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func (s *installation) connect(t *testing.T) *pgx.Conn {
	connection, err := pgx.Connect(t.Context(), s.database)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, connection.Close(context.Background())) })
	return connection
}

func count(t *testing.T, database *pgx.Conn, rows string) (found int) {
	require.NoError(t, database.QueryRow(t.Context(), "SELECT count(*) FROM "+rows).Scan(&found))
	return found
}

func TestReplicasThatStartTogetherMigrateOnce(t *testing.T) {
	t.Parallel()
	s := newInstallation(t)
	database := s.connect(t)
	waiting := rig.LaunchAsync(t, s.args("serve", "api", "--no-migrate")...)
	waiting.AwaitLog("run hookferry migrate")
	findings, _ := s.doctor(t, "--no-migrate")
	assert.Contains(t, findings, "fault: at version 0")
	assert.Zero(t, count(t, database, "pg_tables WHERE schemaname = 'public'"), "neither may change the database")

	var migrating sync.WaitGroup
	for range 4 {
		migrating.Go(func() {
			outcome := rig.Command(t, nil, "migrate", "--database-url="+s.database)
			assert.Zero(t, outcome.Status, outcome.Stderr)
		})
	}
	replicas := []*rig.Process{rig.LaunchAsync(t, s.args("serve")...), rig.LaunchAsync(t, s.args("serve", "api")...)}
	migrating.Wait()
	for _, replica := range replicas {
		assert.NotContains(t, replica.AwaitReady().Output(), "cannot prepare the database")
	}
	deliversWithARetry(t, waiting.AwaitReady())
	assert.Equal(t, 1, count(t, database, "goose_db_version WHERE version_id = 1"))
}

// futureMigration makes every kind of change that a later migration is allowed to make, on every table.
const futureMigration = `DO $$ DECLARE name text; BEGIN
	FOR name IN SELECT relname FROM pg_class WHERE relkind IN ('r', 'p') AND NOT relispartition AND relnamespace = 'public'::regnamespace LOOP
		EXECUTE format('ALTER TABLE %I ADD COLUMN future_note text, ADD COLUMN future_count bigint NOT NULL DEFAULT 0', name);
		COMMIT;
	END LOOP;
	CREATE TABLE future (id text PRIMARY KEY);
	INSERT INTO goose_db_version (version_id, is_applied) VALUES (9000, true), (9001, true);
END $$`

func TestAnOlderBinaryWorksOnANewerSchema(t *testing.T) {
	t.Parallel()
	s := newInstallation(t)
	system := s.serve(t)
	deliversWithARetry(t, system)
	_, err := s.connect(t).Exec(t.Context(), futureMigration)
	require.NoError(t, err)
	deliversWithARetry(t, system)
	system.Stop()

	s.serve(t, "--no-migrate").Stop()
	deliversWithARetry(t, s.serve(t))
	assert.Contains(t, rig.Command(t, nil, "migrate", "--database-url="+s.database).Stdout, "version 9001, ahead")
	s.awaitClean(t)
}

func TestDoctorChecksTheRoleAndWhatIsStored(t *testing.T) {
	t.Parallel()
	const newKey = "--encryption-key=another-key-of-at-least-32-characters"
	s := newInstallation(t)
	system := s.serve(t, "api", "--profiles=later")
	id := system.NewTenant(t).CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL, `"profile": "later"`).ID
	system.Stop()
	finds := func(text string, flags ...string) {
		t.Helper()
		findings, _ := s.doctor(t, flags...)
		assert.Contains(t, findings, text)
	}
	finds("ok: --encryption-key opens the stored endpoints (1 tried)")
	finds("warning: endpoints are sent under quick, because their own profiles are left out: later")
	finds("fault: endpoints are stored under key", newKey)
	finds("warning: some endpoints are still under the earlier key", newKey, "--other-encryption-keys="+rig.EncryptionKey)
	finds("fault: the connection is read-only", "--database-url="+s.database+"&default_transaction_read_only=on")

	role := strings.ReplaceAll(s.prefix, "-", "_")
	_, err := s.connect(t).Exec(t.Context(), "UPDATE endpoints SET destination = destination || 'x'::bytea; CREATE ROLE "+role+" LOGIN")
	require.NoError(t, err)
	finds("fault: the stored credentials of " + id + " are damaged")
	guest, err := url.Parse(s.database)
	require.NoError(t, err)
	guest.User = url.User(role)
	finds("tables that it does not own: ", "--database-url="+guest.String())
}
