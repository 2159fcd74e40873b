//go:build deploy

package deploy

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/ingest/registry/registrytest"
)

// everySeries is a config that makes every metric appear soon: it has a source that needs a registry, and retries after 1 s instead of 10 s.
const everySeries = `
default_profile: quick
profiles: {quick: {extends: localoy, retry_delays: [1s, 1s, 1s, 1s, 1s]}}
sources: [{topic: orders, start: latest, format: schema_registry, tenant: key, type: '"order.paid"'}]`

var (
	// selectors finds metrics with their matchers, and functions with their parenthesis.
	selectors = regexp.MustCompile(`\b(?:up|[a-z]+_\w+)\b(?:\{[^}]*\}|\()?`)
	legends   = regexp.MustCompile(`\{\{(\w+)\}\}`)

	grafanaVariables = strings.NewReplacer("$__rate_interval", "1m", "$__range", "1h", "$namespace", ".*")
)

type panelQuery struct{ Expr, LegendFormat string }

func dashboardQueries(t *testing.T) (queries []panelQuery) {
	t.Helper()
	var dashboard struct {
		Panels []struct{ Targets []panelQuery }
	}
	require.NoError(t, json.Unmarshal([]byte(grafanaVariables.Replace(read(t, root+"deploy/grafana/dashboard.json"))), &dashboard))
	for _, panel := range dashboard.Panels {
		queries = append(queries, panel.Targets...)
	}
	return queries
}

func TestTheQueriesWorkOnARealPrometheus(t *testing.T) {
	t.Parallel()
	p := startPrometheus(t, rig.Start(t, "--demo", "--config="+rig.File(t, registrytest.New(t).Config()+everySeries)).Ops)

	var shown, all []string
	for _, query := range dashboardQueries(t) {
		shown, all = append(shown, query.Expr), append(all, query.Expr)
	}
	for _, alert := range alerts(t) {
		all = append(all, alert.Expr)
		p.query(t, alert.Expr)
	}
	// A quiet alert has no result, and neither has one with a wrong name or label. So each selector is tried alone.
	var selected []string
	for _, selector := range selectors.FindAllString(strings.Join(all, "\n"), -1) {
		if !strings.HasSuffix(selector, "(") {
			selected = append(selected, selector)
		}
	}
	p.awaitResults(t, selected)
	p.awaitResults(t, shown)

	for _, query := range dashboardQueries(t) {
		for _, label := range legends.FindAllStringSubmatch(query.LegendFormat, -1) {
			assert.Contains(t, p.await(t, query.Expr)[0].Metric, label[1], query.Expr)
		}
	}
	scaled := render(t, `keda: {enabled: true, prometheusURL: "http://prometheus:9090"}`)
	for _, service := range services[:4] {
		for _, trigger := range scaled.get(t, "ScaledObject/hookferry-"+service).Spec.Triggers {
			assert.Len(t, p.await(t, trigger.Metadata["query"]), 1, service)
		}
	}
	t.Logf("ran %d dashboard queries and %d alerts", len(shown), len(all)-len(shown))
}
