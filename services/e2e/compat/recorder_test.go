//go:build record

package compat_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// TestRecord fills the last format's folder, which must have only its config files.
func TestRecord(t *testing.T) {
	all := formats(t)
	f, folder := all[len(all)-1], t.TempDir()
	require.NoFileExists(t, f.path("dev.zip"), "a recorded format never changes: begin the next one with a copy of the config files")

	s := f.open(t, folder)
	was := populate(t, s)
	records := readAll(t, s)
	s.Stop()
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	require.NoError(t, archive.AddFS(os.DirFS(folder)))
	require.NoError(t, archive.Close())

	s = f.open(t, folder)
	recordDue(t, s, was)
	s.Stop()
	save(t, f.path("witness.json"), was)
	save(t, f.path("records.json"), records)
	save(t, f.path(overflowRecording), recordOverflow(t, f))
	require.NoError(t, os.WriteFile(f.path("dev.zip"), zipped.Bytes(), 0o644))
}

// recordDue resumes the paused endpoints, and records what each is sent.
func recordDue(t *testing.T, s *rig.System, was recording) {
	for i, paused := range was.Paused {
		for _, got := range resume(t, s, paused).Requests() {
			was.Paused[i].Due = append(was.Paused[i].Due, requestOf(got))
		}
	}
}

func readAll(t *testing.T, s *rig.System) (records []record) {
	ends, err := kadm.NewClient(s.Client(t)).ListEndOffsets(t.Context())
	require.NoError(t, err)
	for topic, partitions := range ends {
		count := 0
		for _, end := range partitions {
			count += int(end.Offset)
		}
		for _, r := range s.Read(t, topic, count) {
			records = append(records, record{Topic: topic, Headers: r.Headers, Key: r.Key, Value: r.Value})
		}
	}
	return records
}

func save[T any](t *testing.T, path string, value T) {
	content, err := json.MarshalIndent(value, "", " ")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, append(content, '\n'), 0o644))
}
