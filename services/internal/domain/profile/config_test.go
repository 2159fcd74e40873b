package profile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

const acme = `default_profile: acme
profiles:
  acme:
    extends: localoy            # any key may be overridden
    header_prefix: X-Acme
    timeout: 2s
    retry_delays: [1s, 2s]
    disable_after: {failures: 50, duration: 10m}
`

func load(t *testing.T, content string) (*profile.Set, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return loadFile(path)
}

func loadFile(path string) (*profile.Set, error) {
	file, err := config.Load(path)
	return file.Profiles, err
}

func mustLoad(t *testing.T, content string) *profile.Set {
	t.Helper()
	set, err := load(t, content)
	require.NoError(t, err)
	return set
}

func TestOwnProfile(t *testing.T) {
	for _, content := range []string{acme, "\uFEFF" + strings.ReplaceAll(acme, "\n", "\r\n"), "---\n" + acme + "---\n"} {
		set := mustLoad(t, content)
		require.Equal(t, []string{"acme", "localoy", "nexor", "standard"}, set.Names())
		require.Equal(t, "2s|1s 2s|5xx 408 425 429|50 10m0s||false|X-Acme|timestamped|localoy", describe(set.Default()))
		require.Equal(t, builtin("localoy"), set.Resolve("localoy"), "the base is untouched")
	}
}

func TestRemovedProfileFallsBackToTheDefault(t *testing.T) {
	set := mustLoad(t, acme)
	_, found := set.Lookup("gone")
	require.False(t, found)
	require.Equal(t, "acme", set.Resolve("gone").Name)
}

func TestEveryKeyCanBeOverridden(t *testing.T) {
	set := mustLoad(t, `profiles:
  own: {extends: standard, timeout: 1500ms, retry_delays: [], retry_on: ["429", 5XX, 404, 429], disable_on: [],
    disable_after: {failures: 0, duration: 0}, honor_retry_after: false, header_prefix: Own, signature: timestamped, envelope: raw}`)
	require.Equal(t, "1.5s||5xx 404 429|0 0s||false|Own|timestamped|raw", describe(set.Resolve("own")))
}

func TestInheritance(t *testing.T) {
	set := mustLoad(t, `profiles:
  child: {extends: parent, disable_after: {failures: 3}}
  parent: &shared {extends: standard, timeout: 1s}
  merged: {<<: *shared, timeout: 3s}
  bare:`)
	require.Equal(t, time.Second, set.Resolve("child").Timeout)
	require.Equal(t, profile.Threshold{Failures: 3, Duration: 120 * time.Hour}, set.Resolve("child").DisableAfter)
	require.Equal(t, 3*time.Second, set.Resolve("merged").Timeout)
	require.Equal(t, profile.EnvelopeStandard, set.Resolve("merged").Envelope)
	require.Equal(t, "bare", set.Resolve("bare").Name)
	require.Equal(t, describe(builtin("localoy")), describe(set.Resolve("bare")))
}

func TestNothingConfiguredGivesTheBuiltins(t *testing.T) {
	for _, content := range []string{"", "# nothing yet\n", "profiles:\n"} {
		require.Equal(t, profile.Builtin(), mustLoad(t, content))
	}
	set, err := loadFile("")
	require.NoError(t, err)
	require.Equal(t, profile.Builtin(), set)
}

func TestBadKeyIsRefusedWithLineKeyAndCause(t *testing.T) {
	for line, want := range map[string]string{
		"timout: 2s":                    "timout: unknown key; the keys are extends, timeout,",
		"timeout: 10":                   `timeout: must be a duration with a unit (ms, s, m or h), such as 10s or 1h30m, but is "10"`,
		"timeout: 0s":                   "timeout: must be from 1ms to 10m",
		"timeout: 10h":                  "timeout: must be from 1ms to 10m",
		"timeout: 1.5ms":                "timeout: must be a whole number of milliseconds",
		"timeout:":                      "timeout: must be a duration",
		"retry_delays: 1s 2s":           "retry_delays: must be a list such as [10s, 5m]",
		"retry_delays: [1s, -2s]":       "retry_delays[1]: must be from 1ms to 720h",
		"retry_delays: [1d]":            "retry_delays[0]: must be a duration",
		"retry_on: [2xx]":               "retry_on[0]: 2xx always counts as delivered",
		"retry_on: [[500]]":             "retry_on[0]: must be a status",
		"disable_on: [410, 600]":        `disable_on[1]: "600" is not a status from 300 to 599`,
		"disable_after: {failures: -1}": "disable_after.failures: must be a number of failures",
		"disable_after: {count: 1}":     "disable_after.count: unknown key",
		"disable_after: never":          "disable_after: must be a number of failures",
		"honor_retry_after: maybe":      "honor_retry_after: must be true or false",
		"grace_period: 2":               "grace_period: must be a duration with a unit",
		"grace_period: 25h":             "grace_period: must be from 0s to 24h",
		"header_prefix: X-Acme-":        "header_prefix: must be like X-Acme",
		"header_prefix: X Acme":         "header_prefix: must be like X-Acme",
		"signature: hmac":               "signature: must be one of timestamped, standard",
		"envelope: [raw]":               "envelope: must be one of localoy, nexor, standard, raw, but is a list",
		"extends: stripe":               `extends: there is no profile "stripe"; the profiles are acme, localoy, nexor, standard`,
		"extends: acme":                 "extends: makes a cycle: acme -> acme",

		"retry_delays: [" + strings.Repeat("1s,", 101) + "]": "retry_delays: has 101 delays; the limit is 100",
	} {
		_, err := load(t, "profiles:\n  acme:\n    "+line)
		require.ErrorContains(t, err, "config.yaml:3: profiles.acme."+want)
	}
}

func TestBadFileIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"profiles: {":                                  ": not valid YAML",
		"- acme":                                       ":1: must be a mapping",
		"profile: {}":                                  ":1: profile: unknown key",
		"profiles: [acme]":                             ":1: profiles: must be a mapping",
		"default_profile: gone":                        `:1: default_profile: there is no profile "gone"`,
		"profiles: {nexor: {}}":                        ":1: profiles.nexor: is built in",
		"profiles: {a b: {}}":                          ":1: profiles.a b: a profile's name must be",
		"profiles:\n  a:\n  a:":                        ":3: profiles.a: is set twice; the first is on line 2",
		"profiles: {}\n---\nprofiles:":                 ":2: a second YAML document",
		"profiles: {a: &a {<<: *a}}":                   ":1: profiles.a.<<: ",
		"profiles: {a: {extends: b}, b: {extends: a}}": ":1: profiles.b.extends: makes a cycle: a -> b -> a",
	} {
		_, err := load(t, content)
		require.ErrorContains(t, err, "config.yaml"+want)
	}
	_, err := loadFile(filepath.Join(t.TempDir(), "missing.yaml"))
	require.ErrorIs(t, err, os.ErrNotExist)
}

func TestDamagedFileIsUsableOrRefusedByName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.yaml")
	junk := rapid.StringMatching(`[-:\[\]{}&*!#,?<~"0a \n]{0,3}`)
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(acme)).Draw(t, "at")
		resume := min(at+rapid.IntRange(0, 8).Draw(t, "cut"), len(acme))
		require.NoError(t, os.WriteFile(path, []byte(acme[:at]+junk.Draw(t, "junk")+acme[resume:]), 0o600))

		set, err := loadFile(path)
		if err != nil {
			require.ErrorContains(t, err, path+":")
			return
		}
		for _, p := range set.All() {
			require.Positive(t, p.Timeout)
			require.Regexp(t, `^[A-Za-z0-9-]+$`, p.HeaderPrefix)
		}
	})
}
