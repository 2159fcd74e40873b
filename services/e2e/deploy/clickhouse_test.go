//go:build deploy

package deploy

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestOnlyTheServicesThatUseTheLogGetClickHouse(t *testing.T) {
	rendered := render(t, `{clickhouse: {enabled: true}, migration: {job: true, clickhouseURLKey: owner-url}}`)
	for _, service := range services {
		want := ""
		if slices.Contains([]string{"api", "sender", "projector"}, service) {
			want = "hookferry/clickhouse-url"
		}
		assert.Equal(t, want, rendered.get(t, "Deployment/hookferry-"+service).container().env(t)["HOOKFERRY_CLICKHOUSE_URL"], service)
	}
	assert.Equal(t, "hookferry/owner-url", rendered.get(t, "Job/hookferry-migrate").container().env(t)["HOOKFERRY_CLICKHOUSE_URL"])
	assert.NotContains(t, rendered, "Job/hookferry-log-copy-1")
}

func TestTheCopyRunsBesideTheUpgrade(t *testing.T) {
	job := render(t, `clickhouse: {enabled: true, copy: {job: true, rate: 2000000}}`).get(t, "Job/hookferry-log-copy-1")
	assert.NotContains(t, job.Metadata.Annotations, "helm.sh/hook", "a hook would wait for pods that wait for the hook")
	assert.Equal(t, true, job.Spec.Template.Spec.Security["runAsNonRoot"])
	assert.ElementsMatch(t, []string{"database-url", "clickhouse-url"}, job.container().secretKeys())
	require.Equal(t, []string{"log", "copy", "--rate=2000000"}, job.container().Args)
	assert.Contains(t, rig.Command(t, nil, job.container().Args...).Stderr, "--database-url is required", "the binary takes the arguments")
}

func TestTheURLInTheComposeFileFitsItsClickHouse(t *testing.T) {
	text := read(t, root+"docker-compose.yml")
	address, err := url.Parse(regexp.MustCompile(`HOOKFERRY_CLICKHOUSE_URL=([^"]+)`).FindStringSubmatch(text)[1])
	require.NoError(t, err)
	assert.Contains(t, read(t, root+"docs/operate/clickhouse.md"), address.String())

	compose := parse[struct {
		Services map[string]struct {
			Profiles    []string
			Environment map[string]string
		}
	}](t, text)
	server := compose.Services[address.Hostname()]
	password, _ := address.User.Password()
	assert.Equal(t, []string{"clickhouse"}, server.Profiles)
	assert.Equal(t, map[string]string{
		"CLICKHOUSE_DB": strings.TrimPrefix(address.Path, "/"), "CLICKHOUSE_USER": address.User.Username(),
		"CLICKHOUSE_PASSWORD": "${CLICKHOUSE_PASSWORD:-" + password + "}",
	}, server.Environment)
	assert.Equal(t, "${HOOKFERRY_CLICKHOUSE_URL:-}", compose.Services["projector"].Environment["HOOKFERRY_CLICKHOUSE_URL"], "it is off by default")
}
