//go:build examples

package examples

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

var codeBlocks = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")

func TestTheReadmeDeliversAWebhook(t *testing.T) {
	t.Parallel()
	output := followPage(t, "README.md")
	assert.Contains(t, output, "POST /webhooks -> 200")
	assert.Contains(t, output, `"total": 1999`)
	assert.Regexp(t, `"event_type":"order.paid".*"status":"delivered"`, output)
}

func TestTheTutorialPrintsWhatItShows(t *testing.T) {
	t.Parallel()
	output := followPage(t, "docs/tutorial.md")
	assert.Equal(t, 5, strings.Count(output, "POST /webhooks -> 200, timestamped signature verified"), "four orders and one test")
}

// followPage runs a page's sh blocks in order in one shell, on free ports, and returns the output.
// Each line of a text block must be printed once the sh block before it has started. In such a line, … matches anything.
func followPage(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(root + path)
	require.NoError(t, err)
	port := func() string { return strings.TrimPrefix(rig.FreeAddress(t), "127.0.0.1") }
	api, ops, kafka, receiver := port(), port(), port(), port()
	folder := t.TempDir()
	// The page's own build command runs too, but leaves its binary outside the repository.
	text := strings.NewReplacer(":8080", api, ":9090", ops, ":3000", receiver, "-o bin/", "-o "+folder+"/", "$PWD/bin", folder).Replace(string(page))
	blocks := codeBlocks.FindAllStringSubmatch(text, -1)

	marker := func(block int) string { return fmt.Sprintf("=== block %d ===", block) }
	script := ""
	for i, block := range blocks {
		if block[1] == "sh" {
			script += "echo " + marker(i) + "\n" + block[2]
		}
	}
	output := runShell(t, script, "TMPDIR="+folder,
		"HOOKFERRY_LISTEN=127.0.0.1"+api, "HOOKFERRY_URL=http://127.0.0.1"+api, "HOOKFERRY_OPS_LISTEN=127.0.0.1"+ops,
		"HOOKFERRY_KAFKA_LISTEN=127.0.0.1"+kafka, "HOOKFERRY_ADDRESS=127.0.0.1"+receiver)

	// A text block before the first command, such as a diagram, is not output.
	printed := ""
	for i, block := range blocks {
		if block[1] == "sh" {
			_, printed, _ = strings.Cut(output, marker(i))
		} else if block[1] == "text" && printed != "" {
			for line := range strings.SplitSeq(block[2], "\n") {
				pattern := "(?m)^" + strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*") + "$"
				assert.True(t, regexp.MustCompile(pattern).MatchString(printed), "%s shows a line that was not printed: %s", path, line)
			}
		}
	}
	return output
}

// runShell requires every command of the script to succeed.
func runShell(t *testing.T, script string, env ...string) string {
	t.Helper()
	shell := program(t, "..", []string{"sh", "-e", "-c", script})
	// A developer's own settings must not reach the commands.
	shell.Env = append(slices.DeleteFunc(shell.Env, func(setting string) bool { return strings.HasPrefix(setting, "HOOKFERRY_") }), env...)
	// If the script fails, killing its process group stops what it left in the background.
	shell.SysProcAttr, shell.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	output, err := shell.CombinedOutput()
	if err != nil && shell.Process != nil {
		_ = syscall.Kill(-shell.Process.Pid, syscall.SIGKILL)
	}
	t.Log(string(output))
	require.NoError(t, err)
	return string(output)
}
