package provision_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/kafka/provision"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func printed(t *testing.T, format, principal string) string {
	profiles, err := profile.Builtin().Only("localoy")
	require.NoError(t, err)
	layout := topics.Layout{Prefix: "hf", Partitions: 12, Profiles: profiles, Sources: []string{"orders"}, MaxEventBytes: 1 << 20}
	for _, text := range []string{`shop\..+`, "(billing|refunds)-.+", ".+-outbox"} {
		pattern, err := topics.ParsePattern(text)
		require.NoError(t, err)
		layout.SourcePatterns = append(layout.SourcePatterns, pattern)
	}
	var out strings.Builder
	require.NoError(t, provision.NewPlan(layout, principal).Print(&out, format))
	return out.String()
}

func TestTheTableHasTopicsGroupsAndACLs(t *testing.T) {
	table := printed(t, "table", "User:me")
	assert.Regexp(t, `hf.retry.2.10s +4 +3 +2 +604810000 \(7d\+10s\) +2097152 \(2.0 MiB\) +cleanup.policy=delete retention.bytes=-1 unclean.leader.election.enable=false\n`, table)
	assert.Regexp(t, `hf.deliveries +12 +3 +2 `, table)
	assert.Regexp(t, `User:me +topic +orders +literal +Read, Describe\n`, table)
	assert.Regexp(t, `topic +billing +prefixed +Read, Describe\nUser:me +topic +refunds +prefixed .*\nUser:me +topic +shop\. +prefixed .*\nUser:me +group`, table)
	assert.Contains(t, table, ".+-outbox  it does not begin with fixed text")
	assert.Regexp(t, `User:me +group +hf.retrier +literal +Read, Describe\n`, table)
	assert.NotContains(t, table, "hf.retry.2.1m", "nexor is not in use")
}

func TestTheScriptPassesAnyPrincipalAsOneWord(t *testing.T) {
	tools := t.TempDir()
	for _, tool := range []string{"kafka-topics.sh", "kafka-acls.sh"} {
		require.NoError(t, os.WriteFile(filepath.Join(tools, tool), []byte("#!/bin/sh\nprintf '[%s]' \"$@\"\n"), 0o700))
	}
	const principal = "User:CN=O'Neil & $Sons,O=Acme"
	script := exec.CommandContext(t.Context(), "/bin/sh", "-c", printed(t, "shell", principal), "provision.sh", "--bootstrap-server", "kafka:9092")
	script.Env = []string{"PATH=" + tools}
	output, err := script.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Contains(t, string(output), "[--bootstrap-server][kafka:9092][--add][--allow-principal]["+principal+"][--topic][hf.retry.][--resource-pattern-type][prefixed]")
	assert.Equal(t, 10, strings.Count(string(output), "[--create]"))
	assert.NotContains(t, string(output), "[--if-not-exists][--topic][orders]")
}
