package compat_test

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const (
	tenantPath  = "/v1/tenants/acme"
	sourceTopic = "shop.orders"
	prefix      = "hookferry"
)

// format is a testdata folder with the data that one release wrote.
type format string

func formats(t *testing.T) (all []format) {
	t.Helper()
	folders, err := filepath.Glob("testdata/format-*")
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	for _, folder := range folders {
		all = append(all, format(folder))
	}
	return all
}

func forEachFormat(t *testing.T, check func(*testing.T, format, recording)) {
	t.Parallel()
	for _, f := range formats(t) {
		t.Run(filepath.Base(string(f)), func(t *testing.T) {
			t.Parallel()
			check(t, f, load[recording](t, f.path("witness.json")))
		})
	}
}

func (f format) path(name string) string { return filepath.Join(string(f), name) }

// skipWithout skips a test for a format that is older than a kind of fixture.
func (f format) skipWithout(t *testing.T, name string) {
	t.Helper()
	if f == "testdata/format-1" {
		t.Skip("this format has no " + name)
	}
}

// start runs a system with the format's config, and with retention long enough that the old data does not expire.
func (f format) start(t *testing.T, flags ...string) *rig.System {
	t.Helper()
	return rig.Start(t, append([]string{
		"--config=" + f.path("hookferry.yaml"), "--log-retention=876000h", "--max-parked-age=876000h",
		"--public-url=https://webhooks.example", "--endpoint-kinds=http,pull,sqs,kafka",
	}, flags...)...)
}

// open runs dev on a data folder, with the encryption key that is kept there.
func (f format) open(t *testing.T, folder string) *rig.System {
	t.Helper()
	s := f.start(t, "--data-dir="+folder, "--encryption-key=", "--topic-prefix="+prefix)
	s.Prefix = prefix
	return s
}

// recording is the API responses and the webhooks of a release, captured when it wrote its data.
type recording struct {
	// Key is an API key that the release created.
	Key string `json:"key"`
	// Log and Primary map a path to the response to its GET. What is in Log can be rebuilt from Kafka alone.
	Log     map[string]json.RawMessage `json:"log"`
	Primary map[string]json.RawMessage `json:"primary"`
	// Payloads has the data of each event, by id.
	Payloads map[string]string `json:"payloads"`
	Paused   []pausedEndpoint  `json:"paused"`
	// Format 1 has none of the rest. Secrets has what no route reveals, by endpoint id.
	Secrets map[string][]string `json:"secrets"`
	Pull    *pullQueue          `json:"pull"`
	Support *supportAccess      `json:"support"`
}

// pullQueue is an ordered pull endpoint with two deliveries of one key. The first is leased, and Next is behind it.
type pullQueue struct {
	ID     string     `json:"id"`
	Token  string     `json:"token"`
	Leased pulledItem `json:"leased"`
	Next   string     `json:"next"`
}

// supportAccess is a support key, and the cookie of a console session that it began.
type supportAccess struct {
	Key    string `json:"key"`
	Cookie string `json:"cookie"`
}

type pausedEndpoint struct {
	ID       string          `json:"id"`
	Settings json.RawMessage `json:"settings"`
	// Tenant is empty for acme.
	Tenant  string `json:"tenant,omitempty"`
	Ordered bool   `json:"ordered,omitempty"`
	// Due is what the release sent after the endpoint was resumed.
	Due []request `json:"due"`
}

func (p pausedEndpoint) tenant() string { return cmp.Or(p.Tenant, "acme") }

// record is a Kafka record. Its topic has the default prefix, or is the source.
type record struct {
	Topic   string             `json:"topic"`
	Headers []kgo.RecordHeader `json:"headers"`
	Key     []byte             `json:"key"`
	Value   []byte             `json:"value"`
}

func load[T any](t *testing.T, path string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal(read(t, path), &value))
	return value
}
