//go:build deploy

package deploy

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const alertTests = root + "deploy/prometheus/alerts_test.yaml"

type ruleGroup struct{ Rules []alert }

type alert struct {
	Name                string `yaml:"alert"`
	Expr, For           string
	Labels, Annotations map[string]string
}

func flatten(groups []ruleGroup) (all []alert) {
	for _, group := range groups {
		all = append(all, group.Rules...)
	}
	return all
}

func alerts(t *testing.T) []alert {
	t.Helper()
	all := flatten(parse[struct{ Groups []ruleGroup }](t, read(t, alertsFile)).Groups)
	require.NotEmpty(t, all)
	return all
}

func TestPromtoolPasses(t *testing.T) {
	run(t, "promtool", "check", "config", "--syntax-only", root+"deploy/prometheus/prometheus.yaml")
	run(t, "promtool", "test", "rules", alertTests)
}

func TestEachAlertIsTestedFiringAndQuiet(t *testing.T) {
	type test struct {
		Checks []struct {
			Name   string `yaml:"alertname"`
			Firing []any  `yaml:"exp_alerts"`
		} `yaml:"alert_rule_test"`
	}
	firing, quiet := map[string]bool{}, map[string]bool{}
	for _, test := range parse[struct{ Tests []test }](t, read(t, alertTests)).Tests {
		for _, check := range test.Checks {
			if len(check.Firing) > 0 {
				firing[check.Name] = true
			} else {
				quiet[check.Name] = true
			}
		}
	}
	for _, alert := range alerts(t) {
		assert.Contains(t, firing, alert.Name)
		assert.Contains(t, quiet, alert.Name)
	}
}

func TestEachAlertHasARunbook(t *testing.T) {
	var want, entries []string
	for _, alert := range alerts(t) {
		assert.Equal(t, "docs/runbooks.md#"+strings.ToLower(alert.Name), alert.Annotations["runbook_url"])
		want = append(want, strings.ToLower(alert.Name)+" "+alert.Labels["severity"])
	}
	// An entry's first word is its severity.
	for _, entry := range regexp.MustCompile(`(?m)^## (\w+)\s+(\w+)`).FindAllStringSubmatch(read(t, root+"docs/runbooks.md"), -1) {
		entries = append(entries, strings.ToLower(entry[1]+" "+entry[2]))
	}
	assert.Equal(t, want, entries)
}
