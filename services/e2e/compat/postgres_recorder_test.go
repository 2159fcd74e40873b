//go:build record && integration

package compat_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

// notSQL is a dump's comments, blank lines and commands for psql.
var notSQL = regexp.MustCompile(`(?m)^(--.*|\\(un)?restrict .*)?\n`)

// TestRecordPostgres adds PostgreSQL's data to the last format's folder. It needs a broker that has not had the source's topic.
func TestRecordPostgres(t *testing.T) {
	all := formats(t)
	f := all[len(all)-1]
	require.NoFileExists(t, f.path(postgresDump), "a recorded format never changes")

	s := f.start(t)
	kafkatest.EnsureTopic(t, kadm.NewClient(s.Client(t)), sourceTopic, 1)
	was := populate(t, s)
	for _, paused := range was.Paused {
		rig.Until(t, "the retry to leave Kafka for the database", func() (rig.Backlog, bool) {
			backlog := s.Tenant(t, paused.tenant()).Endpoint(paused.ID).Backlog
			return backlog, backlog.Count > 0
		})
	}
	s.Stop()
	output, err := exec.CommandContext(t.Context(), "pg_dump", "--no-owner", "--no-privileges", "--column-inserts", s.Flag("--database-url")).Output()
	require.NoError(t, err)
	dump := notSQL.ReplaceAllString(string(output), "")

	// Record the responses again from the dump alone, because the failure counts were in Redis, which is not restored.
	s = f.restore(t, dump)
	for _, responses := range []map[string]json.RawMessage{was.Primary, was.Log} {
		for path := range responses {
			recordResponses(t, s, responses, path)
		}
	}
	recordDue(t, s, was)
	save(t, f.path(postgresRecording), was)
	require.NoError(t, os.WriteFile(f.path(postgresDump), []byte(dump), 0o644))
}
