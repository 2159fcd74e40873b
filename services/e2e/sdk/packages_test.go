//go:build sdk

package sdk

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestTheInstalledPackagesWork(t *testing.T) {
	t.Parallel()
	s := rig.Start(t, "--config="+rig.File(t, config(t)))
	env := []string{"HOOKFERRY_URL=" + s.API, "HOOKFERRY_API_KEY=" + rig.APIKey, "WEBHOOKS=" + rig.File(t, encode(t, recordWebhooks(t, s)))}

	t.Run("TypeScript", func(t *testing.T) {
		t.Parallel()
		p := newProject(t, "typescript", env, "npm_config_prefer_offline=true", "npm_config_audit=false", "npm_config_fund=false",
			"npm_config_update_notifier=false")
		p.write("package.json", `{"type": "module"}`)
		p.install("npm install")
		p.writeSamples("ts")
		// The compiler of the clone stands in for the project's own. It checks the tests and the samples against the installed types.
		p.run(`cp -R "$CLONE/sdk/typescript/test" . && tools=$CLONE/sdk/typescript/node_modules
			"$tools/.bin/tsc" --strict --target es2023 --lib es2023 --module nodenext --typeRoots "$tools/@types" --types node *.ts test/*ts`)
		t.Log(p.run("node --test test/*.test.*js", "LOSSY_URL="+lossyProxy(t, s.API)))
		p.runSamples("node %s.js")
	})

	t.Run("Python", func(t *testing.T) {
		t.Parallel()
		wheels := os.Getenv("HOOKFERRY_TEST_WHEELS")
		require.DirExists(t, wheels, "run make test-sdk, which downloads the pinned packages")
		p := newProject(t, "python", env, "PIP_NO_INDEX=1", "PIP_FIND_LINKS="+wheels, "PIP_COMPILE=0", "PYTHONUNBUFFERED=1")
		p.run("python3 -m venv .venv")
		p.prelude = ". .venv/bin/activate\n"
		p.install("pip install")
		p.writeSamples("py")
		p.runSamples("python %s.py")
		t.Log(p.run(`pip install --quiet pytest && cp -R "$CLONE/sdk/python/tests" . && pytest --quiet --tb=short -W error tests`, "LOSSY_URL="+lossyProxy(t, s.API)))
		p.run(`test -f .venv/lib/*/site-packages/hookferry/py.typed; deactivate
			PYTHONPATH=$HOOKFERRY_TEST_PYTHON_LINTERS python3 -m mypy --strict --python-executable .venv/bin/python "$CLONE/sdk/python/src/hookferry" *.py tests`)
	})
}

// lossyProxy passes requests to the API, and drops the first response to each Idempotency-Key. It requires one retry of each,
// with the same response.
func lossyProxy(t *testing.T, api string) string {
	target, err := url.Parse(api)
	require.NoError(t, err)
	var mu sync.Mutex
	responses := map[string][]string{}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	proxy.ModifyResponse = func(response *http.Response) error {
		body, err := io.ReadAll(response.Body)
		_ = response.Body.Close()
		response.Body = io.NopCloser(strings.NewReader(string(body)))
		mu.Lock()
		defer mu.Unlock()
		key := response.Request.Header.Get("Idempotency-Key")
		if responses[key] = append(responses[key], string(body)); len(responses[key]) == 1 {
			return fmt.Errorf("drop the first response to %s", key)
		}
		return err
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(func() {
		server.Close()
		assert.NotEmpty(t, responses)
		for key, bodies := range responses {
			assert.Equal(t, []string{bodies[0], bodies[0]}, bodies, key)
		}
	})
	return server.URL
}
