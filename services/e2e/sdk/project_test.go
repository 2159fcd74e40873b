//go:build sdk

package sdk

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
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

var (
	codeBlocks = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```")
	fileNames  = regexp.MustCompile(`^(?://|#) (\w+\.(?:ts|py))\n`)
)

// project is a user's folder outside the checkout. $CLONE has a copy of one SDK's sources.
type project struct {
	t                    *testing.T
	sdk, folder, prelude string
	env                  []string
}

func newProject(t *testing.T, sdk string, env []string, more ...string) *project {
	clone := t.TempDir()
	p := &project{t: t, sdk: sdk, folder: t.TempDir(), env: slices.Concat(os.Environ(), env, more, []string{"CLONE=" + clone})}
	sources, err := filepath.Abs(root + "sdk")
	require.NoError(t, err)
	p.run(`mkdir "$CLONE/sdk" && tar -C "$SOURCES" --exclude node_modules --exclude dist -cf - `+sdk+` | tar -C "$CLONE/sdk" -xf -`, "SOURCES="+sources)
	return p
}

func (p *project) write(name, content string) {
	require.NoError(p.t, os.WriteFile(filepath.Join(p.folder, name), []byte(content), 0o600))
}

func (p *project) command(script string, env ...string) *exec.Cmd {
	// An installer or a type checker takes minutes on a busy machine.
	ctx, cancel := context.WithTimeout(p.t.Context(), 5*time.Minute)
	p.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, "sh", "-e", "-c", p.prelude+script)
	command.Dir, command.Env, command.WaitDelay = p.folder, slices.Concat(p.env, env), 10*time.Second
	return command
}

// run returns what a script printed, and requires it to succeed.
func (p *project) run(script string, env ...string) string {
	p.t.Helper()
	output, err := p.command(script, env...).CombinedOutput()
	require.NoError(p.t, err, "%s\n%s", script, output)
	return string(output)
}

// start runs a program in the background. stop sends it SIGTERM, and returns what it printed and how it ended.
func (p *project) start(program string, env ...string) (stop func() (string, error)) {
	var output bytes.Buffer
	command := p.command("exec "+program, env...)
	command.Stdout, command.Stderr = &output, &output
	require.NoError(p.t, command.Start())
	return func() (string, error) {
		_ = command.Process.Signal(syscall.SIGTERM) // If it has ended already, Wait says how.
		err := command.Wait()
		return output.String(), err
	}
}

func (p *project) blocks(language string) (blocks []string) {
	for _, block := range codeBlocks.FindAllStringSubmatch(read(p.t, root+"docs/integrate/sdks.md"), -1) {
		if block[1] == language {
			blocks = append(blocks, block[2])
		}
	}
	return blocks
}

// install runs the docs' commands that have the given text. The package's README must have the same ones.
func (p *project) install(text string) {
	scripts := slices.DeleteFunc(p.blocks("sh"), func(script string) bool { return !strings.Contains(script, text) })
	require.Len(p.t, scripts, 1)
	assert.Contains(p.t, read(p.t, root+"sdk/"+p.sdk+"/README.md"), scripts[0])
	p.run(scripts[0])
}

// writeSamples saves the docs' code. A block starts with its file's name, or else goes on where the block before it ended.
func (p *project) writeSamples(extension string) {
	name, content := "", ""
	for _, block := range p.blocks(map[string]string{"ts": "ts", "py": "python"}[extension]) {
		if match := fileNames.FindStringSubmatch(block); match != nil {
			name, content = match[1], ""
		}
		content += block
		p.write(name, content)
	}
}

// runSamples takes the command for a sample, with %s for its name.
func (p *project) runSamples(command string) {
	// The samples of both languages name the same tenant, so each language has its own system.
	t, s := p.t, rig.Start(p.t)
	tenant, address := s.NewTenant(t), rig.FreeAddress(t)
	pushed := tenant.CreateEndpoint("http://" + address)
	pulled := rig.Decode[map[string]any](t, tenant.Call("POST /endpoints", `{"kind": "pull"}`), http.StatusCreated)
	_, port, _ := net.SplitHostPort(address)
	stopReceiver := p.start(fmt.Sprintf(command, "receiver"), "PORT="+port, "WEBHOOK_SECRET="+pushed.Secret)
	stopConsumer := p.start(fmt.Sprintf(command, "consumer"),
		fmt.Sprint("PULL_URL=", pulled["pull_url"]), fmt.Sprint("PULL_TOKEN=", pulled["pull_token"]), fmt.Sprint("WEBHOOK_SECRET=", pulled["secret"]))

	unsigned := rig.Until(t, "the receiver", func() (int, bool) {
		response, err := http.DefaultClient.Do(rig.NewRequest(t, "http://"+address, "POST /", "{}"))
		if err != nil {
			return 0, false
		}
		return response.StatusCode, response.Body.Close() == nil
	})
	assert.Equal(t, http.StatusUnauthorized, unsigned)
	tenant.Publish("order-1042")
	tenant.Await(2, "status=delivered")
	received, _ := stopReceiver() // The signal kills it.
	assert.Contains(t, received, "order-1042 order.paid")
	consumed, err := stopConsumer()
	require.NoError(t, err, consumed)
	assert.Contains(t, consumed, "order-1042 order.paid")

	receiver := rig.NewReceiver(t, http.StatusOK)
	printed := p.run(fmt.Sprintf(command, "publisher"), "HOOKFERRY_URL="+s.API, "WEBHOOK_URL="+receiver.URL)
	assert.Contains(t, printed, "422 url\n")
	assert.Contains(t, printed, "\n1.10\n")
	rig.Until(t, "the exact numbers", func() (int, bool) {
		requests := receiver.Requests()
		return len(requests), slices.ContainsFunc(requests, func(r rig.ReceivedRequest) bool {
			return strings.Contains(r.Body, `{"id":12345678901234567890,"price":1.10}`)
		})
	})
}
