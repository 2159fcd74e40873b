//go:build integration

package compat_test

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

const postgresDump, postgresRecording = "postgres.sql", "postgres-witness.json"

func TestEveryReleasesPostgresDatabaseIsRestored(t *testing.T) {
	forEachFormat(t, func(t *testing.T, f format, _ recording) {
		s := f.restore(t, string(read(t, f.path(postgresDump))))
		checkRestored(t, s, load[recording](t, f.path(postgresRecording)))
	})
}

// restore runs the services on a dump of PostgreSQL, with nothing in Kafka or Redis.
func (f format) restore(t *testing.T, dump string) *rig.System {
	t.Helper()
	// Other tests on this broker write to the source's topic.
	ownSource := strings.NewReplacer(sourceTopic, sourceTopic+"-"+rand.Text())
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS(string(f))))
	config := filepath.Join(folder, "hookferry.yaml")
	require.NoError(t, os.WriteFile(config, []byte(ownSource.Replace(string(read(t, config)))), 0o600))

	url := storetest.PostgresURL(t)
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), ownSource.Replace(dump))
	require.NoError(t, err)
	return f.start(t, "--database-url="+url, "--config="+config)
}
