//go:build deploy

package deploy

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// prometheus is the URL of a running Prometheus server.
type prometheus string

// startPrometheus scrapes ops each second, with the labels that the chart's PodMonitor gives.
func startPrometheus(t *testing.T, ops string) prometheus {
	t.Helper()
	config := fmt.Sprintf(`
global: {scrape_interval: 1s}
scrape_configs:
  - job_name: hookferry
    static_configs: [{targets: [%q], labels: {namespace: hooks, container: dev}}]
`, strings.TrimPrefix(ops, "http://"))
	address := rig.FreeAddress(t)

	var log strings.Builder
	server := exec.CommandContext(t.Context(), "prometheus", "--config.file="+rig.File(t, config),
		"--storage.tsdb.path="+t.TempDir(), "--web.listen-address="+address)
	server.Stderr = &log
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		_ = server.Wait() // The test's context has killed it.
		if t.Failed() {
			t.Log(log.String())
		}
	})
	base := "http://" + address
	rig.Until(t, "Prometheus to be ready", func() (string, bool) {
		response, err := http.Get(base + "/-/ready")
		if err != nil {
			return err.Error(), false
		}
		defer response.Body.Close()
		return response.Status, response.StatusCode == http.StatusOK
	})
	return prometheus(base)
}

type sample struct {
	Metric map[string]string
	// Value is the time, and the number as text.
	Value [2]any
}

// query fails the test on an error, and leaves out NaN, which a panel shows as nothing.
func (p prometheus) query(t *testing.T, expression string) []sample {
	t.Helper()
	response, err := http.PostForm(string(p)+"/api/v1/query", url.Values{"query": {expression}})
	require.NoError(t, err)
	defer response.Body.Close()
	var decoded struct {
		Status, Error string
		Data          struct{ Result []sample }
	}
	require.NoError(t, json.NewDecoder(response.Body).Decode(&decoded))
	require.Equal(t, "success", decoded.Status, "%s\n%s", expression, decoded.Error)
	return slices.DeleteFunc(decoded.Data.Result, func(s sample) bool { return s.Value[1] == "NaN" })
}

// await retries until the expression has a result. After a scrape times out, no series has a value until the next one.
func (p prometheus) await(t *testing.T, expression string) []sample {
	t.Helper()
	return rig.Until(t, "a result of "+expression, func() ([]sample, bool) {
		result := p.query(t, expression)
		return result, len(result) > 0
	})
}

// awaitResults waits until each expression has had a result.
func (p prometheus) awaitResults(t *testing.T, expressions []string) {
	t.Helper()
	require.NotEmpty(t, expressions)
	empty := slices.Clone(expressions)
	rig.Until(t, "each query to have a result", func() ([]string, bool) {
		empty = slices.DeleteFunc(empty, func(expression string) bool { return len(p.query(t, expression)) > 0 })
		return empty, len(empty) == 0
	})
}
