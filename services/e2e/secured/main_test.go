//go:build integration && linux

package secured

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestMain(m *testing.M) { rig.Main(m) }

const profiles = `
default_profile: quick
profiles:
  quick: {retry_delays: [100ms]}
  brittle: {retry_delays: [], disable_after: {failures: 5}}
  later: {retry_delays: [200ms]}
`

// installation holds the flags of one installation. By default it uses the unsecured servers that all tests share.
type installation struct {
	prefix, database, redis string
	layout, kafka           []string
}

func newInstallation(t *testing.T) *installation {
	s := &installation{
		prefix: "secured-" + strings.ToLower(rand.Text()[:8]), database: storetest.PostgresURL(t), redis: setting(t, "HOOKFERRY_TEST_REDIS_URL"),
		kafka: []string{"--kafka-brokers=" + setting(t, "HOOKFERRY_TEST_KAFKA_BROKERS")},
	}
	s.layout = []string{
		"--topic-prefix=" + s.prefix, "--config=" + rig.File(t, profiles), "--profiles=quick,brittle", "--partitions=1", "--replication-factor=1",
	}
	return s
}

func setting(t *testing.T, name string) string {
	require.NotEmpty(t, os.Getenv(name), "%s is not set; run make test-integration", name)
	return os.Getenv(name)
}

// args are those of serve or doctor.
func (s *installation) args(command string, more ...string) []string {
	return slices.Concat([]string{
		command, "--listen=127.0.0.1:0", "--ops-listen=127.0.0.1:0", "--log-format=json", "--allow-networks=127.0.0.0/8",
		"--api-key=" + rig.APIKey, "--encryption-key=" + rig.EncryptionKey, "--database-url=" + s.database, "--redis-url=" + s.redis,
	}, s.layout, s.kafka, more)
}

func (s *installation) serve(t *testing.T, more ...string) *rig.System {
	t.Helper()
	return rig.LaunchAsync(t, s.args("serve", more...)...).AwaitReady()
}

// doctor returns each finding as "level: message; fix".
func (s *installation) doctor(t *testing.T, more ...string) (findings string, healthy bool) {
	t.Helper()
	outcome := rig.Command(t, nil, append(s.args("doctor", more...), "--json")...)
	var report struct {
		Findings []struct{ Level, Message, Mend string }
	}
	require.NoError(t, json.Unmarshal([]byte(outcome.Stdout), &report), outcome.Stderr)
	for _, finding := range report.Findings {
		findings += finding.Level + ": " + finding.Message + "; " + finding.Mend + "\n"
		assert.Equal(t, finding.Level == "ok", finding.Mend == "", finding)
	}
	healthy = !strings.Contains(findings, "fault: ")
	require.Equal(t, map[bool]int{true: 0, false: 1}[healthy], outcome.Status, findings)
	return findings, healthy
}

// awaitClean waits until doctor reports no fault or warning. Kafka applies a change shortly after it acknowledges it.
func (s *installation) awaitClean(t *testing.T, more ...string) {
	t.Helper()
	rig.Until(t, "a clean report", func() (string, bool) {
		findings, healthy := s.doctor(t, more...)
		return findings, healthy && !strings.Contains(findings, "warning: ")
	})
}

// deliversWithARetry takes an event through every service.
func deliversWithARetry(t *testing.T, system *rig.System, members ...string) {
	t.Helper()
	receiver, tenant := rig.NewReceiver(t, http.StatusOK), system.NewTenant(t)
	receiver.Handle(func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("X-Localoy-Delivery-Attempt") == "1" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	tenant.CreateEndpoint(receiver.URL, members...)
	tenant.Publish("first")
	assert.Equal(t, 2, tenant.AwaitOne("status=delivered").AttemptCount)
}

func portOf(address string) string { return address[strings.LastIndex(address, ":")+1:] }

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}
