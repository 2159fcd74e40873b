//go:build integration && linux

package secured

import (
	"context"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/e2e/server"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial/tlstest"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestTransactionsKeepOurSettingsWhateverTheServersDefaults(t *testing.T) {
	t.Parallel()
	direct := storetest.PostgresURL(t)
	runSQL(t, direct, `DO $$ BEGIN
		EXECUTE format('ALTER DATABASE %I SET default_transaction_isolation = ''repeatable read''', current_database()); END $$`)
	for name, url := range map[string]string{"direct": direct, "pooled": startPgBouncer(t, direct, "transaction")} {
		s := openStore(t, url)
		require.NoError(t, s.Migrate(t.Context()))
		var creating errgroup.Group
		for range 20 {
			creating.Go(func() error {
				return storetest.AddEndpoint(t.Context(), s.Endpoints, storetest.NewEndpoint("acme", time.Now()))
			})
		}
		require.NoError(t, creating.Wait(), name)

		require.NoError(t, sqldb.InTransaction(t.Context(), openDB(t, url).Writer, func(tx *sql.Tx) error {
			settings, err := sqldb.QueryOne(t.Context(), tx, sqldb.ScanValue[string],
				`SELECT current_setting('transaction_isolation') || ', ' || current_setting('idle_in_transaction_session_timeout')`)
			assert.Equal(t, "read committed, 1min", settings, name)
			return err
		}))
	}
}

func TestALockEndsWhenItsHoldersHostVanishes(t *testing.T) {
	t.Parallel()
	const lock = 42
	s := newInstallation(t)
	database, err := url.Parse(s.database + "&idle_in_transaction_session_timeout=3s")
	require.NoError(t, err)
	network := startSwitch(t, database.Host)
	database.Host = network.address
	holder, rival, vanished, stopped := openDB(t, database.String()), openDB(t, s.database), make(chan struct{}), make(chan error, 1)
	comeBack := sync.OnceFunc(network.silence.Unlock)
	go func() {
		var locked bool
		var err error
		// On a busy machine, the short timeout can also end a try at the lock.
		for !locked && t.Context().Err() == nil {
			locked, err = holder.WithLock(t.Context(), lock, func(ctx context.Context) error {
				network.silence.Lock()
				close(vanished)
				<-ctx.Done()
				return ctx.Err()
			})
		}
		stopped <- err
	}()
	<-vanished
	defer comeBack()
	rig.Until(t, "the lock to be free", func() (bool, bool) {
		locked, err := rival.WithLock(t.Context(), lock, func(context.Context) error { return nil })
		require.NoError(t, err)
		return locked, locked
	})
	comeBack()
	require.ErrorContains(t, <-stopped, "lost the lock")
}

func TestALocksHolderKeepsItsTransactionAlive(t *testing.T) {
	t.Parallel()
	s := newInstallation(t)
	database := s.connect(t)
	locked, err := openDB(t, s.database).WithLock(t.Context(), 42, func(context.Context) error {
		assert.Eventually(t, func() bool {
			var alive bool
			err := database.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database()
				AND state = 'idle in transaction' AND backend_xmin IS NULL AND state_change > xact_start + interval '1.5s')`).Scan(&alive)
			return err == nil && alive
		}, rig.Timeout, 50*time.Millisecond, "a later heartbeat, which holds no snapshot")
		return nil
	})
	require.NoError(t, err)
	assert.True(t, locked)
}

func TestAURLThatPsqlTakesConnectsOverTLS(t *testing.T) {
	t.Parallel()
	postgres, files := server.NewPostgres(t), tlstest.NewAuthority(t).Issue(t, "postgres")
	postgres.Init()
	for name, content := range map[string]string{
		"server.crt": read(t, files.Cert), "server.key": read(t, files.Key),
		"pg_hba.conf": "hostssl all app 127.0.0.1/32 scram-sha-256\nhost all hookferry 127.0.0.1/32 trust\n",
	} {
		path := filepath.Join(postgres.Folder, "data", name)
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		if postgres.User != nil {
			require.NoError(t, os.Chown(path, int(postgres.User.Uid), int(postgres.User.Gid)))
		}
	}
	postgres.Args = append(postgres.Args, "-c", "ssl=on")
	postgres.Start()
	postgres.Await()
	runSQL(t, server.PostgresURL(postgres.Address), "CREATE ROLE app LOGIN PASSWORD '"+password+"'", "CREATE DATABASE app OWNER app")

	url := "postgresql://app:" + password + "@" + postgres.Address + "/app?sslmode=verify-full&channel_binding=require" +
		"&keepalives=1&keepalives_idle=30&gssencmode=disable&sslrootcert="
	rig.Shell(t, t.TempDir(), `psql --no-psqlrc --command SELECT "$URL"; hookferry migrate --database-url "$URL"`, "URL="+url+files.CA)
	require.ErrorContains(t, openStore(t, url+tlstest.NewAuthority(t).File).Migrate(t.Context()), "certificate")
	_, err := sqldb.OpenPostgres(func() string { return server.PostgresURL(postgres.Address) + "&gssencmode=require" })
	require.ErrorContains(t, err, "gssencmode=require is not supported")
}
